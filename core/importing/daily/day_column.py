"""Which column of a table says what day a row is for."""

from dataclasses import dataclass

import numpy as np

from ...data.clock import ALIGNED_DAY, SECONDS_A_DAY
from ..options import ReadOptions
from ..parsing.cells import numbers, rewritten, texts
from ..parsing.time_cells import read_times
from ..parsing.times import LOCAL, Times
from ..problems import Ambiguity, AmbiguityError
from ..tables import column_names as named
from ..tables.columns import same_name, stated_column
from ..tables.header import Cells, Header
from ..tables.time_columns import column_kind, time_candidates

RUN_TOGETHER = ("studyday", "activitydate", "activityday", "sleepday")
_DAY_WORDS = {"date", "day", "datum", "tag", "fecha", "jour", "dia", "dayno", *RUN_TOGETHER}
_NO_DAY_WORDS = {"week", "weekday", "strain", "type", "per", "name", "onset", "event", "diagnosis"}
# A table with such a column beside its dates has rows by the minute, the hour or the workout.
_MOMENTS = {"time", "timestamp", "datetime", "starttime", "hour", "minute", "uhrzeit", "zeit", "unixmin", "nap"}
_LAST_NUMBER = 20_000  # of a study day; spreadsheets' dates lie above it


@dataclass(frozen=True)
class DayColumn:
    index: int
    later: int = 0  # seconds that are added to a time before its date is taken
    adds_up: bool = False  # a day may have several rows, such as a night and a nap

    def read(self, cells: Cells) -> Times:
        """Read dates as written, whatever their zone. The offset marks the kind: LOCAL for a date, 0 for a number."""
        column = cells[self.index]
        times = read_times(column, bare_dates=True)
        numbered = ~times.usable
        if times.day_first is not None:
            numbered &= ~Times(times.day_first, times.offset).usable
        times.offset[:] = LOCAL
        if numbered.any():
            day = numbers(rewritten(column.filter(numbered), lambda cell: cell.lower().strip().removeprefix("day")))
            day = np.where((np.abs(day) <= _LAST_NUMBER) & (day == np.round(day)), day, np.nan)
            times.second[numbered] = Times.from_seconds((ALIGNED_DAY + day - 1) * SECONDS_A_DAY, 0).second
            times.offset[numbered] = 0
            if times.day_first is not None:
                times.day_first[numbered] = times.second[numbered]
        return times


def has_times_of_day(header: Header) -> bool:
    cells = {index: texts(sample) for index, sample in enumerate(header.samples)}
    read = (candidate.read(cells) for candidate in time_candidates(header.names, header.samples))
    return any((times.second[times.usable] % SECONDS_A_DAY).any() for times in read)


def day_column(header: Header, options: ReadOptions) -> DayColumn | None:
    """The column that holds the day, or None for a table whose rows are not days."""
    compact = [named.compact(name) for name in header.names]
    if {"cyclestarttime", "daystrain"} <= set(compact):  # Whoop's day begins with the night before it
        return DayColumn(compact.index("cyclestarttime"), later=SECONDS_A_DAY // 2)
    if compact[:3] == ["starttime", "endtime", "minutesasleep"]:  # Fitbit lists each sleep
        return DayColumn(1, adds_up=True)
    found = [
        index
        for index, name in enumerate(header.names)
        if _names_day(name) and not any(same_name(name, fact) for fact in options.facts)
    ]
    by_first_rows = False  # one person can fill those, so the steward must confirm what they suggest
    if (stated := stated_column(header.names, options.time_column)) is not None:
        found = [stated]
    elif not found and not has_times_of_day(header):
        by_first_rows, kinds = True, map(column_kind, header.names, header.samples)
        found = [index for index, kind in enumerate(kinds) if kind and named.names_time(header.names[index])]
        found = [index for index in found if not named.names_secondary_time(header.names[index])]
    if not found or any(name in _MOMENTS for index, name in enumerate(compact) if index not in found):
        return None
    for best in (("date", "datum"), ("day", "studyday")):  # a date says more than a number
        found = [index for index in found if compact[index] in best] or found
    if len(found) > 1 or by_first_rows:
        choices = {header.names[index]: header.names[index] for index in found}
        raise AmbiguityError(Ambiguity("time_column", "Which column holds the day?", choices, header.preview))
    return DayColumn(found[0])


def _names_day(name: str) -> bool:
    words = set(named.words(name))
    return bool(words & _DAY_WORDS) and not words & _NO_DAY_WORDS and not named.names_secondary_time(name)
