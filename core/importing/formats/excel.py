"""Excel workbooks (xlsx). Every sheet with heart rates is read."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from ... import limits
from ...errors import InputError
from ..files.file_names import own_name, without_activity
from ..files.source import CHUNK, Source
from ..files.zips import open_member, open_zip
from ..options import ReadOptions
from ..parsing.cells import as_text
from ..problems import NoReadingsError, OtherDataError, RefusalError, quoted
from ..reader import Part, Reader, Signal
from ..tables.header import SAMPLE_ROWS, find_header
from ..tables.table import cells_of, read_table

_ADDRESS = re.compile(rb"""\br\s*=\s*["']([A-Za-z]{0,9})([0-9]{1,12})""")
_DAMAGED = "The workbook is damaged. Open it in Excel and save it again."
_HALF_A_SECOND = timedelta(milliseconds=500)


def is_workbook(archive: zipfile.ZipFile) -> bool:
    """Any one part of a workbook is enough, so that one which has lost others is reported as damaged."""
    return any(name.startswith(("xl/workbook.xml", "xl/worksheets/sheet")) for name in archive.namelist())


def _read(source: Source, options: ReadOptions) -> list[Part]:
    parts: list[Part] = []
    failures: list[tuple[str, InputError]] = []
    for name, rows in sheets_of(source):
        if not (header := find_header(rows[: SAMPLE_ROWS + 100], options.daily)):
            continue
        try:
            found = read_table("Excel sheet", header, partial(cells_of, rows[header.skip :]), source, options)
            parts += [replace(part, sheet=name) for part in found]
        except RefusalError:
            raise
        except InputError as error:
            failures.append((name, error))
    if not parts:
        failures.sort(key=lambda failure: isinstance(failure[1], OtherDataError))
        raise failures[0][1] if failures else OtherDataError("The workbook holds no table. Export the data again.")
    parts.sort(key=lambda part: part.signal is not Signal.HEART_RATE)
    for name, failure in failures:
        cause = "It holds no heart-rate readings." if isinstance(failure, OtherDataError | NoReadingsError) else failure
        parts[0].warnings.append(f"The sheet {quoted(name)} was not read. {cause}")
    with_rates = {part.sheet for part in parts if part.signal is Signal.HEART_RATE}
    for part in parts if len(with_rates) < 2 else ():  # then the file names the person, unless a sheet of steps does
        if part.sheet in with_rates or not own_name(without_activity(part.sheet)):
            part.sheet = ""
    return parts


def sheets_of(source: Source) -> Iterator[tuple[str, list[list[str]]]]:
    with source.seekable() as stream:
        _check_size(stream)
        stream.seek(0)
        with _damage_reported():
            workbook = CalamineWorkbook.from_filelike(stream)
    with workbook:
        if not workbook.sheets_metadata:
            raise InputError(_DAMAGED)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                with _damage_reported():
                    rows = workbook.get_sheet_by_name(sheet.name).to_python()
                yield sheet.name, [list(map(_text, row)) for row in rows]


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # a panic in the library's Rust is no Exception, and cannot be imported
        if isinstance(error, CalamineError | ValueError | OverflowError) or type(error).__name__ == "PanicException":
            raise InputError(_DAMAGED) from error
        raise


def _check_size(stream: IO[bytes]) -> None:
    """Refuse a huge sheet. The library allocates its whole rectangle, so one far cell could exhaust the memory."""
    with open_zip(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(
                f"The workbook unpacks to over {limits.WORKBOOK_BYTES // limits.GIGABYTE} GB. Save it as CSV."
            )
        for member in archive.infolist():
            last_row, letters, tail = 0, {b"A"}, b""
            with open_member(archive, member) as content:
                while more := content.read(CHUNK):
                    addresses = _ADDRESS.findall(tail + more)
                    letters.update(column.upper() for column, _ in addresses)
                    last_row, tail = max([last_row, *(int(row) for _, row in addresses)]), more[-64:]
            if last_row * max(map(_column_number, letters)) > limits.SHEET_CELLS:
                raise InputError(
                    f"A sheet spans over {limits.SHEET_CELLS:,} cells. Delete stray cells far from the table, "
                    "or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    """Excel keeps times as fractions of a day, so they are rounded to the second, not cut."""
    if isinstance(cell, datetime) and cell.year < 9999:
        return (cell + _HALF_A_SECOND).isoformat(" ", "seconds")
    if isinstance(cell, time):
        return (datetime.combine(date.min, cell) + _HALF_A_SECOND).time().isoformat("seconds")
    return as_text(cell)


READER = Reader(lambda source: source.head.startswith(b"PK\x03\x04"), _read)  # other zips never reach a reader
