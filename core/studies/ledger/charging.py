"""Writing a charge. Whatever it pays for is written in the same transaction."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import Generic, TypeVar

from ...errors import SynthesisError
from ...privacy.randomness import Randomness, SecureRandomness
from ..chosen_data import ChosenData, SeenData
from ..identity.fingerprints import store_marks
from ..study_data import remember_dataset
from .contents import Terms
from .cost import Cost
from .database import Ledger, as_json, insert
from .history import History
from .records import Study, checked_text

Data = TypeVar("Data", bound=SeenData, covariant=True)


@dataclass(frozen=True, eq=False)
class Order(Generic[Data]):
    """Whose data a release or an answer is made from, who gets it, and what the steward confirmed."""

    study: Study
    data: Data
    recipients: str | None = None  # None means the study's; an empty text means none, as a proposal may state
    ids_confirmed: bool = False
    charges_seen: int | None = None  # the study's charges when the steward confirmed, so a click pays once

    @property
    def named_recipients(self) -> str:
        given = self.recipients
        return self.study.terms.recipients if given is None else checked_text(given, "The list of recipients")


def write_charge(
    db: Connection,
    ledger: Ledger,
    history: History,
    order: Order[ChosenData],
    *,
    kind: str,
    noise: Randomness,
    cost: Cost,
    terms: Terms,
    source: dict[str, object],
    proposal: int | None = None,
    **contents: object,
) -> int:
    """Charge everyone in the order's data, and return the charge's id.

    `history` must have been read, and the rules checked, in this transaction. Every output passes through here, so
    this is where `noise` is checked to be secret. `contents` are the JSON columns; `source` adds to the data's facts.
    """
    if noise.repeatable or not isinstance(noise, SecureRandomness):
        raise SynthesisError("The noise was not secret, so nothing went out or was charged. Please report this.")
    ledger.check_whole(db)
    data, known = order.data, history.known
    contents = {"scores": None, **contents, "source": vars(data.facts) | source | {"terms": terms}}
    charge = insert(
        db,
        "charges",
        study=history.study.id,
        kind=kind,
        number=1 + sum(earlier.kind == kind for earlier in history.charges),
        epsilon=str(cost.epsilon),
        delta=str(cost.delta),
        recipients=order.named_recipients,
        proposal=proposal,
        **{column: as_json(value) for column, value in contents.items()},
        **ledger.stamp(),
    )
    db.executemany("INSERT INTO charged VALUES (?, ?)", ((charge, known.spelling(each)) for each in data.people))
    store_marks(db, history.study.id, {person: data.marks[person] for person in data.people})
    # Withdraw each new id that holds the readings of someone who withdrew, so that its other days stay out too.
    for alias in (person for person in data.gone if person not in known):
        insert(db, "withdrawals", study=history.study.id, person=alias, erased=True, **ledger.stamp())
    if proposal is None and not history.study.needs_approval:  # otherwise a proposal has chosen the data
        remember_dataset(db, history.study, data.dataset)
    return charge
