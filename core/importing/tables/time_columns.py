"""Which columns of a table can give a reading's time, and how they are read."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.clock import SECONDS_A_DAY, day_text
from ...data.numbers import number
from ..parsing.cells import numbers, rewritten
from ..parsing.time_cells import EPOCHS, EXCEL_1970, PER_SECOND, SERIALS, read_times
from ..parsing.time_text import is_clock, match_shape, parse_times, shape_of
from ..parsing.times import LOCAL, Times
from . import column_names as named

_MIDNIGHT = re.compile(r"[ T](?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? ?AM)$", re.I)
_EXCEL_DAY_ZERO = re.compile(r"^(?:1899-12-3[01]|1900-01-0[01])[ T]")


def cell_kind(cell: str) -> str | None:
    """'text' (a date with a time), 'date', 'clock', 'serial', 'fraction' of a day, or an epoch's unit."""
    cell = cell.strip()
    if is_clock(_EXCEL_DAY_ZERO.sub("", cell)):
        return "clock"
    value = number(cell)
    if SERIALS[0] <= value < SERIALS[1]:
        return "serial"
    if 0 <= value < 1:
        return "fraction"
    for unit, per_second in PER_SECOND.items():
        if EPOCHS[0] <= value / per_second < EPOCHS[1]:
            return unit
    if (match := match_shape(shape_of(cell))) and (np.isnan(value) or cell.startswith(("19", "20"))):
        return "text" if match["hour"] else "date"
    return None


def column_kind(name: str, sample: Sequence[str]) -> str | None:
    if named.names_unix_minutes(name):
        return "minutes"
    cells = [cell.strip() for cell in sample if cell.strip()]
    cells = cells[:: 1 + len(cells) // 40]
    kinds = Counter(map(cell_kind, cells))
    kind = max(filter(None, kinds), key=kinds.__getitem__, default=None)
    if kind == "date" and kinds["text"]:
        kind = "text"
    if kind is None or kinds[None] > len(cells) / 2:
        return None
    if kind in ("text", "date", "clock"):
        return kind
    return kind if named.names_time(name) or name.startswith("column ") else None  # a number alone proves little


@dataclass(frozen=True)
class TimeColumns:
    label: str
    indexes: tuple[int, ...]  # one column, or a date and a time of day
    unix_minutes: bool = False

    def read(self, cells: Mapping[int, pa.StringArray]) -> Times:
        first = cells[self.indexes[0]]
        if len(self.indexes) == 2:
            clock = rewritten(cells[self.indexes[1]], _clock_text)
            return parse_times(pc.binary_join_element_wise(rewritten(first, _date_text), clock, " "))
        if self.unix_minutes:  # the wearer's clock by definition
            return Times.from_seconds(np.round(np.clip(numbers(first), -1e30, 1e30) * 60), LOCAL)
        return read_times(first, bare_dates=True)


def time_candidates(names: Sequence[str], samples: Sequence[Sequence[str]]) -> list[TimeColumns]:
    kinds = [column_kind(name, sample) for name, sample in zip(names, samples, strict=True)]
    clocks = [index for index, kind in enumerate(kinds) if kind in ("clock", "fraction")]
    dates = [index for index, kind in enumerate(kinds) if _holds_dates(kind, samples[index], bool(clocks))]
    single = [
        TimeColumns(names[index], (index,), kind == "minutes")
        for index, kind in enumerate(kinds)
        if kind and index not in clocks and index not in dates
    ]
    return single + [TimeColumns(f"{names[d]}+{names[c]}", (d, c)) for d in dates[:8] for c in clocks[:8]]


def end_columns(names: Sequence[str], samples: Sequence[Sequence[str]], start: TimeColumns) -> TimeColumns | None:
    """Where each record ends, if the table says so. HealthKit calls that `Date`, beside `StartDate`."""

    def ending(candidate: TimeColumns) -> int:
        return sum(bool({"end", "stop"} & set(named.words(names[index]))) for index in candidate.indexes)

    others = [candidate for candidate in time_candidates(names, samples) if candidate != start]
    ends = [each for each in others if ending(each) or (start.label, each.label) == ("StartDate", "Date")]
    ends = [each for each in ends if len(each.indexes) == 1 or each.indexes[1] not in start.indexes]
    return max(ends, key=ending, default=None)


def _holds_dates(kind: str | None, sample: Sequence[str], beside_clock: bool) -> bool:
    cells = [cell.strip() for cell in sample if cell_kind(cell)] if kind in ("serial", "text") else []
    if kind == "serial":
        return all(number(cell).is_integer() for cell in cells)
    return kind == "date" or (kind == "text" and beside_clock and all(map(_MIDNIGHT.search, cells)))


def _date_text(cell: str) -> str:
    value = number(cell)
    return day_text(int(value) - EXCEL_1970) if SERIALS[0] <= value < SERIALS[1] else _MIDNIGHT.sub("", cell.strip())


def _clock_text(cell: str) -> str:
    if ":" in cell or not 0 <= (fraction := number(cell)) < 1:
        return _EXCEL_DAY_ZERO.sub("", cell.strip())
    minutes, second = divmod(round(fraction * SECONDS_A_DAY), 60)
    return f"{minutes // 60}:{minutes % 60:02d}:{second:02d}"
