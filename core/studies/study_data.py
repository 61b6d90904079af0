"""The dataset that a study works on. The ledger remembers it, and it is followed through withdrawals."""

from sqlite3 import Connection

from ..data.datasets import Dataset, Datasets
from .identity import lineage
from .ledger.database import Ledger
from .ledger.records import Study


def study_dataset(ledger: Ledger, study: Study) -> Dataset | None:
    """None until one is chosen, and once it is deleted."""
    stored = map(Datasets(ledger.workspace).find, reversed(study_hashes(ledger, study)))
    return next(filter(None, stored), None)


def study_hashes(ledger: Ledger, study: Study) -> list[str]:
    """The chosen dataset's, and then those of what withdrawals have made of it."""
    with ledger.reading() as db:
        (chosen,) = db.execute("SELECT dataset FROM studies WHERE id = ?", (study.id,)).fetchone()
        return lineage.later_hashes(db, chosen) if chosen else []


def use_dataset(ledger: Ledger, study: Study, dataset: Dataset) -> None:
    with ledger.writing() as db:
        remember_dataset(db, study, dataset)


def remember_dataset(db: Connection, study: Study, dataset: Dataset) -> None:
    db.execute("UPDATE studies SET dataset = ? WHERE id = ?", (dataset.hash, study.id))
