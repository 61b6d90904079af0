"""A proposal freezes data, selection, setting and terms. An approval records what the board decided."""

import hashlib
from datetime import date, datetime

from ...data.clock import day_text, parse_day
from ...errors import InputError
from ...generators.setting import Setting
from ...runs.service import Runs
from ...text import remedy
from ..chosen_data import ChosenData
from ..ledger import rules
from ..ledger.cost import Cost
from ..ledger.database import Ledger, as_json, insert
from ..ledger.history import history_of, read_history
from ..ledger.records import Proposal, Study, checked_text
from ..release.bundle import describe
from ..study_data import remember_dataset
from .evidence import TRIALS, Progress, gather_evidence


def propose(
    ledger: Ledger,
    study: Study,
    data: ChosenData,
    setting: Setting,
    *,
    trials: int = TRIALS,
    progress: Progress = lambda share: None,
) -> Proposal:
    """Charges nothing, but refuses what could never be released."""
    cost = Cost.of(setting.epsilon, setting.delta)
    rules.check_setting(study, setting)
    rules.check_charge(history_of(ledger, study), data.people, cost)
    evidence = gather_evidence(Runs(ledger.workspace), data, setting, study.terms.criteria, trials, progress)
    days: dict[str, list[int]] = {}
    for person, day in data.selection.person_days:
        days.setdefault(person, []).append(day)
    description = describe(setting, len(data.people), simulated=data.dataset.simulated)
    columns = {
        "terms": as_json(study.terms),
        "setting": as_json(setting.to_json()),
        "source": as_json({**vars(data.facts), "description": description}),
        "evidence": as_json(evidence),
    }
    frozen = as_json([study.name, study.budget.text(study.unit), columns, days, data.digests])
    with ledger.writing() as db:
        history = read_history(db, study)
        rules.check_charge(history, data.people, cost)
        number, digest = len(history.proposals) + 1, hashlib.sha256(frozen.encode()).hexdigest()
        proposal = insert(db, "proposals", study=study.id, number=number, hash=digest, **columns, **ledger.stamp())
        remember_dataset(db, study, data.dataset)
        for person, own in days.items():
            insert(db, "proposed", proposal=proposal, person=person, days=as_json(own), digest=data.digests[person])
    return history_of(ledger, study).proposal(number)


def earliest_decision(proposal: Proposal) -> date:
    """The day on which the proposal was made, here or in UTC."""
    made = datetime.fromisoformat(proposal.created)
    return min(made.date(), made.astimezone().date())


def approve(
    ledger: Ledger,
    study: Study,
    *,
    board: str,
    reference: str,
    day: str | None = None,
    number: int | None = None,
    correct: bool = False,
) -> Proposal:
    """`day` is that of the board's decision, today by default; `number` is the newest proposal by default.

    `correct` replaces a wrong record, which is kept and shown beside the new one.
    """
    decided = date.today().isoformat() if day is None else day_text(parse_day(day))
    if decided > date.today().isoformat():
        raise InputError(f"The date {decided} lies in the future. Give the date of the board's decision.")
    decision = {
        "board": checked_text(board, "The board's name", most=200, required=True),
        "reference": checked_text(reference, "The board's reference", most=200, required=True),
        "date": decided,
    }
    with ledger.writing() as db:
        proposal = read_history(db, study).proposal(number)
        if decided < (made := earliest_decision(proposal).isoformat()):
            raise InputError(
                f"The date {decided} lies before proposal {proposal.number} was made, on {made}. "
                "Give the date of the board's decision on this proposal."
            )
        if (earlier := proposal.approval) and not correct:
            how = remedy(command="add --correct", page="open Correct the approval in step 2")
            raise InputError(
                f"Proposal {proposal.number} was approved by {earlier.board} on {earlier.date}, and that record "
                f"stands. If it was entered wrongly, {how}. For another decision, make a new proposal."
            )
        if earlier:
            insert(db, "corrected_approvals", proposal=proposal.id, **vars(earlier))
            db.execute("DELETE FROM approvals WHERE proposal = ?", (proposal.id,))
        elif correct:
            raise InputError(f"Proposal {proposal.number} has no approval to correct. Record one first.")
        elif proposal.released_as:
            raise InputError(f"Proposal {proposal.number} has gone out already, so it is too late to approve it.")
        recorded, recorded_by = ledger.stamp().values()
        insert(db, "approvals", proposal=proposal.id, recorded=recorded, recorded_by=recorded_by, **decision)
    return history_of(ledger, study).proposal(proposal.number)
