"""Times from cells of text or numbers. Each cell is read by itself, whatever the rest of its column holds."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.clock import SECONDS_A_DAY
from .cells import ROUNDED_BY_EXCEL, numbers
from .time_text import parse_times
from .times import BARE_DATE, LOCAL, NO_TIME, UTC, Times

EXCEL_1970 = 25_569
# 1990 to 2099. No two units overlap, and elapsed seconds and row numbers fall outside.
SERIALS = (32_874, 73_050)
EPOCHS = (631_152_000, 4_102_444_800)
PER_SECOND = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}


def read_times(cells: pa.StringArray, *, bare_dates: bool = False) -> Times:
    times = parse_times(cells, bare_dates=bare_dates)
    unread = times.second == NO_TIME
    if times.day_first is not None:
        unread &= times.day_first == NO_TIME
    if not unread.any():
        return times
    found = _from_numbers(cells.filter(unread), bare_dates)
    times.second[unread], times.offset[unread] = found.second, found.offset
    if times.day_first is not None:
        times.day_first[unread] = found.second
    return replace(times, has_fixed_order=times.has_fixed_order or bool(found.usable.any()))


def _from_numbers(cells: pa.StringArray, bare_dates: bool) -> Times:
    values = np.clip(numbers(cells), -1e30, 1e30)
    rounded = pc.match_substring_regex(cells, rf"^\s*{ROUNDED_BY_EXCEL.pattern}\s*$")
    values[rounded.to_numpy(zero_copy_only=False)] = np.nan
    serial = (values >= SERIALS[0]) & (values < SERIALS[1])
    seconds = np.where(serial, np.round((values - EXCEL_1970) * SECONDS_A_DAY), np.nan)
    for per_second in PER_SECOND.values():
        scaled = values / per_second
        seconds = np.where((scaled >= EPOCHS[0]) & (scaled < EPOCHS[1]), scaled, seconds)
    times = Times.from_seconds(seconds, UTC)
    times.offset[serial] = np.where(bare_dates & (values[serial] % 1 == 0), BARE_DATE, LOCAL)
    times.offset[~times.usable] = LOCAL
    return times
