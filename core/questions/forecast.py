"""The estimates that a group of usual adults would get, by the very code that makes real ones. It reads no data."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..privacy.guarantee import DEFAULT_DELTA
from ..signals.measure import Measure
from .bounds import Scale
from .estimates import PEOPLE, Estimate
from .estimating import Part, differences, find
from .intervals import NOISE_MARGIN
from .request import Request
from .respondents import Respondents
from .sums import Sum

_ADULTS = 600
_DEVIATIONS_IN_A_RANGE = 10  # where nothing else is known. Many, since a slope is harder to tell on a narrow predictor
# Set on simulated groups, so that a verdict holds in eight trials of ten even with several questions at once.
_MORE_VARIED, _SKEWED_MORE_VARIED = 1.1, 1.3  # a real group may vary this much more than usual adults
_UNLUCKY_SPREAD = 0.6  # over the root of the group's size: its spread comes out high by chance
_UNLUCKY_COUNT = 1.8  # times the noise in its count, over that count: an interval widens where the count falls short


def expected(request: Request, parts: Sequence[Part], people: int, epsilon: float) -> list[Estimate]:
    """The estimates from the sums that usual adults would give. No noise is drawn, but the intervals allow for it."""
    adults = Respondents(
        {each.name: _usual_adults(each, place) for place, each in enumerate(request.measures)},
        {
            each.name: np.searchsorted(np.cumsum(request.category_shares(each)), _ranks(len(request.measures) + place))
            for place, each in enumerate(request.columns)
        },
    )

    def add_up(asked: Sum) -> Floats:
        shares = np.ones(1)
        for column in asked.table.columns:
            shares = np.outer(shares, request.category_shares(column)).ravel()
        return people * np.outer(shares, asked.rows(adults).mean(axis=0))

    return find(request, parts, epsilon, DEFAULT_DELTA, add_up).estimates


def with_room_for_luck(request: Request, estimates: Sequence[Estimate]) -> list[Estimate]:
    """Intervals that four trials in five stay within."""
    counts = {each.group: each for each in estimates if each.measure == PEOPLE}
    skewed, widened = {each.name for each in request.measures if each.skewed}, []
    owners = {
        (one.measure, name): each
        for each in request.statistics
        for one in each.questions({})
        for name in one.statistics
    }
    for each in (each for each in estimates if (each.measure, each.statistic) in owners):
        people = max(counts[each.group].value or 0, 1)
        noise = (counts[each.group].high - people) / NOISE_MARGIN
        room = _SKEWED_MORE_VARIED if each.measure.partition("~")[0] in skewed else _MORE_VARIED
        room += _UNLUCKY_SPREAD / math.sqrt(people) + _UNLUCKY_COUNT * noise / people
        more, value = owners[each.measure, each.statistic].unforeseen(each, people), each.value or 0
        down, up = (room * math.hypot(reach, more) for reach in (value - each.low, each.high - value))
        widened.append(each if each.vague else replace(each, low=value - down, high=value + up))
    return [*widened, *differences(request, widened)]


def against_usual(scale: Scale) -> float:
    """The spread that was found, over the one that a forecast takes."""
    low, high = scale.measure.range
    usual = Scale.expected(scale.measure).deviation if scale.measure.usual else (high - low) / _DEVIATIONS_IN_A_RANGE
    return min(max(scale.deviation / usual, 0.1), 10)


def _ranks(place: int) -> Floats:
    """Evenly spaced, and unrelated to those of any other place."""
    return (np.random.default_rng(place).permutation(_ADULTS) + 0.5) / _ADULTS


@lru_cache(maxsize=256)
def _usual_adults(measure: Measure, place: int) -> Floats:
    from scipy.special import gammaincinv, ndtri

    low, high = measure.range
    mean, deviation = measure.usual or ((low + high) / 2, (high - low) / _DEVIATIONS_IN_A_RANGE)
    ranks = _ranks(place)
    if not measure.skewed:
        return mean + deviation * ndtri(ranks)
    return low + gammaincinv(((mean - low) / deviation) ** 2, ranks) * deviation**2 / (mean - low)
