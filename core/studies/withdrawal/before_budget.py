"""Withdrawing from a request that has no budget yet.

The ledger keeps a withdrawal under a study. So such a request gets a stand-in: a study with a negative id and no
budget, which no list shows. When the budget is fixed, the real study takes its withdrawals over.
"""

from ...privacy.units import Unit
from ..catalogue import parsed_study, stand_in_name
from ..ledger.contents import Terms
from ..ledger.database import Ledger, as_json, insert
from ..ledger.records import Draft, Study


def stand_in(ledger: Ledger, draft: Draft) -> Study:
    """What `withdraw` takes in place of a study."""
    folded = stand_in_name(draft.name)
    with ledger.writing() as db:
        if not db.execute("UPDATE studies SET dataset = ? WHERE folded = ?", (draft.dataset, folded)).rowcount:
            (lowest,) = db.execute("SELECT min(coalesce(min(id), 0), 0) FROM studies").fetchone()
            no_budget = {"unit": Unit.PERSON.value, "epsilon": "0", "delta": "0", "needs_approval": True}
            named = {"id": lowest - 1, "name": draft.name, "folded": folded, "dataset": draft.dataset}
            insert(db, "studies", **named, **no_budget, terms=as_json(Terms()), **ledger.stamp())
        return parsed_study(db.execute("SELECT * FROM studies WHERE folded = ?", (folded,)).fetchone())
