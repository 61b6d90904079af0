"""A measure: one number for each person, with its words, its range and the way to compute it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Flags, Floats
from ..data.person_days import PersonDays


@dataclass(frozen=True, kw_only=True)
class Measure:
    name: str
    label: str
    question: str
    definition: str  # for a methods section
    unit: str
    range: tuple[float, float]  # the widest that a human can have
    usual: tuple[float, float] | None = None  # the mean and standard deviation to expect of adults before seeing any
    daily_spread: float | None = None  # of a figure that is loaded by the day: the deviation of a usual adult's days
    skewed: bool = False  # most people lie near the low end of the range, and a few far above
    matters: float | None = None  # the smallest difference that matters
    of: Callable[[PersonDays], Floats]  # a value for each person, from that person's days and facts alone
    figures: tuple[str, ...] = ()  # the daily figures that `of` reads
    may_be_undefined: bool = False  # NaN for some people, so that it needs a count of its own
    needs_activity: bool = False
    needs_clock: bool = False  # it depends on the wearer's time of day
    part_of: str = ""  # the name of a question that takes several measures
    within: float = 0.0  # a synthetic person's figure agrees with the raw one if they differ by no more than this,
    within_share: float = 0.0  # or by this share of the raw one

    @property
    def tolerance(self) -> str:
        amount = f"{self.within:g} {self.unit}"
        if not self.within:
            return f"{self.within_share:.0%}"
        return f"{self.within_share:.0%} or {amount}" if self.within_share else amount

    def agrees(self, raw: Floats, synthetic: Floats) -> Flags:
        return np.abs(synthetic - raw) <= np.maximum(self.within, self.within_share * np.abs(raw))


def averaged(*, name: str, **described: Any) -> Measure:
    """A person's mean of the daily figure of the same name."""
    return Measure(name=name, figures=(name,), of=lambda days: days.mean(days[name]), **described)


def figures_read(measures: Iterable[Measure]) -> list[str]:
    return list(dict.fromkeys(name for measure in measures for name in measure.figures))
