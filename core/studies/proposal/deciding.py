"""Recording what the board decided."""

from datetime import date, datetime

from ...data.clock import day_text, parse_day
from ...errors import InputError
from ...text import remedy
from ..ledger.database import Ledger, insert
from ..ledger.history import history_of, read_history
from ..ledger.records import Proposal, Ruling, Study, checked_text


def earliest_decision(proposal: Proposal) -> date:
    """The day on which the proposal was made, here or in UTC."""
    made = datetime.fromisoformat(proposal.created)
    return min(made.date(), made.astimezone().date())


def decide(
    ledger: Ledger,
    study: Study,
    ruling: Ruling = Ruling.APPROVED,
    *,
    conditions: str = "",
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
        "ruling": (Ruling.WITH_CONDITIONS if ruling is Ruling.APPROVED and conditions.strip() else ruling).value,
        "conditions": checked_text(conditions, "The list of conditions", required=ruling is Ruling.WITH_CONDITIONS),
    }
    with ledger.writing() as db:
        proposal = read_history(db, study).proposal(number)
        if decided < (made := earliest_decision(proposal).isoformat()):
            raise InputError(
                f"The date {decided} lies before proposal {proposal.number} was made, on {made}. "
                "Give the date of the board's decision on this proposal."
            )
        if (earlier := proposal.decision) and not correct:
            how = remedy(command="add --correct", page="open Correct the decision")
            raise InputError(
                f"Proposal {proposal.number} was {earlier.ruling} by {earlier.board} on {earlier.date}, and "
                f"that record stands. If it was entered wrongly, {how}. Otherwise make a new proposal."
            )
        if earlier:
            insert(db, "corrected_approvals", proposal=proposal.id, **vars(earlier))
            db.execute("DELETE FROM approvals WHERE proposal = ?", (proposal.id,))
        elif correct:
            raise InputError(f"Proposal {proposal.number} has no decision to correct. Record one first.")
        elif proposal.released_as or proposal.answered_as:
            raise InputError(f"Proposal {proposal.number} has gone out already, so it is too late to decide on it.")
        recorded, recorded_by = ledger.stamp().values()
        insert(db, "approvals", proposal=proposal.id, recorded=recorded, recorded_by=recorded_by, **decision)
    return history_of(ledger, study).proposal(proposal.number)
