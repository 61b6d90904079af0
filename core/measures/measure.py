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
    unit: str
    bounds: tuple[float, float]  # public: a person's value is clipped to them before any noise is added
    usual: tuple[float, float]  # the mean and standard deviation to expect of adults before seeing any
    of: Callable[[Days], Floats]  # a value for each person, from that person's days alone
    may_be_undefined: bool = False  # NaN for some people, so that it needs a count of its own
    needs_activity: bool = False
    part_of: str = ""  # the name of a question that takes several measures
    within: float  # two figures agree if they differ by no more than this,
    within_share: float = 0.0  # or by this share of the raw one

    @property
    def tolerance(self) -> str:
        return f"{self.within_share:.0%} or " * bool(self.within_share) + f"{self.within:g} {self.unit}"

    def agrees(self, raw: Floats, synthetic: Floats) -> Flags:
        return np.abs(synthetic - raw) <= np.maximum(self.within, self.within_share * np.abs(raw))
