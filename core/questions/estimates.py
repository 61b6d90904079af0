"""A figure with its interval, as recipients get it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from .groups import EVERYONE

PEOPLE = "people"  # the measure of a group's own count


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """`low` and `high` are a 95% interval for the population that the people were drawn from."""

    measure: str
    statistic: str
    group: str = EVERYONE
    value: float | None  # None where the number of people behind it is lost in noise
    low: float
    high: float
    label: str
    unit: str = ""
    sampling: float = 0.0  # half the interval that the raw data would give, judged from the noisy sums
    vague: bool = False  # it cannot be told from noise, so its interval spans all that is possible
    clipped: str = ""  # the steward's own bounds, where each person's value was cut to them
    piled: bool = False  # many people lie beyond those
    outlying: bool = False  # some people lie far beyond the bounds that were found, which widens the interval

    @property
    def within(self) -> float:
        return (self.high - self.low) / 2

    def weight(self, people: int) -> float:
        """For a new person's miss of this figure, so that misses count in standard errors whatever the figure."""
        return 2 / (math.sqrt(people) * max(self.within, 1e-12))

    def row(self) -> dict[str, str | float | None]:
        """A row of estimates.csv."""
        row = {name: getattr(self, name) for name in ("measure", "statistic", "group", "value", "low", "high")}
        return row | {"clipped": self.clipped} if self.clipped else row


Figures = dict[tuple[str, str], Estimate]  # of one group, by measure and statistic


def of_group(estimates: Iterable[Estimate], group: str) -> Figures:
    return {(each.measure, each.statistic): each for each in estimates if each.group == group}
