"""Finding a table's header among title rows, blank rows and export details."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import pyarrow as pa

from ... import limits
from ...data.numbers import number
from ...errors import InputError
from ...signals.own import stated_measures
from ...signals.registry import DAILY_MEASURES, SIGNALS
from ...signals.signal import DailySignal, SampledSignal
from ..options import DAY_FIRST, MONTH_FIRST
from . import column_names as named
from .time_columns import cell_kind

SAMPLE_ROWS = 500
_TITLE_ROWS = 100
_DAILY_COLUMNS = {name for signal in SIGNALS if isinstance(signal, DailySignal) for name in signal.columns}
_DAILY_COLUMNS |= set(map(named.compact, DAILY_MEASURES))
_SAMPLED_WORDS = {word for signal in SIGNALS if isinstance(signal, SampledSignal) for word in signal.words}
Rows = Sequence[Sequence[str]]
Cells = Mapping[int, pa.StringArray]
Body = Callable[[Sequence[int]], Iterator[Cells]]  # the wanted columns of the data rows, batch by batch


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]  # distinct, and none empty
    rows: Rows  # the first rows of data
    skip: int = 0  # how many rows come before the data
    certain: bool = True  # it names both a time and a measurement
    above: Rows = ()  # titles and export details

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
    def participant(self) -> str:
        """The person that Labfront names above the table, by the study's own code if there is one."""
        for names, cells in pairwise(self.above):
            details = {named.compact(name): cell.strip() for name, cell in zip(names, cells, strict=False)}
            if {"projectid", "participantid"} <= details.keys():
                return details.get("participantinsignia") or details["participantid"]
        return ""

    @property
    def date_order(self) -> str | None:
        """The order of day and month that ActiLife states in its title."""
        stated = re.search(r"ActiLife.* date format ([Md])", " ".join(self.above[0])) if self.above else None
        return {"M": MONTH_FIRST, "d": DAY_FIRST}[stated[1]] if stated else None

    @property
    def preview(self) -> tuple[tuple[str, ...], ...]:
        return (self.names, *zip(*(sample[:5] for sample in self.samples), strict=True))


def find_header(rows: Rows, daily: Sequence[str] = ()) -> Header | None:
    """The header, or None where no row has two cells. `daily` is the daily columns that the steward stated."""
    stated = {named.compact(column) for _, column in stated_measures(daily)}
    wide = [index for index, row in enumerate(rows[:_TITLE_ROWS]) if _filled(row) >= 2]
    headers = [index for index in wide if _names_time_and_rate(rows[index]) or _names_study(rows[index], stated)]
    if headers := [index for index in headers if not has_time(rows[index])]:
        # What follows a whole header is people's rows, whatever words they hold.
        whole = next((index for index in headers if all(_likeness(rows[index])[1:])), None)
        index = max(headers, key=lambda index: _likeness(rows[index])) if whole is None else whole
        return _header_at(rows, index, certain=True)
    if not wide:
        return None
    # Unknown names: the header is the first row that is as wide as the data, unless that row is data itself.
    for index in wide:
        if any(map(named.names_time, rows[index])) and _is_above_times(rows, index):
            return _header_at(rows, index, certain=False)
    usual = sorted(_filled(rows[index]) for index in wide)[len(wide) // 2]
    index = next(index for index in wide if _filled(rows[index]) >= usual)
    if has_time(rows[index]) and any(number(cell) >= 0 for cell in rows[index]):
        return Header.of([""] * len(rows[index]), rows[index:], index, certain=False)
    return _header_at(rows, index, certain=False)


def _is_above_times(rows: Rows, index: int) -> bool:
    """Whether it is a row of names that the table's rows follow, rather than the export's details."""
    below = [row for row in rows[index + 1 : index + 3] if _filled(row) >= 2 and has_time(row)]
    return len(below) == 2 and not has_time(rows[index])


def _header_at(rows: Rows, index: int, *, certain: bool) -> Header:
    names, below = rows[index], rows[index + 1 :]
    # R's write.table gives its column of row numbers no cell in the header.
    first = [row for row in below[:3] if _filled(row)]
    if [row[0] for row in first if len(row) == len(names) + 1 and row[-1].strip()] == ["1", "2", "3"]:
        names = ["", *names]
    return replace(Header.of(names, below, index + 1, certain=certain), above=rows[:index])


def _likeness(row: Sequence[str]) -> tuple[int, bool, bool]:
    """Rank rows that mention a time and a rate. A header is wider than a title, and its names are terse."""
    return _filled(row), any(map(named.names_person, row)), all(len(named.words(cell)) <= 3 for cell in row)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def has_time(row: Sequence[str]) -> bool:
    return any(cell_kind(cell) not in (None, "fraction") for cell in row[: limits.COLUMNS])


def _names_study(row: Sequence[str], stated: set[str]) -> bool:
    """Whether it names a person, a time and a daily figure or glucose. Then no person's rows can displace it."""
    cells = row[: limits.COLUMNS]
    daily = not (stated | _DAILY_COLUMNS).isdisjoint(map(named.compact, cells))
    sampled = any(_SAMPLED_WORDS.intersection(named.words(cell)) for cell in cells)
    return (daily or sampled) and any(map(named.names_person, cells)) and any(map(named.names_time, cells))


def _names_time_and_rate(row: Sequence[str]) -> bool:
    rates = [cell for cell in row[: limits.COLUMNS] if named.names_rate(cell) or named.might_name_rate(cell)]
    return bool(rates) and any(named.names_time(cell) and cell not in rates for cell in row[: limits.COLUMNS])
