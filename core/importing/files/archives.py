"""Each file inside zips and gzips, as a stream. No archive is ever unpacked to a path."""

import gzip
import io
import lzma
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

from ... import limits
from ...errors import InputError
from ...workspace import is_disks_fault
from ..formats.excel import is_workbook
from ..meter import Meter, Watched, check_ratio
from ..problems import RefusalError
from .given import Given, is_clutter, path_parts
from .source import Source
from .zips import open_member, open_zip

# What the standard library raises on a damaged archive or an unreadable file.
STREAM_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError, struct.error)


def visit_files(
    given: Given, meter: Meter, visit: Callable[[Source], None], fail: Callable[[str, InputError], None]
) -> None:
    """Call `visit` on the file, or on each file inside it, and `fail` for each whose error is no refusal."""
    unread = given.size

    def on_read(size: int) -> None:
        nonlocal unread
        size = min(size, unread)  # a head is read twice
        unread -= size
        meter.advance(size)

    @contextmanager
    def watched() -> Iterator[IO[bytes]]:
        with given.open() as stream, io.BufferedReader(Watched(stream, on_read), 65_536) as buffered:
            yield buffered

    def enter(source: Source, depth: int) -> None:
        meter.label = source.label
        try:
            is_gzip = source.head.startswith(b"\x1f\x8b")
            is_zip = source.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))
            if (is_gzip or is_zip) and depth >= limits.ARCHIVE_DEPTH:
                raise InputError(f"Archives are nested over {limits.ARCHIVE_DEPTH} deep. Unpack the outer ones first.")
            if is_gzip:
                enter(Source(source.path, partial(_gunzipped, source, meter), meter.count_rows, True), depth + 1)
            elif not is_zip or not _enter_zip(source, meter, partial(enter, depth=depth + 1)):
                visit(source)
        except RefusalError as error:
            error.file = error.file or source.label
            raise
        except InputError as error:
            fail(source.label, error)
        except STREAM_ERRORS as error:
            if is_disks_fault(error):  # our own disk failed while unpacking, so the file is not to blame
                raise
            fail(source.label, _unreadable(error))

    enter(Source(given.path, watched, meter.count_rows), 0)
    on_read(unread)


def _unreadable(error: Exception) -> InputError:
    if isinstance(error, PermissionError | FileNotFoundError | IsADirectoryError):
        return InputError(f"It cannot be opened: {error.strerror}. Check the path and its permissions.")
    if isinstance(error, NotImplementedError):
        return InputError("The zip is packed in a way that cannot be read. Unpack it, and load the folder.")
    return InputError("It is damaged or cut short. Copy or export it again.")


@contextmanager
def _gunzipped(source: Source, meter: Meter) -> Iterator[IO[bytes]]:
    """A gzip file does not reliably state its size, so the limits are checked as it unpacks."""
    with source.open() as packed, gzip.GzipFile(fileobj=packed) as stream:

        def on_read(size: int) -> None:
            meter.count_unpacked(size)
            if stream.tell() > limits.PACKING_RATIO_FROM_BYTES:
                check_ratio(stream.tell(), packed.tell())

        with io.BufferedReader(Watched(stream, on_read), 65_536) as buffered:
            yield buffered


def _enter_zip(source: Source, meter: Meter, enter: Callable[[Source], None]) -> bool:
    """Enter each member, or return False for a workbook. Stated sizes are safe, as zipfile never reads past them."""
    with source.seekable() as stream, open_zip(stream) as archive:
        members = sorted((member for member in archive.infolist() if not member.filename.endswith("/")), key=_name)
        size = sum(member.file_size for member in members)
        check_ratio(size, stream.seek(0, io.SEEK_END))
        meter.count_unpacked(size)
        if any(member.flag_bits & 1 for member in members):
            raise InputError("The zip is protected by a password. Unpack it, and load the folder.")
        if is_workbook(archive):
            return False
        if "mimetype" in archive.namelist() and "content.xml" in archive.namelist():
            raise InputError("It is an OpenDocument file. Save it as xlsx or CSV.")
        meter.count_files(len(members))
        members = [member for member in members if not is_clutter(_name(member))]
        if not members:
            raise InputError("The zip is empty. Export it again.")
        for member in members:
            enter(Source((*source.path, *_name(member)), partial(open_member, archive, member), meter.count_rows, True))
    return True


def _name(member: zipfile.ZipInfo) -> tuple[str, ...]:
    return path_parts(member.filename)
