"""The one folder that holds all state, and the safe ways to write into it."""

import errno
import json
import os
import shutil
import sqlite3
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path

from .errors import InputError
from .system import WINDOWS, keep_to_owner, patiently

FORMAT_VERSION = 1
HOME_VARIABLE = "PULSEVEIL_HOME"
TEMPORARY_FOLDER = "temporary"
TEMPORARY_NAMES = f".{'[0-9a-f]' * 32}.tmp"  # as a pattern
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last for a missing table
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def open(cls, root: Path | None = None) -> "Workspace":
        """Open the workspace, creating it on first use. One from a newer version is left untouched."""
        chosen = root or os.environ.get(HOME_VARIABLE) or user_data_path("pulseveil", appauthor=False)
        root = Path(chosen).expanduser().resolve()
        marker = root / "workspace.json"
        try:
            if marker.exists():
                _refuse_newer(json.loads(marker.read_bytes())["format"], FORMAT_VERSION, root)
            else:
                root.mkdir(mode=0o700, parents=True, exist_ok=True)
                keep_to_owner(root)
                write_json(marker, {"format": FORMAT_VERSION})
            if not WINDOWS and root.stat().st_mode & 0o077:
                keep_to_owner(root)
        except (OSError, ValueError, KeyError, TypeError) as error:
            if is_disks_fault(error):
                raise unusable(marker, error, "") from error
            cause = error.strerror if isinstance(error, OSError) else f"{marker.name} is damaged"
            raise InputError(
                f"The workspace {root} cannot be opened: {cause}. "
                f"Restore it, or set {HOME_VARIABLE} to a folder that you can write to."
            ) from error
        return cls(root)

    def folder(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(mode=0o700, exist_ok=True)
        return path

    def keep_temporary_files(self) -> None:
        """Keep this process's temporary files in the workspace. The web server spools each upload over 1 MB to one."""
        tempfile.tempdir = str(self.folder(TEMPORARY_FOLDER))


def _refuse_newer(found: int, known: int, path: Path) -> None:
    if found > known:
        raise InputError(
            f"{path} was written by a newer Pulseveil (format {found}; this one reads up to {known}). "
            f"It has not been changed. Upgrade Pulseveil, or set {HOME_VARIABLE} to another folder."
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` on success, so no reader sees half a file."""
    temporary = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield temporary
        patiently(lambda: temporary.replace(path))
    except OSError as error:
        if error.errno and (not error.filename or str(temporary) in map(str, (error.filename, error.filename2))):
            error.filename, error.filename2 = str(path), None  # so that a message names the file that was meant
        raise
    finally:
        with suppress(OSError):  # which would hide the cause
            temporary.unlink()


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")


@contextmanager
def stored_file(path: Path, what_to_do: str) -> Iterator[None]:
    """Around reading and decoding a file of the workspace: damage becomes a message that names the file."""
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise  # a fault of ours, which no advice would mend
    except (ValueError, KeyError, TypeError, OSError, sqlite3.DatabaseError) as error:
        raise unusable(path, error, what_to_do) from error


def is_disks_fault(error: Exception) -> bool:
    """Whether the file itself may well be sound. On a full disk SQLite often says only "disk I/O error"."""
    if code := getattr(error, "sqlite_errorcode", 0) & 0xFF:
        return code not in _DAMAGE
    return isinstance(error, OSError) and error.errno in _DISK_FAULTS


def disk_advice(path: Path) -> str:
    """Names the disk that holds the path, and the space left on it."""
    folders = [folder for folder in path.resolve().parents if os.path.isdir(folder)]  # noqa: PTH112 - never raises
    try:
        disk, free = next(filter(os.path.ismount, folders)), shutil.disk_usage(folders[0]).free
    except (OSError, StopIteration):
        return "Check that its disk is connected, and try again."
    return f"It is on the disk {disk}, which has {free // 10**6:,} MB free. Check space and permissions, and try again."


def unusable(path: Path, error: Exception, what_to_do: str) -> InputError:
    """`what_to_do` is for damage alone: it may advise deleting the file."""
    cause = error.strerror if isinstance(error, OSError) else None
    if is_disks_fault(error):
        return InputError(f"The file {path} cannot be used now: {cause or error}. {disk_advice(path)}")
    return InputError(f"The file {path} cannot be used: {cause or 'it is damaged'}. {what_to_do}")


def erase(folder: Path) -> None:
    """Delete a folder of personal data. Returns only once it is seen to be gone."""
    cause = "another program is writing to it"
    for _ in range(3):  # a worker may be adding or dropping a file at this moment
        try:
            with suppress(FileNotFoundError):
                patiently(lambda: shutil.rmtree(folder))
        except OSError as error:
            cause = error.strerror or str(error)
        if not os.path.lexists(folder):
            return
    raise InputError(
        f"{folder} could not be erased, and may still hold personal data: {cause}. "
        "Close any program that uses it, check its permissions, and try again."
    )


class Database:
    """A SQLite file with a schema version. `migrations[n]` takes it from version n to n + 1.

    `durable` makes each commit survive a power cut; without it, readers never wait for a writer.
    With `what_to_do`, damage becomes a message that names the file and ends in those words.
    """

    def __init__(self, path: Path, migrations: Sequence[str], *, durable: bool, what_to_do: str | None = None) -> None:
        self.path = path
        self._durable, self._way_on = durable, what_to_do
        if self._version() != len(migrations):
            with FileLock(path.with_suffix(".lock")):
                self._migrate(migrations)

    def _version(self) -> int:
        with self.reading() as connection:
            return int(connection.execute("PRAGMA user_version").fetchone()[0])

    def _migrate(self, migrations: Sequence[str]) -> None:
        version = self._version()
        _refuse_newer(version, len(migrations), self.path)
        with self.reading() as connection:
            if not self._durable:
                connection.execute("PRAGMA journal_mode = WAL")
            for number, script in enumerate(migrations[version:], start=version + 1):
                connection.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(f"PRAGMA synchronous = {'EXTRA' if self._durable else 'NORMAL'}")
            connection.execute(f"PRAGMA fullfsync = {int(self._durable)}")  # macOS' own fsync stops at the disk's cache
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction that holds the write lock from its start, so a check and its write cannot race."""
        with self.reading() as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection  # on an error, closing the connection rolls back
            connection.execute("COMMIT")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Narrower than `stored_file`: other errors inside a transaction are not this file's fault."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            if self._way_on is None or isinstance(error, sqlite3.IntegrityError | sqlite3.ProgrammingError):
                raise
            raise unusable(self.path, error, self._way_on) from error
