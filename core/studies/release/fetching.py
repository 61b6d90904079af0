"""Reading a release or an answer out of the ledger: the only way that its files ever reach a disk or a browser."""

import gzip
import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from ...errors import InputError
from ...importing.problems import AmbiguityError
from ...outputs import writing_out
from ...text import remedy
from ..ledger.database import Ledger, decoding
from ..ledger.records import Charge, Release
from .bundle import ALL_FILES, DATA_FILE, DAYS_FILE


def stored_files(ledger: Ledger, release: Charge) -> list[str]:
    with ledger.reading() as db:
        return [name for (name,) in db.execute("SELECT name FROM files WHERE charge = ? ORDER BY rowid", (release.id,))]


def fetch_to_folder(ledger: Ledger, release: Charge, folder: Path) -> None:
    check_folder(ledger, folder, names := stored_files(ledger, release))
    folder.mkdir(parents=True, exist_ok=True)
    for name in ALL_FILES:  # so that no file of an earlier release is taken for part of this one
        if _is_released(ledger, folder / name):
            (folder / name).unlink()
    for name in names:
        with writing_out(folder / name) as file:
            shutil.copyfileobj(_open(ledger, release, name), file)


def fetch_as_zip(ledger: Ledger, release: Charge) -> bytes:
    """The same bytes every time: the entries carry no real time."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name in stored_files(ledger, release):
            entry = zipfile.ZipInfo(name, date_time=(2000, 1, 1, 0, 0, 0))
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with files.open(entry, "w") as file:
                shutil.copyfileobj(_open(ledger, release, name), file)
    return archive.getvalue()


def check_folder(ledger: Ledger, folder: Path, names: Iterable[str], sources: Iterable[Path] = ()) -> None:
    """Refuse a folder that cannot be written to, holds source data, or has files that could not be fetched again."""
    what_to_do = remedy(command="Give --out another folder.", page="Choose another folder.")
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"'{nearest}' is a file. {what_to_do}")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"The folder '{nearest}' cannot be written to. {what_to_do}")
    inside = (source for source in sources if source.resolve().is_relative_to(folder.resolve()))
    if found := next(chain(inside, filter(_holds_readings, sorted(folder.glob("*")))), None):
        raise InputError(f"The recipients' folder '{folder}' would hold source data: '{found}'. {what_to_do}")
    for name in names:
        if (folder / name).exists() and not _is_released(ledger, folder / name):
            raise InputError(f"'{folder / name}' exists, and is not from a release in this ledger. {what_to_do}")


def release_in(folder: Path, releases: Iterable[Release]) -> Release | None:
    """Find the release whose table is in the folder."""
    digest = _digest(folder / DATA_FILE) or _digest(folder / DAYS_FILE)
    return next((each for each in releases if digest == each.published["sha256"]), None)


def _holds_readings(path: Path) -> bool:
    from ...importing.importer import read_files

    if path.name in ALL_FILES or not path.is_file():
        return False
    try:
        return bool(read_files([path]).batched.ids)
    except InputError as error:
        return isinstance(error, AmbiguityError) and error.ambiguity.option != "rate_column"


def _digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_released(ledger: Ledger, path: Path) -> bool:
    if not (digest := _digest(path)):
        return False
    with ledger.reading() as db, decoding():
        tables = db.execute("SELECT json_extract(published, '$.sha256') FROM charges").fetchall()
        notes = db.execute("SELECT gzip FROM files WHERE name = ? AND name != ?", (path.name, DATA_FILE)).fetchall()
        released = {row[0] for row in tables} | {hashlib.sha256(gzip.decompress(row[0])).hexdigest() for row in notes}
    return digest in released


def _open(ledger: Ledger, release: Charge, name: str) -> gzip.GzipFile:
    # A write transaction updates the entry list, which lags if the process was killed just after the charge.
    with ledger.writing() as db, decoding():
        (packed,) = db.execute("SELECT gzip FROM files WHERE charge = ? AND name = ?", (release.id, name)).fetchone()
        file = gzip.GzipFile(fileobj=io.BytesIO(packed))
        file.seek(0, os.SEEK_END)  # checks its checksum, before any of it is handed out
    file.seek(0)
    return file
