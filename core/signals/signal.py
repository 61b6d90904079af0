"""All that is known of one kind of thing that devices record."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..arrays import Floats, Ints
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
    """It is stored with the heart-rate readings, minute by minute."""

    figures: Mapping[str, Callable[[Minutes], Floats | Ints]]  # each gives a value a day, from that day alone
