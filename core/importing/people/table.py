"""Reading the table of people from CSV or Excel."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ... import limits
from ...data.numbers import number
from ...data.readings import About
from ...errors import InputError
from ..files.archives import visit_files
from ..files.given import Upload, given_files
from ..files.source import Source
from ..formats import excel
from ..formats.delimited import SEPARATORS, split_rows
from ..meter import Meter
from ..tables import column_names as named
from ..tables.header import Header, Rows

_TITLE_ROWS = 100
_WANTED = "It needs a header, and one row a person with their id and at least one more column, as CSV or xlsx."


@dataclass(frozen=True, eq=False)
class PeopleTable:
    columns: tuple[str, ...]
    rows: list[list[str]]  # at least as wide as the header
    separator: str = ""  # none in a workbook

    @classmethod
    def of(cls, about: About) -> "PeopleTable":
        """The table that a dataset has kept, with the ids in its first column."""
        kept = list(dict.fromkeys(column for own in about.values() for column in own))
        rows = [[person, *(own.get(column, "") for column in kept)] for person, own in about.items()]
        return cls(("Person's id", *kept), rows)


def read_people(file: Path | Upload) -> PeopleTable:
    tables: list[PeopleTable] = []
    failures: list[str] = []

    def fail(label: str, error: InputError) -> None:
        failures.append(f"{label}: {error.message}")

    given = given_files([file])
    meter = Meter(sum(each.size for each in given), None)
    for each in given:
        visit_files(each, meter, lambda source: tables.append(_read(source)), fail)
    if failures:
        raise InputError(failures[0])
    if len(tables) != 1:
        raise InputError(f"{file.name}: The table of people must be one file. {_WANTED}")
    return tables[0]


def _read(source: Source) -> PeopleTable:
    is_workbook = excel.READER.recognises(source)
    layouts = [(rows, "") for _, rows in excel.sheets_of(source)] if is_workbook else list(_beginnings(source))
    headers = [(rows, place, separator) for rows, separator in layouts if (place := _header_row(rows)) is not None]
    if not headers:
        raise InputError(f"It is not a table of people. {_WANTED}")
    # The first sheet that names a column of ids; in text, the separator that gives the widest such header.
    rows, place, separator = max(
        headers, key=lambda each: (_names_ids(each[0][each[1]]), 0 if is_workbook else len(each[0][each[1]]))
    )
    columns = Header.of(rows[place], []).names
    body = (rows if is_workbook else _all_rows(source, separator))[place + 1 :]
    if not (filled := [[*row, *[""] * (len(columns) - len(row))] for row in body if "".join(row).strip()]):
        raise InputError(f"It has no rows. {_WANTED}")
    return PeopleTable(columns, filled, separator)


def _beginnings(source: Source) -> Iterator[tuple[Rows, str]]:
    for separator in SEPARATORS:
        yield [row for row, _ in split_rows(source.head_text, separator, _TITLE_ROWS)], separator


def _all_rows(source: Source, separator: str) -> list[list[str]]:
    with source.text() as stream:
        text = stream.read(limits.PEOPLE_TABLE_BYTES + 1)
    if len(text) > limits.PEOPLE_TABLE_BYTES:
        raise InputError(
            f"It is over {limits.PEOPLE_TABLE_BYTES // limits.MEGABYTE} MB. Delete the columns not needed."
        )
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return list(reader)
    except csv.Error:
        raise InputError(f"A quotation mark is out of place, by line {reader.line_num:,}. Remove it.") from None


def _header_row(rows: Rows) -> int | None:
    """Where the header is: the first row of words that names a column of ids, else the first row of words."""
    wide = [place for place, row in enumerate(rows[:_TITLE_ROWS]) if sum(bool(cell.strip()) for cell in row) > 1]
    words = [place for place in wide if all(math.isnan(number(cell)) for cell in rows[place])]
    return next((place for place in words if _names_ids(rows[place])), next(iter(words or wide), None))


def _names_ids(row: Sequence[str]) -> bool:
    return any(named.names_person(cell) or named.might_name_person(cell) for cell in row)
