"""All that is known of one measure."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats
from .days import Days


@dataclass(frozen=True, kw_only=True)
class Measure:
    name: str
    label: str
    question: str
    definition: str  # for a methods section
    unit: str
    range: tuple[float, float]  # the widest that a human can have
    usual: tuple[float, float] | None = None  # the mean and standard deviation to expect of adults before seeing any
    skewed: bool = False  # most people lie near the low end of the range, and a few far above
    matters: float | None = None  # the smallest difference that matters
    of: Callable[[Days], Floats]  # a value for each person, from that person's days alone
    may_be_undefined: bool = False  # NaN for some people, so that it needs a count of its own
    needs_activity: bool = False
    needs_clock: bool = False  # it depends on the wearer's time of day
    part_of: str = ""  # the name of a question that takes several measures
    within: float = 0.0  # a synthetic person's figure agrees with the raw one if they differ by no more than this,
    within_share: float = 0.0  # or by this share of the raw one

    @property
    def tolerance(self) -> str:
        amount = f"{self.within:g} {self.unit}"
        return f"{self.within_share:.0%} or {amount}" if self.within_share else amount

    def agrees(self, raw: Floats, synthetic: Floats) -> Flags:
        return np.abs(synthetic - raw) <= np.maximum(self.within, self.within_share * np.abs(raw))
