"""Filling the minutes between readings, so that counts of minutes do not depend on how often a device records.

Each day of each person is judged on its own readings, so a day reads the same alone as in any dataset. One recorded
minute can become several here: only a mechanism whose unit is the whole person may be given filled minutes.
"""

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from .clock import MINUTES_A_DAY
from .readings import Readings, run_starts

LONGEST_GAP = 10  # minutes from one reading to the next; a longer gap is time that the device was not worn
# A device that records every minute loses contact now and then. One that records less often skips minutes at more
# than this share of its steps, or at this many steps in a row, as through a night at five minutes.
_SKIPPING_SHARE = 0.25
_SKIPS_IN_A_ROW = 36
_FEWEST_SKIPS = 10  # a handful of readings shows no cadence


def filled(recorded: Readings) -> Readings:
    """Turn a row for each minute with a reading into a row for each minute worn, by repeating readings."""
    spans = _spans(recorded)
    if spans is None:
        return recorded
    row = np.repeat(np.arange(len(recorded)), spans)
    later = np.arange(len(row)) - (np.cumsum(spans) - spans)[row]
    repeated = recorded.where(row)
    return replace(repeated, second=repeated.second + 60 * later)


def _spans(recorded: Readings) -> Ints | None:
    """How many minutes each row stands for, or None if that is 1 for every row."""
    minute = recorded.unix_minute
    starts = run_starts(recorded.person, minute // MINUTES_A_DAY)
    gaps = np.diff(minute, append=0)
    gaps[starts - 1] = 0  # a gap never reaches into the next day
    gaps[gaps > LONGEST_GAP] = 0
    skips = np.flatnonzero(gaps > 1)
    if not len(skips):
        return None

    day_of_skip = np.searchsorted(starts, skips, side="right") - 1
    skipping = np.bincount(day_of_skip, minlength=len(starts))
    sparse = (skipping >= _FEWEST_SKIPS) & (skipping > _SKIPPING_SHARE * np.add.reduceat(gaps > 0, starts))
    reach = _SKIPS_IN_A_ROW - 1
    sparse[day_of_skip[reach:][skips[reach:] - skips[:-reach] == reach]] = True
    if not sparse.any():
        return None

    # The last reading of a stretch has no next one, and stands for as long as the one before it did.
    spans = np.where(gaps > 0, gaps, np.maximum(np.roll(gaps, 1), 1))
    spans = np.minimum(spans, MINUTES_A_DAY - minute % MINUTES_A_DAY)
    return np.where(np.repeat(sparse, np.diff(starts, append=len(recorded))), spans, 1)
