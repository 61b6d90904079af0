"""The dataset, people and days that a study works on. The ledger remembers them through withdrawals."""

import json
from dataclasses import replace
from sqlite3 import Connection

from ..data.datasets import Dataset, Datasets
from ..data.selection import DayChoice
from .identity import lineage
from .ledger.database import Ledger, as_json, decoding, parsed
from .ledger.records import Study


def study_dataset(ledger: Ledger, study: Study) -> Dataset | None:
    """The study's dataset, as withdrawals have left it. None if none was chosen, or it was deleted."""
    stored = map(Datasets(ledger.workspace).find, reversed(study_hashes(ledger, study)))
    return next(filter(None, stored), None)


def study_hashes(ledger: Ledger, study: Study) -> list[str]:
    """The hash of the chosen dataset, then those of the datasets that withdrawals made from it."""
    with ledger.reading() as db:
        (chosen,) = db.execute("SELECT dataset FROM studies WHERE id = ?", (study.id,)).fetchone()
        return lineage.later_hashes(db, chosen) if chosen else []


def use_dataset(ledger: Ledger, study: Study, dataset: Dataset) -> None:
    with ledger.writing() as db:
        remember_dataset(db, study, dataset)


def remember_dataset(db: Connection, study: Study, dataset: Dataset) -> None:
    db.execute("UPDATE studies SET dataset = ? WHERE id = ?", (dataset.hash, study.id))


def remember_choice(ledger: Ledger, name: str, dataset: Dataset, choice: DayChoice) -> None:
    """The people and days of a study, or of a request with no budget yet."""
    with ledger.writing() as db:
        db.execute("REPLACE INTO day_choices VALUES (?, ?, ?)", (name.casefold(), dataset.hash, as_json(choice)))


def stored_choice(ledger: Ledger, name: str, dataset: Dataset) -> DayChoice:
    """Everyone, unless a choice was made in this dataset or in one that withdrawals have turned into it.

    Where all who were chosen have withdrawn they stay named, since naming nobody would mean everyone.
    """
    with ledger.reading() as db, decoding():
        row = db.execute("SELECT dataset, choice FROM day_choices WHERE folded = ?", (name.casefold(),)).fetchone()
        if not row or row["dataset"] not in lineage.earlier_hashes(db, dataset.hash):
            return DayChoice()
        choice = parsed(DayChoice, json.loads(row["choice"]))
    left = set(dataset.people)
    return replace(choice, people=tuple(each for each in choice.people if each in left) or choice.people)
