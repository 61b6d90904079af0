"""The ledger: one SQLite file that outlives every dataset and the cache."""

import getpass
import json
import sqlite3
import zlib
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from filelock import FileLock

from ...errors import BudgetError, InputError
from ...outputs import writing_out
from ...text import counted, remedy
from ...workspace import Database, Workspace, disk_advice, is_disks_fault, unusable
from ..identity.spelling import id_key
from .entry_list import EntryList, entries_of
from .schema import MIGRATIONS

LEDGER_FILE = "ledger.sqlite"
T = TypeVar("T")


class Ledger:
    """`user` is who acts: the one who signed in or, failing that, the operating system's user."""

    def __init__(self, workspace: Workspace, user: str | None = None) -> None:
        self.workspace = workspace
        self.user = user or _system_user()
        self.path = workspace.root / LEDGER_FILE
        self._entries = EntryList(workspace.root / "ledger-tally.json")
        with self._explained():
            self._database = Database(self.path, MIGRATIONS, durable=True)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Keep it short: writers wait for it."""
        with self._explained(), self._database.reading() as db:
            db.create_function("id_key", 1, id_key, deterministic=True)
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that holds the write lock, so what is read inside still holds at the commit."""
        with self._explained(), self._database.writing() as db:
            db.create_function("id_key", 1, id_key, deterministic=True)
            yield db
            entries = entries_of(db)
        with suppress(OSError, InputError):  # the commit stands, and the next one catches up
            self._entries.change(add=entries)

    def lost_entries(self, db: sqlite3.Connection) -> frozenset[str]:
        """Charges and withdrawals that this workspace has seen, and that the ledger no longer holds."""
        return frozenset(self._entries.read() - entries_of(db))

    def check_whole(self, db: sqlite3.Connection) -> None:
        if lost := self.lost_entries(db):
            accept = remedy(command="run 'pulseveil study accept-loss'", page="click Accept the loss")
            raise BudgetError(
                f"The ledger is older than this workspace: it lacks {counted(len(lost), 'entry', 'entries')} (charges "
                "or withdrawals), so budgets look larger than they are. Nothing is charged. Restore a newer backup. "
                f"If there is none, record those withdrawals again, then {accept}."
            )

    def accept_loss(self) -> int:
        """Go on with a ledger that is behind. Every board report says so from then on."""
        with self.writing() as db:
            if lost := self.lost_entries(db):
                insert(db, "losses", entries=len(lost), **self.stamp())
        self._entries.change(add=set(), drop=lost)
        return len(lost)

    def stamp(self) -> dict[str, str]:
        return {"created": datetime.now(UTC).isoformat(timespec="seconds"), "created_by": self.user}

    def key(self) -> bytes:
        """The secret key of the fingerprints, which keeps them from being compared with another workspace's."""
        with self.reading() as db, decoding():
            return db.execute("SELECT value FROM secrets WHERE name = 'fingerprints'").fetchone()[0]

    def data_lock(self) -> FileLock:
        """Held while a study's datasets change, so that none is stored while a withdrawal is erasing them."""
        return FileLock(self.workspace.root / "datasets.lock")

    def backup(self, path: Path) -> None:
        """A consistent copy, released files included, that only its owner can read."""
        if path.resolve().is_relative_to(self.workspace.root):
            raise InputError("A backup inside the workspace would be lost with it. Choose another place.")
        if path.exists():
            raise InputError(f"'{path}' exists already. Choose a new name, so that no earlier backup is lost.")
        if not path.parent.is_dir():
            raise InputError(f"The folder '{path.parent}' does not exist. Create it, or choose another place.")
        content = self.backup_bytes()
        try:
            with writing_out(path, private=True) as file:
                file.write(content)
        except OSError as error:
            raise InputError(
                f"No backup was made: {path} could not be written ({error.strerror}). {disk_advice(path)}"
            ) from error

    def backup_bytes(self) -> bytes:
        with self.reading() as db:
            return db.serialize()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # a fault of ours, which no advice would mend
        except sqlite3.DatabaseError as error:
            if is_disks_fault(error):
                raise unusable(self.path, error, "") from error
            raise InputError(
                f"The ledger {self.path} cannot be used: {error}. "
                "If the file is damaged, put the newest backup in its place. Whatever was charged or withdrawn "
                "after that backup will be missing from it."
            ) from error


@contextmanager
def decoding() -> Iterator[None]:
    """Report a row that cannot be parsed as damage to the ledger. SQLite does not notice damage inside a value."""
    try:
        yield
    except (ValueError, KeyError, TypeError, EOFError, OSError, zlib.error) as error:
        raise sqlite3.DatabaseError("an entry is damaged") from error


def insert(db: sqlite3.Connection, table: str, **values: Any) -> int:
    """Table and column names are ours; only values come from users."""
    marks = ", ".join("?" * len(values))
    cursor = db.execute(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})", tuple(values.values()))
    return cursor.lastrowid or 0


def as_json(value: Any) -> str:
    """A record is stored as its `to_json` or, where it has none, as its fields."""
    return json.dumps(value, sort_keys=True, allow_nan=False, default=_plain)


def _plain(record: Any) -> Any:
    if hasattr(record, "to_json"):
        return record.to_json()
    return {each.name: getattr(record, each.name) for each in fields(record)}


def parsed(kind: type[T], value: object) -> T:
    """A record from what `json.loads` gave. Anything of another shape is a ValueError."""
    return _adapter(cast(Hashable, kind)).validate_python(value)


@cache
def _adapter(kind: Hashable) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(cast(type, kind))


def _system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown user"
