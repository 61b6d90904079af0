"""Measuring people from their curves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..data.curves import EMPTY_CURVE, TACHYCARDIA_BPM, Curve, People
from .measure import figures_read
from .minutes import known_mean
from .registry import MINUTE_MEASURES
from .summarising import summarise_curves


@dataclass(frozen=True, eq=False)
class Measured:
    """Each measure's value for each person, NaN where it is undefined."""

    ids: tuple[str, ...]
    values: Mapping[str, Floats]

    def __getitem__(self, name: str) -> Floats:
        return self.values[name]

    def mean(self, name: str) -> float:
        """The mean over the people who have a value. NaN if nobody has, or if it was not measured."""
        return float(known_mean(self[name])) if name in self.values else np.nan

    def of(self, ids: Sequence[str]) -> "Measured":
        """The values of these people, in this order. Someone who is missing is measured as an empty curve."""
        place = {name: index for index, name in enumerate(self.ids)}
        rows = [place.get(name, -1) for name in ids]
        missing = measure_curves([[EMPTY_CURVE]], TACHYCARDIA_BPM, self.values)
        return Measured(tuple(ids), {name: np.r_[self[name], missing[name]][rows] for name in self.values})


def measure_people(
    people: People, threshold: float = TACHYCARDIA_BPM, names: Iterable[str] = MINUTE_MEASURES
) -> Measured:
    """Measure everyone who has at least one day."""
    wearers = {name: list(days.values()) for name, days in people.items() if days}
    return Measured(tuple(wearers), measure_curves(list(wearers.values()), threshold, names))


def measure_curves(people: Sequence[Sequence[Curve]], threshold: float, names: Iterable[str]) -> dict[str, Floats]:
    measures = [MINUTE_MEASURES[name] for name in names]
    days = summarise_curves([dict(enumerate(own)) for own in people], figures_read(measures), threshold)
    return {measure.name: measure.of(days) for measure in measures}
