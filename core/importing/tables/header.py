"""Finding a table's header among title rows, blank rows and export details."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from ... import limits
from ...data.numbers import number
from ...errors import InputError
from . import column_names as named
from .time_columns import cell_kind

SAMPLE_ROWS = 500
_TITLE_ROWS = 100
Rows = Sequence[Sequence[str]]
Cells = Mapping[int, pa.StringArray]
Body = Callable[[Sequence[int]], Iterator[Cells]]  # the wanted columns of the data rows, batch by batch


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]  # distinct, and none empty
    rows: Rows  # the first rows of data
    skip: int = 0  # how many rows come before the data
    certain: bool = True  # it names both a time and a rate

    @classmethod
    def of(cls, cells: Sequence[str], rows: Rows, skip: int = 0, *, certain: bool = True) -> "Header":
        if len(cells) > limits.COLUMNS:
            raise InputError(f"The table has over {limits.COLUMNS:,} columns. Keep only the id, the time and the rate.")
        names: list[str] = []
        for position, cell in enumerate(cells, 1):
            name = " ".join(cell.replace("\ufeff", "").split()) or f"column {position}"
            names.append(f"{name} (column {position})" if name in names else name)
        return cls(tuple(names), [row for row in rows[:SAMPLE_ROWS] if _filled(row)], skip, certain)

    @cached_property
    def samples(self) -> list[list[str]]:
        return [[row[index] if index < len(row) else "" for row in self.rows] for index in range(len(self.names))]

    @property
    def preview(self) -> tuple[tuple[str, ...], ...]:
        return (self.names, *zip(*(sample[:5] for sample in self.samples), strict=True))


def find_header(rows: Rows) -> Header | None:
    """None where no row has two cells."""
    wide = [index for index, row in enumerate(rows[:_TITLE_ROWS]) if _filled(row) >= 2]
    if headers := [index for index in wide if _names_time_and_rate(rows[index]) and not has_time(rows[index])]:
        # What follows a whole header is people's rows, whatever words they hold.
        whole = next((index for index in headers if all(_likeness(rows[index])[1:])), None)
        index = max(headers, key=lambda index: _likeness(rows[index])) if whole is None else whole
        return Header.of(rows[index], rows[index + 1 :], index + 1)
    if not wide:
        return None
    # Unknown names: the header is the first row that is as wide as the data, unless that row is data itself.
    usual = sorted(_filled(rows[index]) for index in wide)[len(wide) // 2]
    index = next(index for index in wide if _filled(rows[index]) >= usual)
    if has_time(rows[index]) and any(number(cell) >= 0 for cell in rows[index]):
        return Header.of([""] * len(rows[index]), rows[index:], index, certain=False)
    return Header.of(rows[index], rows[index + 1 :], index + 1, certain=False)


def _likeness(row: Sequence[str]) -> tuple[int, bool, bool]:
    """A title, or a row of units, can mention a time and a rate too. A header is wider, and its names are terse."""
    return _filled(row), any(map(named.names_person, row)), all(len(named.words(cell)) <= 3 for cell in row)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def has_time(row: Sequence[str]) -> bool:
    return any(cell_kind(cell) not in (None, "fraction") for cell in row[: limits.COLUMNS])


def _names_time_and_rate(row: Sequence[str]) -> bool:
    rates = [cell for cell in row[: limits.COLUMNS] if named.names_rate(cell) or named.might_name_rate(cell)]
    return bool(rates) and any(named.names_time(cell) and cell not in rates for cell in row[: limits.COLUMNS])
