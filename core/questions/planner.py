"""How precise the answers will be, and what it takes to make them more so. It reads no data.

It runs the intervals' own code on a pretend group of usual adults, who are split evenly over the declared categories.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .. import limits
from ..arrays import Floats
from ..data.numbers import number
from ..errors import InputError
from ..measures.measure import Measure
from ..measures.registry import MEASURES, find_measure
from ..privacy.sums import cube_deviation
from .columns import Column
from .intervals import Sums, mean_interval, student_margin
from .moments import all_terms, scaled
from .questions import Questions

_FOUND_FOUR_TIMES_IN_FIVE = (1.96 + 0.84) / 1.96  # a difference, over the half-width of its interval
_SAYS_NOTHING_FROM = 1.5  # of the usual deviation between people: a guess from a textbook would do as well
_CLIPPING_MATTERS_FROM = 0.5  # of the half-width


@dataclass(frozen=True)
class Precision:
    """Of a measure's mean: for everyone, or for each category of one column."""

    measure: Measure
    column: Column | None
    people: float
    within: float  # half the expected width of the 95% interval
    sampling_alone: float  # the same for the raw data

    @property
    def says_nothing(self) -> bool:
        low, high = self.measure.bounds
        return self.within >= min(_SAYS_NOTHING_FROM * self.measure.usual[1], 0.45 * (high - low))

    @property
    def detectable(self) -> float:
        """The difference between two categories that would be found four times in five."""
        return _FOUND_FOUR_TIMES_IN_FIVE * math.sqrt(2) * self.within

    @property
    def clipping(self) -> float | None:
        """How far the bounds are expected to move the mean, where that matters beside the interval."""
        adults = _usual_adults(self.measure)
        moved = abs(float(np.mean(np.clip(adults, *self.measure.bounds) - adults)))
        return moved if moved > _CLIPPING_MATTERS_FROM * self.within else None


@dataclass(frozen=True, kw_only=True)
class Remedies:
    """Each of these alone would meet the wishes. None stands for: no amount of it would."""

    epsilon: float | None
    people: int | None
    fewer_questions: int | None


def forecast(questions: Questions, people: int, epsilon: float) -> list[Precision]:
    if not 1 <= people <= limits.PLANNED_PEOPLE:
        raise InputError(f"A plan cannot be for {people:,} people. Give a number from 1 to {limits.PLANNED_PEOPLE:,}.")
    noise, cells = cube_deviation(len(all_terms(questions)), epsilon), len(questions.groups.cells)
    shapes: list[tuple[Column | None, float, float]] = [(None, people, cells)]
    for column in questions.groups.columns:
        shapes.append((column, people / (len(column.categories) - 1), cells / len(column.categories)))
    return [
        Precision(measure, column, size, _within(measure, size, noise * math.sqrt(summed)), _sampling(measure, size))
        for measure in questions.measures
        for column, size, summed in shapes
    ]


def parse_wishes(texts: Iterable[str]) -> dict[str, float]:
    """From text such as `resting_rate=3`."""
    entries = (entry.partition("=") for text in texts for entry in text.split(","))
    return {find_measure(name.strip()).name: number(within) for name, _, within in entries}


def meets(questions: Questions, people: int, epsilon: float, wishes: Mapping[str, float]) -> bool:
    """A wish is a half-width, by measure, and holds for every declared category too."""
    return all(each.within <= wishes.get(each.measure.name, math.inf) for each in forecast(questions, people, epsilon))


def least_epsilon(questions: Questions, people: int, wishes: Mapping[str, float]) -> float | None:
    """Rounded up to two digits. None where sampling alone is too coarse, so that no ε would do."""
    if unknown := [name for name in wishes if name not in questions.names]:
        raise InputError(f"A precision was asked for {unknown[0]}, which is not among the measures to keep. Add it.")
    if not all(0 < wish < math.inf for wish in wishes.values()):
        raise InputError("A precision must be a number above 0, such as 2 for ±2 bpm.")
    return _least(lambda epsilon: meets(questions, people, epsilon, wishes), limits.MIN_EPSILON, limits.MAX_EPSILON)


def remedies(questions: Questions, people: int, epsilon: float, wishes: Mapping[str, float]) -> Remedies:
    more = _least(lambda count: meets(questions, math.ceil(count), epsilon, wishes), 1, limits.PLANNED_PEOPLE)
    spare = [name for name in reversed(questions.names) if name not in wishes]
    spare.sort(key=lambda name: len(all_terms(questions.only(set(questions.names) - {name}))))  # the dearest first
    fewer = (
        count
        for count in range(1, len(spare) + 1)
        if meets(questions.only({*wishes, *spare[count:]}), people, epsilon, wishes)
    )
    return Remedies(
        epsilon=least_epsilon(questions, people, wishes),
        people=None if more is None else math.ceil(more),
        fewer_questions=next(fewer, None),
    )


def _least(suffices: Callable[[float], bool], low: float, high: float) -> float | None:
    if not suffices(high):
        return None
    while high > 1.001 * low:
        middle = math.sqrt(low * high)
        low, high = (low, middle) if suffices(middle) else (middle, high)
    digits = 1 - math.floor(math.log10(high))
    return round(math.ceil(high * 10.0**digits - 1e-9) / 10.0**digits, digits)


def _within(measure: Measure, people: float, noise: float) -> float:
    mean, variance = _usual_moments(measure)
    square = mean**2 + variance * (people - 1) / people - (1 + mean**2) * (noise / people) ** 2
    found = mean_interval(Sums(people, people * mean, people * (2 * square - 1), noise))
    return (found.high - found.low) * (measure.bounds[1] - measure.bounds[0]) / 4


def _sampling(measure: Measure, people: float) -> float:
    half = (measure.bounds[1] - measure.bounds[0]) / 2
    return half * min(student_margin(max(people, 2)) * math.sqrt(_usual_moments(measure)[1] / people), 1)


@lru_cache(maxsize=256)
def _usual_moments(measure: Measure) -> tuple[float, float]:
    values = np.clip(scaled(measure, _usual_adults(measure)), -1, 1)
    return float(values.mean()), float(values.var())


@lru_cache(maxsize=256)
def _usual_adults(measure: Measure) -> Floats:
    """Evenly spaced. A measure that cannot be negative is skewed, the more so the nearer it lies to 0."""
    from scipy.special import gammaincinv, ndtri

    (mean, deviation), ranks = measure.usual, (np.arange(1000) + 0.5) / 1000
    if MEASURES[measure.name].bounds[0] < 0:
        return mean + deviation * ndtri(ranks)
    return gammaincinv((mean / deviation) ** 2, ranks) * deviation**2 / mean
