"""How many different trials of each dataset the steward has seen.

A board is told, since a setting chosen by looking at results says something of the data. So a run counts when its
result is shown or written out, and not when it is merely made. Clearing the cache leaves the count alone.
"""

from ..workspace import Database, Workspace
from .task import Task

_MIGRATIONS = ["CREATE TABLE trials (dataset TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (dataset, key))"]
_REMEDY = (
    "Put a backup in its place. If there is none, delete it, and tell the board that its reports' count of "
    "earlier trials starts again from 0."
)


class TrialLog:
    def __init__(self, workspace: Workspace) -> None:
        self._database = Database(workspace.root / "trials.sqlite", _MIGRATIONS, durable=False, what_to_do=_REMEDY)

    def record(self, *seen: Task) -> None:
        with self._database.writing() as db:
            db.executemany("INSERT OR IGNORE INTO trials VALUES (?, ?)", [(task.dataset, task.key) for task in seen])

    def count(self, dataset: str) -> int:
        with self._database.reading() as db:
            return db.execute("SELECT count(*) FROM trials WHERE dataset = ?", (dataset,)).fetchone()[0]
