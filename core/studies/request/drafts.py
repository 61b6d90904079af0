"""What can be said of a study before it exists."""

from ...privacy.units import Unit
from ..ledger.contents import Terms
from ..ledger.cost import Cost
from ..ledger.database import Ledger
from ..ledger.history import History, history_of
from ..ledger.records import Study


def history_before(ledger: Ledger, unit: Unit) -> History:
    """The history of an empty study, in which everything in the ledger counts as spent elsewhere."""
    unborn = Study(
        id=0, name="", unit=unit, budget=Cost(), needs_approval=True, terms=Terms(), created="", created_by=""
    )
    return history_of(ledger, unborn)
