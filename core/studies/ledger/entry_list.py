"""A list of the ledger's entries, kept beside it, which shows when an older copy has taken the ledger's place."""

import json
from pathlib import Path
from sqlite3 import Connection

from filelock import FileLock

from ...workspace import stored_file, write_json

FORMAT_VERSION = 1
_ENTRIES = """
    SELECT 'charge ' || id || ' ' || created FROM charges
    UNION SELECT 'withdrawal ' || rowid || ' ' || created FROM withdrawals
"""


def entries_of(db: Connection) -> set[str]:
    return {entry for (entry,) in db.execute(_ENTRIES)}


class EntryList:
    """Written after each commit, so it can lag behind the ledger but is never ahead of it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> set[str]:
        what_to_do = "Make sure that ledger.sqlite is the newest copy, then delete this file: it is made again."
        with stored_file(self._path, what_to_do):
            return set(json.loads(self._path.read_bytes())["entries"]) if self._path.exists() else set()

    def change(self, *, add: set[str], drop: frozenset[str] = frozenset()) -> None:
        with FileLock(self._path.with_suffix(".lock")):
            known = self.read()
            if (entries := (known | add) - drop) != known:
                write_json(self._path, {"format": FORMAT_VERSION, "entries": sorted(entries)})
