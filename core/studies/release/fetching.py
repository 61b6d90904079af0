"""Reading a charged release out of the ledger. This is the only way that its files ever reach a disk or a browser."""

import gzip
import hashlib
import io
import os
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from ...errors import InputError
from ...text import remedy
from ...workspace import replacing
from ..ledger.database import Ledger, decoding
from ..ledger.records import Release
from .bundle import ALL_FILES, DATA_FILE


def stored_files(ledger: Ledger, release: Release) -> list[str]:
    with ledger.reading() as db:
        return [name for (name,) in db.execute("SELECT name FROM files WHERE charge = ? ORDER BY rowid", (release.id,))]


def fetch_to_folder(ledger: Ledger, release: Release, folder: Path) -> None:
    check_folder(ledger, folder, names := stored_files(ledger, release))
    folder.mkdir(parents=True, exist_ok=True)
    for name in ALL_FILES:  # an earlier release's must never stand beside these rows
        if _is_released(ledger, folder / name):
            (folder / name).unlink()
    for name in names:
        with replacing(folder / name) as temporary, temporary.open("wb") as file:
            shutil.copyfileobj(_open(ledger, release, name), file)


def fetch_as_zip(ledger: Ledger, release: Release) -> bytes:
    """The same bytes every time: the entries carry no real time."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name in stored_files(ledger, release):
            entry = zipfile.ZipInfo(name, date_time=(2000, 1, 1, 0, 0, 0))
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with files.open(entry, "w") as file:
                shutil.copyfileobj(_open(ledger, release, name), file)
    return archive.getvalue()


def check_folder(ledger: Ledger, folder: Path, names: Iterable[str]) -> None:
    """Before anything is charged. Only a release that can be fetched again may be written over."""
    way_on = remedy(command="Give --out another folder.", page="Choose another folder.")
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError(f"'{nearest}' is a file. {way_on}")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"The folder '{nearest}' cannot be written to. {way_on}")
    for name in names:
        if (folder / name).exists() and not _is_released(ledger, folder / name):
            raise InputError(f"'{folder / name}' exists, and is not from a release in this ledger. {way_on}")


def _is_released(ledger: Ledger, path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    with ledger.reading() as db, decoding():
        tables = db.execute("SELECT json_extract(published, '$.sha256') FROM charges").fetchall()
        notes = db.execute("SELECT gzip FROM files WHERE name = ? AND name != ?", (path.name, DATA_FILE)).fetchall()
        released = {row[0] for row in tables} | {hashlib.sha256(gzip.decompress(row[0])).hexdigest() for row in notes}
    return digest in released


def _open(ledger: Ledger, release: Release, name: str) -> gzip.GzipFile:
    with (
        ledger.writing() as db,
        decoding(),
    ):  # brings the entry list up to date, should a kill have come after the charge
        (packed,) = db.execute("SELECT gzip FROM files WHERE charge = ? AND name = ?", (release.id, name)).fetchone()
        file = gzip.GzipFile(fileobj=io.BytesIO(packed))
        file.seek(0, os.SEEK_END)  # checks its checksum, before any of it is handed out
    file.seek(0)
    return file
