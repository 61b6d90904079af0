"""The dataset that a study works on. The ledger remembers it, and it is followed through withdrawals."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection
from typing import Any

from ..data.datasets import Dataset, Datasets
from .identity import lineage
from .identity.spelling import id_key
from .ledger.database import Ledger
from .ledger.records import Study

HASH_SHOWN = 12  # characters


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


def name_may_identify(name: str, people: Iterable[str]) -> bool:
    """A dataset is often named after a file, and a file after the person in it."""
    ids = {id_key(person).casefold() for person in people}
    return len(ids) == 1 or any(person in name.casefold() for person in ids)


def data_label(facts: Mapping[str, Any], *, for_steward: bool) -> str:
    """What a proposal or charge was made from. Others get its name only where that holds no id."""
    name = facts.get("dataset_name") if for_steward or not facts.get("name_may_identify") else None
    label = f"{'simulated ' * facts['simulated']}dataset {facts['dataset'][:HASH_SHOWN]}"
    return f"'{name}' ({label})" if name else label
