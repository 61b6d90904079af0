"""Taking someone out of a dataset gives it a new hash. The ledger remembers which came from which."""

from sqlite3 import Connection

from ...data.datasets import Dataset
from .spelling import id_key

_LINE = """WITH RECURSIVE line(hash) AS (VALUES (?) UNION SELECT {end} FROM successors JOIN line ON {start} = hash)
SELECT hash FROM line"""


def earlier_hashes(db: Connection, dataset: str) -> list[str]:
    """This hash, and all that it was made from."""
    return [found for (found,) in db.execute(_LINE.format(start="later", end="earlier"), (dataset,))]


def later_hashes(db: Connection, dataset: str) -> list[str]:
    """This hash, and all that were made from it."""
    return [found for (found,) in db.execute(_LINE.format(start="earlier", end="later"), (dataset,))]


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
