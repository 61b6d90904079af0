"""Polar Flow's CSV of one session: a summary with the date and start time, then samples by elapsed time.

Polar Sensor Logger writes a plain table, which needs no reader of its own.
"""

import re

import numpy as np

from ...errors import InputError
from ..files.source import Source
from ..options import DAY_FIRST, ReadOptions
from ..parsing.cells import numbers, texts
from ..parsing.date_order import in_order
from ..parsing.time_text import is_clock, parse_times
from ..parsing.times import Times
from ..reader import Part, Reader
from ..tables.column_names import compact
from .delimited import open_delimited, split_rows

_HEADERS = ("sport", "start time", "sample rate", "hr (bpm)")
_ELAPSED = re.compile(r"\s*([0-9]{1,3}):([0-5][0-9]):([0-5][0-9])(?:[.,][0-9]+)?\s*")


def _read(source: Source, options: ReadOptions) -> list[Part]:
    table = open_delimited(source)
    names = [compact(name) for name in table.header.names]
    begun = _start([row for row, _ in split_rows(source.head_text, table.separator, table.header.skip)])
    if not begun or not {"time", "hrbpm"} <= set(names):
        raise InputError("The Polar session lacks its Date, Start time, Time or HR (bpm). Export it again.")
    # Polar writes 31-01-2024. Slashes are a spreadsheet's doing, and may be in either order.
    dashes = "-" in begun
    stated, usual = (None, DAY_FIRST) if dashes else (options.date_order, None)
    start = in_order(parse_times(texts([begun])), stated, usual=usual).times
    time, rate = names.index("time"), names.index("hrbpm")
    elapsed, rates = [], [np.empty(0)]
    for cells in table.body([time, rate]):
        source.count_rows(len(cells[time]))
        filled = np.array([bool(cell.strip()) for cell in cells[time].to_pylist()], bool)
        elapsed += [_seconds(cell) for cell in cells[time].filter(filled).to_pylist()]
        rates.append(numbers(cells[rate])[filled])
    times = Times.from_seconds(start.second[0] + np.array(elapsed, float), int(start.offset[0]))
    part = Part(format="Polar Flow session", times=times, rate=np.concatenate(rates), dropped=table.dropped)
    part.named_by_device, part.odd_time = True, begun
    return [part]


def _start(summary: list[list[str]]) -> str:
    for index, names in enumerate(summary):
        for values in summary[index + 1 :]:
            fields = dict(zip(map(compact, names), map(str.strip, values), strict=False))
            if is_clock(fields.get("starttime", "")):
                return f"{fields.get('date', '')} {fields['starttime']}"
    return ""


def _recognises(source: Source) -> bool:
    top = source.head_text[:2000].lower()
    return all(name in top for name in _HEADERS)


def _seconds(cell: str) -> float:
    match = _ELAPSED.fullmatch(cell)
    return int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3]) if match else np.nan


READER = Reader(_recognises, _read)
