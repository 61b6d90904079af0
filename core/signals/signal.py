"""A signal: one kind of thing that devices record, with its unit, its range and its measures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..arrays import Floats, Ints
from ..data.person_days import PersonDays
from .measure import Measure
from .minutes import Minutes


@dataclass(frozen=True, kw_only=True)
class Signal:
    label: str
    unit: str
    range: tuple[float, float]  # of one value. What lies outside is no measurement
    valid_day: str  # when a day counts, for a methods section
    measures: tuple[Measure, ...]


@dataclass(frozen=True, kw_only=True)
class MinuteSignal(Signal):
    """A signal that is stored with the heart-rate readings, minute by minute."""

    figures: Mapping[str, Callable[[Minutes], Floats | Ints]]  # each gives a value a day, from that day alone


@dataclass(frozen=True, kw_only=True)
class DailySignal(Signal):
    """A signal that a device reports once a day. It has one measure."""

    columns: tuple[str, ...]  # well-known names, the best first, in lower case and with letters and digits alone
    whole: bool  # it is a count, so 7,500 is no decimal
    units: Mapping[str, float]  # by a word in a column's name: what a value is multiplied by


@dataclass(frozen=True, kw_only=True)
class SampledSignal(Signal):
    """A signal that a device reads at a steady pace. Only its daily figures are stored."""

    words: tuple[str, ...]  # a column's name has one of them
    units: Mapping[str, float]  # as for a daily signal. Where a name has none, each person's own values tell
    beyond: Mapping[str, float]  # words that a device writes at the ends of its scale
    valid_share: float  # of the readings that the device's pace gives in a day
    longest_step: int  # seconds. A slower pace is no continuous record
    # Each is given the readings grouped by day (a table whose "people" are the days) and their values.
    figures: Mapping[str, Callable[[PersonDays, Floats], Floats]]
