"""Withings raw exports: `start,duration,value`, where each row lists several readings in brackets."""

import re

import numpy as np

from ...data.numbers import number
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.date_order import in_order
from ..parsing.growing import GrowingTimes
from ..parsing.time_cells import read_times
from ..parsing.times import Times
from ..problems import OtherDataError
from ..reader import Part, Reader
from .delimited import open_delimited

_NAMES = ("start", "duration", "value")


def _recognises(source: Source) -> bool:
    top = source.head_text[:2000].lower()
    return bool(re.search(r"\[[0-9]", top)) and any(
        set(_NAMES) <= set(re.split(r'[,;\t" ]+', line)) for line in top.splitlines()
    )


def _read(source: Source, options: ReadOptions) -> list[Part]:
    # Steps, oxygen and the rest come in the same layout, so only the name tells them apart.
    name = source.name.lower()
    if name.startswith("raw_") and not re.search(r"_(hr|heart_?rate)\b", name):
        raise OtherDataError("By its name it holds another Withings measurement. Load the files that end in _hr.csv.")
    table = open_delimited(source)
    names = [column.lower() for column in table.header.names]
    if not set(_NAMES) <= set(names):
        raise OtherDataError("The columns start, duration and value are missing. Export the data again.")
    start, duration, value = map(names.index, _NAMES)
    starts, sizes, delays, rates = GrowingTimes(), [], [], []
    for cells in table.body([start, duration, value]):
        starts.add(read_times(cells[start]))
        for durations, values in zip(cells[duration].to_pylist(), cells[value].to_pylist(), strict=True):
            row = _items(values)
            source.count_rows(max(1, len(row)))
            sizes.append(len(row))
            rates += row
            # Each value starts when those before it have ended. Past the last duration, its time is unknown.
            delays += [*np.cumsum([0, *_items(durations)]), *[np.nan] * len(row)][: len(row)]
    ordered = in_order(starts.done(), options.date_order, preview=table.header.preview)
    times = ordered.times.take(np.repeat(np.arange(len(sizes)), sizes))
    second = Times.from_seconds(times.second + np.array(delays), 0).second
    part = Part(
        format="Withings export", times=Times(second, times.offset), rate=np.array(rates), dropped=table.dropped
    )
    part.choices, part.warnings = ordered.choices, ordered.warnings
    part.odd_time = next(iter(table.header.samples[start]), "")
    return [part]


def _items(cell: str) -> list[float]:
    return [min(number(item), 1e12) for item in cell.strip("[] ").split(",")] if cell.strip() else []


READER = Reader(_recognises, _read)
