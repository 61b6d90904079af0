"""From the noisy sums to figures with intervals. Post-processing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..measures.measure import Measure
from ..privacy.randomness import Randomness
from ..privacy.sums import NoisySum
from . import intervals
from .intervals import Interval, Sums
from .moments import Respondents, all_terms, noisy_moments, terms_of
from .questions import Questions, pair_name

PEOPLE = "people"  # the measure of a group's own count
Statistic = Literal["mean", "sd", "correlation", "count", "difference"]


@dataclass(frozen=True)
class Estimate:
    """One row of estimates.csv. `low` and `high` are a 95% interval for the population's clipped measure."""

    measure: str
    statistic: Statistic
    group: str
    value: float
    low: float
    high: float

    @property
    def within(self) -> float:
        return (self.high - self.low) / 2


def answer(questions: Questions, people: Respondents, epsilon: float, randomness: Randomness) -> list[Estimate]:
    """Spends ε."""
    return estimates_from(questions, noisy_moments(questions, people, epsilon, randomness))


def estimates_from(questions: Questions, cells: Sequence[NoisySum]) -> list[Estimate]:
    found = [
        estimate
        for group, places in questions.groups.reported.items()
        for estimate in _of_group(questions, group, [cells[place] for place in places])
    ]
    means = {(each.measure, each.group): each for each in found if each.statistic == "mean"}
    for first, second in questions.groups.compared:
        for measure in questions.measures:
            found.append(_difference(measure, means[measure.name, first], means[measure.name, second]))
    return found


def is_noise(estimate: Estimate, questions: Questions) -> bool:
    """Whether a figure cannot be told from noise, so that its interval is its bounds."""
    if estimate.statistic == "count":
        return estimate.low == 0
    widest = 2.0
    if estimate.statistic != "correlation":
        low, high = questions.measures[questions.names.index(estimate.measure)].bounds
        widest = (high - low) * {"mean": 1, "sd": 0.5, "difference": 2}[estimate.statistic]
    return math.isclose(2 * estimate.within, widest)


def _of_group(questions: Questions, group: str, cells: Sequence[NoisySum]) -> Iterator[Estimate]:
    total = dict(zip(all_terms(questions), np.sum([cell.total for cell in cells], axis=0).tolist(), strict=True))
    noise = math.hypot(*(cell.deviation for cell in cells))
    yield Estimate(PEOPLE, "count", group, *intervals.count_interval(total[terms_of()[0]], noise))
    for measure in questions.measures:
        count, values, squares = (total[term] for term in terms_of(measure))
        sums, (low, high) = Sums(count, values, squares, noise), measure.bounds
        half = (high - low) / 2
        mean = Interval(*(low + (end + 1) * half for end in intervals.mean_interval(sums)))
        spread = Interval(*(end * half for end in intervals.deviation_interval(sums, _usual_deviation(measure))))
        yield from (Estimate(measure.name, "mean", group, *mean), Estimate(measure.name, "sd", group, *spread))
        if measure.may_be_undefined:
            yield Estimate(measure.name, "count", group, *intervals.count_interval(count, noise))
    for pair in questions.pairs:
        count, x, xx, y, yy, products = (total[term] for term in terms_of(*pair))
        usual = _usual_deviation(pair[0]), _usual_deviation(pair[1])
        found = intervals.correlation_interval(Sums(count, x, xx, noise), Sums(count, y, yy, noise), products, usual)
        yield Estimate(pair_name(pair), "correlation", group, *found)


def _difference(measure: Measure, first: Estimate, second: Estimate) -> Estimate:
    found = intervals.difference_interval(*(Interval(each.value, each.low, each.high) for each in (first, second)))
    width = measure.bounds[1] - measure.bounds[0]
    if any(math.isclose(2 * each.within, width) for each in (first, second)):
        found = Interval(found.value, -width, width)
    return Estimate(measure.name, "difference", f"{first.group} - {second.group}", *found)


def _usual_deviation(measure: Measure) -> float:
    return 2 * measure.usual[1] / (measure.bounds[1] - measure.bounds[0])
