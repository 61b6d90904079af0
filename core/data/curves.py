"""Minute curves: one person's mean rate for each minute of one day that the device was worn."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from .cadence import filled
from .clock import MINUTES_A_DAY
from .readings import Readings, run_starts

TACHYCARDIA_BPM = 100.0


@dataclass(frozen=True, eq=False)
class Curve:
    minute: Ints  # of the day, ascending
    rate: Floats
    activity: Ints | None = None

    def __len__(self) -> int:
        return len(self.minute)

    def tachycardia_minutes(self, threshold: float = TACHYCARDIA_BPM) -> int:
        return int(np.count_nonzero(self.rate > threshold))

    def whole_day(self) -> Floats:
        """1,440 rates, NaN where the device was not worn."""
        rates = np.full(MINUTES_A_DAY, np.nan)
        rates[self.minute] = self.rate
        return rates


EMPTY_CURVE = Curve(np.zeros(0, np.int64), np.zeros(0))
People = Mapping[str, Mapping[int, Curve]]  # as `day_curves` gives them


def minute_means(readings: Readings) -> Readings:
    """One row for each minute that has a reading, holding the mean of its readings."""
    if not len(readings):
        return readings
    minute = readings.unix_minute
    starts = run_starts(readings.person, minute)
    if len(starts) == len(readings):
        return replace(readings, second=minute * 60)
    means = np.add.reduceat(readings.rate, starts) / np.diff(starts, append=len(readings))
    return replace(readings.where(starts), second=minute[starts] * 60, rate=means)


def worn_minutes(readings: Readings) -> Readings:
    """One row for each minute worn. If a device seldom records, the minutes between its readings are filled."""
    return filled(minute_means(readings))


def day_curves(readings: Readings) -> dict[str, dict[int, Curve]]:
    """Every curve, by id and then by day. Someone on the roster with no reading has no days."""
    return _curves(worn_minutes(readings))


def recorded_curves(readings: Readings) -> dict[str, dict[int, Curve]]:
    """As `day_curves`, with only the minutes that have a reading."""
    return _curves(minute_means(readings))


def _curves(means: Readings) -> dict[str, dict[int, Curve]]:
    day, minute = np.divmod(means.unix_minute, MINUTES_A_DAY)
    edges = [*run_starts(means.person, day).tolist(), len(means)]
    curves: dict[str, dict[int, Curve]] = {name: {} for name in means.ids}
    for start, end in pairwise(edges):
        own = means.where(slice(start, end))
        curves[means.ids[means.person[start]]][int(day[start])] = Curve(minute[start:end], own.rate, own.activity)
    return curves


def single_day_curves(readings: Readings) -> dict[str, Curve]:
    """Each person's curve, for readings that hold at most one day a person."""
    curves = day_curves(readings)
    if any(len(days) > 1 for days in curves.values()):
        raise ValueError("expected at most one day a person")
    return {name: next(iter(days.values()), EMPTY_CURVE) for name, days in curves.items()}
