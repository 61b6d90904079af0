"""Some people's days as one table, on which every measure is computed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..data.activity import AT_REST, UNKNOWN
from ..data.clock import MINUTES_A_DAY
from ..data.curves import Curve


@dataclass(frozen=True, eq=False)
class Days:
    """A row is a day and a column a minute. Methods named `daily_` give a value a day, NaN where it has none."""

    rates: Floats  # NaN where the device was not worn
    owner: Ints  # each day's person, counted from 0
    people: int
    threshold: float
    activity: Ints  # each minute's state, from `data.activity`

    @classmethod
    def of(cls, people: Sequence[Sequence[Curve]], threshold: float) -> "Days":
        curves = [curve for own in people for curve in own]
        rates = np.array([curve.whole_day() for curve in curves]).reshape(len(curves), MINUTES_A_DAY)
        activity = np.full(rates.shape, UNKNOWN, np.int8)
        for day, curve in zip(activity, curves, strict=True):
            if curve.activity is not None:
                day[curve.minute] = curve.activity
        return cls(rates, np.repeat(np.arange(len(people)), list(map(len, people))), len(people), threshold, activity)

    def person_mean(self, daily: Floats | Ints) -> Floats:
        """Over each person's days that have a value."""
        known = ~np.isnan(daily)
        return ratio(self.person_sum(np.where(known, daily, 0)), self.person_sum(known))

    def person_sum(self, daily: Floats | Ints | Flags) -> Floats:
        return np.bincount(self.owner, daily, self.people).astype(float)

    def person_deviation(self, daily: Floats) -> Floats:
        """The standard deviation over each person's days, which takes two of them."""
        squares = np.nan_to_num(daily - self.person_mean(daily)[self.owner]) ** 2
        return np.sqrt(ratio(self.person_sum(squares), self.person_sum(~np.isnan(daily)) - 1))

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

    def daily_with_activity(self, flags: Flags) -> Floats:
        """A count of minutes, on the days whose activity is mostly known."""
        return np.where(self.activity_known, count(flags), np.nan)

    @property
    def daily_mean_at_rest(self) -> Floats:
        return np.where(self.activity_known, known_mean(np.where(self.activity == AT_REST, self.rates, np.nan)), np.nan)

    @cached_property
    def activity_known(self) -> Flags:
        """For most of the day's minutes worn, and most of its person's. Else a count would mostly be of ignorance."""
        known, worn = count(self.activity != UNKNOWN), count(~np.isnan(self.rates))
        return (2 * known > worn) & (2 * self.person_sum(known) > self.person_sum(worn))[self.owner]

    def daily_percentile(self, percent: float) -> Floats:
        """The rate that this share of the minutes worn lies at or below."""
        ascending, worn = self._sorted
        return ascending[np.arange(len(worn)), (percent / 100 * worn).astype(np.int64)]

    @cached_property
    def _sorted(self) -> tuple[Floats, Ints]:
        return np.sort(self.rates), count(~np.isnan(self.rates))


def count(flags: Flags) -> Ints:
    """In each row."""
    return np.add.reduce(flags.view(np.uint8), axis=-1, dtype=np.int32)


def ratio(above: Floats | Ints, below: Floats | Ints) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.divide(above, below, out=np.full(np.shape(above), np.nan), where=below > 0)


def known_mean(values: Floats, *, fewest: int = 1) -> Floats:
    """Of each row's values that are not NaN, or NaN where there are too few."""
    missing = np.isnan(values)
    known = values.shape[-1] - count(missing)
    total = (np.where(missing, 0, values) if missing.any() else values).sum(axis=-1)
    return ratio(total, known * (known >= fewest))
