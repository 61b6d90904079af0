"""What a reader is, and what it hands to the importer."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..errors import InputError
from ..text import remedy
from .files.source import Source
from .meter import check_records
from .options import ReadOptions
from .parsing.cells import Roster, as_text, numbers, texts
from .parsing.date_order import in_order
from .parsing.growing import Growing, GrowingTimes
from .parsing.time_cells import read_times
from .parsing.times import Times
from .problems import RefusalError

BATCH_ROWS = 32_768
Entry = tuple[object, object, object] | str  # a person's id or None, a time and a rate; or why a record was left out
OTHER_MEASUREMENT = "of other measurements"


class Signal(StrEnum):
    """What a part's values are. Of the kinds of activity, the first that a minute has decides it."""

    HEART_RATE = "heart rate"
    ACTIVE = "the column Active"
    STEPS = "steps"
    METS = "METs"  # Fitbit derives these and intensity partly from the heart rate
    INTENSITY = "intensity"
    DAILY = "daily figures"


@dataclass(kw_only=True)
class Part:
    """The entries of one file or sheet, unusable ones included: the importer drops and counts those."""

    format: str  # as the report names it
    times: Times
    rate: Floats  # NaN for no value
    signal: Signal = Signal.HEART_RATE
    lacks_rates: InputError | None = None  # why a table of activity gave no heart rates, should no other file
    only_movement: bool = False  # the device leaves out some or all of the minutes without steps
    may_skip_still: bool = False  # it might leave them out; each person's own rows tell
    ids: tuple[str, ...] = ()  # none means that the file is one person, to be named after its path
    person: Ints | None = None  # index into ids, or -1
    sheet: str = ""  # which of a workbook's several tables
    # These two are one value for all, or one for each id: only a person's own rows decide them.
    keeps_equal_rows: Flags | bool = False
    mean_over: Ints | int = 0  # the seconds that each entry averages, where a finer export may exist
    named_by_device: bool = False  # the file's name tells of a workout, not of a person
    dropped: Counter[str] = field(default_factory=Counter)  # what the reader itself left out, by reason
    warnings: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)  # what was decided for the whole file; they name nobody
    stamped_at_export: bool = False  # every time has the offset of the export's day, so only a zone gives the clock
    odd_time: str = ""  # a cell to quote if no time can be read
    columns: tuple[str, ...] = ()  # those that a table's readings came from
    more: "Callable[[], Iterator[Part]] | None" = None  # of a large table: the rows of its other people, in pieces

    def pieces(self) -> Iterator["Part"]:
        """This part and the rest of a large table. No person is in two pieces."""
        yield self
        if self.more:
            yield from self.more()


@dataclass(frozen=True)
class Reader:
    recognises: Callable[[Source], bool]  # from the head of the file
    read: Callable[[Source, ReadOptions], list[Part]]


def part_from_entries(
    format_name: str,
    source: Source,
    entries: Iterable[Entry],
    options: ReadOptions,
    *,
    usual_order: str | None = None,
) -> Part:
    """Build a part from a format that is read record by record."""
    roster, dropped = Roster(), Counter[str]()
    remaining = _without_reasons(entries, dropped)
    count = 0
    people, times, rates, first_time = Growing(np.int32), GrowingTimes(), Growing(np.float64), ""
    while batch := list(islice(remaining, BATCH_ROWS)):
        source.count_rows(len(batch))
        check_records(count := count + len(batch))
        names, time, rate = (texts(map(as_text, column)) for column in zip(*batch, strict=True))
        people.add(roster.numbered(names))
        times.add(read_times(time))
        rates.add(numbers(rate))
        first_time = first_time or time[0].as_py()
    person = people.done() if roster.ids else None
    if person is not None and (person < 0).any():
        # Alone, these records would be read as the file's one person. Another's record must not make them vanish.
        if not options.person_id:
            raise RefusalError(
                "Some records name a person and some do not. Correct the file, or say whose the others are "
                + remedy(command="with --person-id.", page="under Time zone and ids, with One id for all.")
            )
        person[person < 0] = roster.numbered(texts([options.person_id]))[0]
    ordered = in_order(times.done(), options.date_order, usual=usual_order)
    return Part(
        format=format_name,
        times=ordered.times,
        rate=rates.done(),
        ids=roster.ids,
        person=person,
        warnings=ordered.warnings,
        choices=ordered.choices,
        odd_time=first_time,
        dropped=dropped,
    )


def _without_reasons(entries: Iterable[Entry], dropped: Counter[str]) -> Iterator[tuple[object, object, object]]:
    for entry in entries:
        if isinstance(entry, str):
            dropped[entry] += 1
        else:
            yield entry
