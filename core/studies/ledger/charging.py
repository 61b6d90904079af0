"""Writing a charge. Whatever it pays for is written in the same transaction."""

from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

from ...errors import SynthesisError
from ...privacy.randomness import Randomness, SecureRandomness
from ..chosen_data import Intake
from ..identity.fingerprints import store_marks
from ..study_data import remember_dataset
from .cost import Cost
from .database import Ledger, as_json, insert
from .history import History
from .records import Terms


def write_charge(
    db: Connection,
    ledger: Ledger,
    history: History,
    intake: Intake,
    *,
    kind: str,
    noise: Randomness,
    cost: Cost,
    terms: Terms,
    recipients: str,
    setting: Mapping[str, Any],
    published: Mapping[str, Any],
    scores: Mapping[str, Any] | None = None,
    evidence: Mapping[str, Any] | None = None,
    proposal: int | None = None,
    facts: Mapping[str, Any] | None = None,
) -> int:
    """`history` must have been read, and the rules checked, in this transaction. Returns the charge's id.

    `noise` is what the output was drawn with. Everything that goes out is written here, so here it is checked.
    """
    if noise.repeatable or not isinstance(noise, SecureRandomness):
        raise SynthesisError("The noise was not secret, so nothing went out or was charged. Please report this.")
    ledger.check_whole(db)
    charge = insert(
        db,
        "charges",
        study=history.study.id,
        kind=kind,
        number=1 + sum(earlier.kind == kind for earlier in history.charges),
        epsilon=str(cost.epsilon),
        delta=str(cost.delta),
        recipients=recipients,
        proposal=proposal,
        setting=as_json(setting),
        source=as_json({**intake.facts, **(facts or {}), "terms": terms.to_json()}),
        published=as_json(published),
        scores=as_json(scores),
        evidence=as_json(evidence),
        **ledger.stamp(),
    )
    known = history.known
    db.executemany("INSERT INTO charged VALUES (?, ?)", ((charge, known.spelling(each)) for each in intake.people))
    store_marks(db, history.study.id, {person: intake.marks[person] for person in intake.people})
    # So that their other days stay out too. An id that the study knows on its own data is no alias.
    for alias in (person for person in intake.gone if person not in known):
        insert(db, "withdrawals", study=history.study.id, person=alias, erased=True, **ledger.stamp())
    if proposal is None and not history.study.needs_approval:  # otherwise a proposal has chosen the data
        remember_dataset(db, history.study, intake.dataset)
    return charge


def attach_evidence(ledger: Ledger, charge: int, evidence: Mapping[str, Any]) -> None:
    with ledger.writing() as db:
        db.execute("UPDATE charges SET evidence = ? WHERE id = ?", (as_json(evidence), charge))
