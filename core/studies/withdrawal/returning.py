"""Noticing that newly loaded data brings back someone who withdrew."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...data.batched import Batched
from ...data.datasets import Dataset
from ...data.readings import Readings
from ..chosen_data import LoadedData, store_remainder
from ..identity.fingerprints import fingerprint, stored_marks
from ..identity.id_warnings import who_withdrew
from ..ledger.database import Ledger


@dataclass(frozen=True)
class Returned:
    study: int
    study_name: str
    withdrew_as: str
    same_readings: bool  # False where only the id is the same, which in other data may be someone else


def find_withdrawn(ledger: Ledger, readings: Batched | Readings) -> dict[str, Returned]:
    """Each id in the readings that belongs to someone who withdrew from any study of the workspace."""
    with ledger.reading() as db:
        studies = db.execute("SELECT id, name FROM studies WHERE id IN (SELECT study FROM withdrawals)").fetchall()
        query = "SELECT person FROM withdrawals WHERE study = ?"
        marks = {
            study: stored_marks(db, study, [person for (person,) in db.execute(query, (study,))])
            for study, _ in studies
        }
    if not studies:
        return {}
    prints = fingerprint(readings, ledger.key())
    found: dict[str, Returned] = {}
    for study, name in studies:
        for person, known in who_withdrew(prints, marks[study]).items():
            same = not marks[study][known].isdisjoint(prints.every[person])
            if person not in found or same > found[person].same_readings:
                found[person] = Returned(study, name, known, same)
    return found


def store_without_withdrawn(ledger: Ledger, source: LoadedData, withdrawn: Mapping[str, Returned]) -> Dataset | None:
    """Store the others, as what withdrawals have made of the source. None if nobody is left."""
    with ledger.data_lock():
        removals = {(each.study, each.withdrew_as) for each in withdrawn.values()}
        return store_remainder(ledger, source, withdrawn, removals)
