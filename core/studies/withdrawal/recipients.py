"""Who has to be told of a withdrawal. It is read off the ledger, so it lasts as long as the charges do."""

from ..catalogue import parsed_study
from ..ledger.database import Ledger
from ..ledger.history import read_history
from ..release.tables import csv_bytes

COLUMNS = ("Study", "Withdrawn", "On", "Erased", "Had been in", "Of", "Recipients to tell")


def withdrawal_rows(ledger: Ledger) -> list[dict[str, str]]:
    """A row for each release or answer that held someone who withdrew, in all studies: a withdrawal can reach many."""
    with ledger.reading() as db:
        studies = db.execute("SELECT * FROM studies WHERE id IN (SELECT study FROM withdrawals) ORDER BY id").fetchall()
        histories = [read_history(db, parsed_study(row)) for row in studies]
    rows = []
    for history in histories:
        for each in history.withdrawals.values():
            who = (history.study.name, each.person, each.created[:10], "Yes" if each.erased else "Not yet")
            charges = [
                (f"{charge.kind} {charge.number}", charge.created[:10], charge.recipients or "Not recorded")
                for charge in history.including([each.person])
            ]
            rows += [dict(zip(COLUMNS, (*who, *charge), strict=True)) for charge in charges or [("nothing", "", "")]]
    return rows


def withdrawals_csv(rows: list[dict[str, str]]) -> bytes:
    return csv_bytes([COLUMNS, *([row[name] for name in COLUMNS] for row in rows)])
