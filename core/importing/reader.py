"""What a reader is, and what it hands to the importer."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..arrays import Floats, Ints
from .files.source import Source
from .options import ReadOptions
from .parsing.cells import Roster, as_text, numbers, texts
from .parsing.growing import Growing, GrowingTimes
from .parsing.time_text import parse_times
from .parsing.times import Times

BATCH_ROWS = 32_768


@dataclass(kw_only=True)
class Part:
    """The entries of one file or sheet, unusable ones included: the importer drops and counts those."""

    format: str  # as the report names it
    times: Times
    rate: Floats  # NaN for no value
    ids: tuple[str, ...] = ()  # none means that the file is one person, to be named after its path
    person: Ints | None = None  # index into ids, or -1
    sheet: str = ""  # which of a workbook's several tables
    keeps_equal_rows: bool = False
    mean_over: int = 0  # the seconds that each entry averages, where a finer export of the same period may exist
    named_by_device: bool = False  # the file's name tells of a workout, not of a person
    dropped: Counter[str] = field(default_factory=Counter)  # what the reader itself left out, by reason
    warnings: list[str] = field(default_factory=list)
    odd_time: str = ""  # a cell to quote if no time can be read
    columns: tuple[str, ...] = ()  # those that a table's readings came from


@dataclass(frozen=True)
class Reader:
    recognises: Callable[[Source], bool]  # from the head of the file
    read: Callable[[Source, ReadOptions], list[Part]]


def part_from_entries(format_name: str, source: Source, entries: Iterable[tuple[object, object, object]]) -> Part:
    """For formats that are read record by record. An entry is a person's id or None, a time as text, and a rate."""
    roster, remaining = Roster(), iter(entries)
    people, times, rates, first_time = Growing(np.int32), GrowingTimes(), Growing(np.float64), ""
    while batch := list(islice(remaining, BATCH_ROWS)):
        source.count_rows(len(batch))
        person, time, rate = (texts(map(as_text, column)) for column in zip(*batch, strict=True))
        people.add(roster.numbered(person))
        times.add(parse_times(time))
        rates.add(numbers(rate))
        first_time = first_time or time[0].as_py()
    return Part(
        format=format_name,
        times=times.done(),
        rate=rates.done(),
        ids=roster.ids,
        person=people.done() if roster.ids else None,
        odd_time=first_time,
    )
