"""A measure's change between two windows of days, which is then a measure like any other."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .. import limits
from ..arrays import Flags, Floats
from ..data.person_days import PersonDays
from ..errors import InputError
from ..signals.measure import Measure
from .columns import Column

Window = tuple[int, int]  # its first and its last day, counted from the event
_WINDOW = r"\s*(-?\d{1,6})\s*\.\.\s*(-?\d{1,6})\s*"


@dataclass(frozen=True)
class Change:
    base: Measure
    before: Window
    after: Window
    event: Column | None  # without one, a person's first valid day is day 0

    @classmethod
    def parse(cls, entry: str, find: Callable[[str], Measure], event: str) -> "Change":
        """`resting_rate:-14..-1:0..13`"""
        found = re.fullmatch(f"([^:]+):{_WINDOW}:{_WINDOW}", entry)
        days = list(map(int, found.groups()[1:])) if found else []
        if not found or not -limits.WINDOW_DAYS <= days[0] <= days[1] < days[2] <= days[3] <= limits.WINDOW_DAYS:
            raise InputError(
                f"'{entry}' is no change. Give a measure and two windows of days, one after the other and within "
                f"{limits.WINDOW_DAYS:,} days, as in resting_rate:-14..-1:0..13."
            )
        if not (base := find(found[1])).figures:
            raise InputError(f"{base.name} has one value a person, so it has no change. Choose a measure of days.")
        if days[0] < 0 and not event:
            raise InputError("Without an event, a person's first valid day is day 0. Name the column of its dates.")
        return cls(base, (days[0], days[1]), (days[2], days[3]), Column(event, is_date=True) if event else None)

    @property
    def text(self) -> str:
        return ":".join([self.base.name, *(f"{first}..{last}" for first, last in (self.before, self.after))])

    @cached_property
    def measure(self) -> Measure:
        base, width = self.base, self.base.range[1] - self.base.range[0]
        before, after = (f"days {first} to {last}" for first, last in (self.before, self.after))
        day_zero = self.event.name if self.event else "a person's first valid day"
        return Measure(
            name=f"{base.name}_change",
            label=f"Change in {base.label[0].lower()}{base.label[1:]}",
            question=f"How did it change from {before} to {after}?",
            definition=f"{base.label} over {after}, less that over {before}, where day 0 is {day_zero}. "
            + base.definition,
            unit=base.unit,
            range=(-width, width),
            usual=base.usual and (0, base.usual[1] / 2),  # a person's own windows differ less than two people do
            matters=base.matters,
            of=self._of,
            figures=base.figures,
            may_be_undefined=True,
            needs_activity=base.needs_activity,
            needs_clock=base.needs_clock,
            within=base.within,
        )

    def fits_anyone(self, days: PersonDays) -> bool:
        """Whether someone has one of these days in each window."""
        before, after = (days.total(inside) > 0 for inside in self._in_windows(days))
        return bool((before & after).any())

    def _of(self, days: PersonDays) -> Floats:
        before, after = (self.base.of(days.where(inside)) for inside in self._in_windows(days))
        return after - before

    def _in_windows(self, days: PersonDays) -> list[Flags]:
        day = days.day - self._day_zero(days)[days.person]
        return [(first <= day) & (day <= last) for first, last in (self.before, self.after)]

    def _day_zero(self, days: PersonDays) -> Floats:
        if self.event:
            return np.array([self.event.day(own) for own in days.about], float)
        first, valid = np.full(days.people, np.inf), ~np.isnan(days[self.base.figures[0]])
        np.minimum.at(first, days.person[valid], days.day[valid])
        return first
