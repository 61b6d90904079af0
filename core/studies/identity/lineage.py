"""Taking someone out of a dataset gives it a new hash. The ledger remembers which came from which."""

import re
from collections.abc import Collection, Sequence
from sqlite3 import Connection

from ...data.datasets import Dataset, Datasets
from ...data.readings import Readings
from .spelling import id_key

_SUFFIX = " (after withdrawal)"
_NOTE = "The readings of someone who withdrew were erased, together with the notes of the import."


def earlier_hashes(db: Connection, dataset: str) -> list[str]:
    """This hash, and all that it was made from."""
    return _follow(db, dataset, "later", "earlier")


def later_hashes(db: Connection, dataset: str) -> list[str]:
    """This hash, and all that were made from it."""
    return _follow(db, dataset, "earlier", "later")


def _follow(db: Connection, dataset: str, start: str, end: str) -> list[str]:
    query = (
        f"WITH RECURSIVE line(hash) AS (VALUES (?) UNION SELECT {end} FROM successors JOIN line ON {start} = hash) "
        "SELECT hash FROM line"
    )
    return [found for (found,) in db.execute(query, (dataset,))]


def store_without(
    datasets: Datasets,
    readings: Readings,
    gone: Collection[str],
    *,
    name: str,
    simulated: bool,
    ids_from_file_names: Collection[str],
    reading_choices: Sequence[str],
) -> Dataset | None:
    """Store what remains, if anything does, with no trace of those who are gone."""
    rest = readings.only(person for person in readings.ids if person not in gone)
    if not len(rest):
        return None
    if any(re.search(rf"(?<![^\W_]){re.escape(id_key(person))}(?![^\W_])", name) for person in gone):
        name = "Data"  # a name often comes from a file that is named after someone
    return datasets.add(
        rest,
        name.removesuffix(_SUFFIX)[:60] + _SUFFIX,
        simulated=simulated,
        notes=[_NOTE],
        reading_choices=reading_choices,
        ids_from_file_names=[person for person in ids_from_file_names if person not in gone],
    )


def record_removal(
    db: Connection, study: int, person: str, earlier: str, later: Dataset | None, *, erase: bool
) -> None:
    """With `erase`, the earlier dataset is marked for erasure until that has been done."""
    db.execute(
        "INSERT INTO erasures VALUES (?, ?, ?, ?) ON CONFLICT (study, person, dataset) "
        "DO UPDATE SET pending = max(pending, excluded.pending)",
        (study, person, earlier, erase),
    )
    if later:
        db.execute("INSERT OR IGNORE INTO successors VALUES (?, ?)", (earlier, later.hash))


def count_erased(db: Connection, dataset: str) -> int:
    """How many people were taken out on the way to this dataset."""
    query = "SELECT person FROM erasures WHERE dataset = ?"
    ancestors = set(earlier_hashes(db, dataset)) - {dataset}
    return len({id_key(person) for earlier in ancestors for (person,) in db.execute(query, (earlier,))})
