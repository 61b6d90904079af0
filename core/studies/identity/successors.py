"""Finding what withdrawals have left of a dataset that is itself gone."""

from contextlib import suppress

from ...data.datasets import Dataset, Datasets
from ...errors import InputError
from ...workspace import Workspace
from ..ledger.database import LEDGER_FILE, Ledger
from .lineage import earlier_hashes


def successor(workspace: Workspace, hash_start: str) -> Dataset | None:
    """The newest stored dataset made from the one whose hash starts so. None too if the ledger is damaged."""
    if not (workspace.root / LEDGER_FILE).exists():
        return None
    with suppress(InputError), Ledger(workspace).reading() as db:
        for dataset in reversed(Datasets(workspace).all()):
            if any(earlier.startswith(hash_start) for earlier in earlier_hashes(db, dataset.hash)):
                return dataset
    return None
