"""Some days minute by minute, from which their daily figures are computed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Ints, ratio
from ..data.activity import UNKNOWN
from ..data.clock import MINUTES_A_DAY
from ..data.curves import Curve


@dataclass(frozen=True, eq=False)
class Minutes:
    """A row is a day and a column a minute. Methods named `daily_` give a value a day, NaN where it has none."""

    rates: Floats  # NaN where the device was not worn
    threshold: float
    activity: Ints  # each minute's state, from `data.activity`

    @classmethod
    def of(cls, curves: Sequence[Curve], threshold: float) -> "Minutes":
        rates = np.array([curve.whole_day() for curve in curves]).reshape(len(curves), MINUTES_A_DAY)
        activity = np.full(rates.shape, UNKNOWN, np.int8)
        for day, curve in zip(activity, curves, strict=True):
            if curve.activity is not None:
                day[curve.minute] = curve.activity
        return cls(rates, threshold, activity)

    @cached_property
    def worn(self) -> Ints:
        return count(~np.isnan(self.rates))

    @cached_property
    def above(self) -> Flags:
        return self.rates > self.threshold

    @cached_property
    def episodes(self) -> tuple[Ints, Ints]:
        """The day and the length of each unbroken stretch above the threshold. A minute not worn ends one."""
        padded = np.zeros((len(self.rates), self.rates.shape[1] + 2), bool)
        padded[:, 1:-1] = self.above
        starts, ends = np.flatnonzero(padded.ravel()[1:] != padded.ravel()[:-1]).reshape(-1, 2).T
        return starts // padded.shape[1], ends - starts

    def daily_episodes(self, shortest: int = 1) -> Ints:
        day, length = self.episodes
        return np.bincount(day[length >= shortest], minlength=len(self.rates))

    @cached_property
    def daily_mean(self) -> Floats:
        return known_mean(self.rates)

    def daily_mean_between(self, first_hour: int, last_hour: int, *, fewest: int = 30) -> Floats:
        return known_mean(self.rates[:, 60 * first_hour : 60 * last_hour], fewest=fewest)

    def daily_percentile(self, percent: float) -> Floats:
        """The rate that this share of the minutes worn lies at or below."""
        return self._ascending[np.arange(len(self.worn)), (percent / 100 * self.worn).astype(np.int64)]

    @cached_property
    def _ascending(self) -> Floats:
        return np.sort(self.rates)


def count(flags: Flags) -> Ints:
    """The number of true flags in each row."""
    return np.add.reduce(flags.view(np.uint8), axis=-1, dtype=np.int32)


def known_mean(values: Floats, *, fewest: int = 1) -> Floats:
    """The mean of each row without its NaNs, or NaN where fewer than `fewest` values remain."""
    missing = np.isnan(values)
    known = values.shape[-1] - count(missing)
    total = (np.where(missing, 0, values) if missing.any() else values).sum(axis=-1)
    return ratio(total, known * (known >= fewest))
