"""The estimates that a group of usual adults would get, by the very code that makes real ones. It reads no data."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..signals.measure import Measure
from .estimates import PEOPLE, Estimate
from .estimating import Part, estimates_from
from .groups import compared
from .intervals import NOISE_MARGIN
from .request import Request
from .respondents import Respondents
from .sums import Sum

_ADULTS = 600
# Set on simulated groups, so that a verdict holds in eight trials of ten even with several questions at once.
_MORE_VARIED, _SKEWED_MORE_VARIED = 1.1, 1.3  # a real group may vary this much more than usual adults
_UNLUCKY_SPREAD = 0.6  # over the root of the group's size: its spread comes out high by chance
_UNLUCKY_COUNT = 1.8  # times the noise in its count, over that count: an interval widens where the count falls short


def expected(request: Request, parts: Sequence[Part], people: int, epsilon: float) -> list[Estimate]:
    """The sums are those expected, with no noise drawn, while the intervals allow for all of it."""
    adults = Respondents({each.name: _usual_adults(each, place) for place, each in enumerate(request.measures)})

    def add_up(asked: Sum) -> Floats:
        shares = np.ones(1)
        for column in asked.table.columns:
            shares = np.outer(shares, request.category_shares(column)).ravel()
        return people * np.outer(shares, asked.rows(adults).mean(axis=0))

    return estimates_from(request, parts, epsilon, add_up)


def with_room_for_luck(request: Request, estimates: Sequence[Estimate]) -> list[Estimate]:
    """Intervals that four trials in five stay within."""
    room = {}
    for count in (each for each in estimates if each.measure == PEOPLE):
        people = max(count.value or 0, 1)
        noise = (count.high - people) / NOISE_MARGIN
        room[count.group] = _UNLUCKY_SPREAD / math.sqrt(people) + _UNLUCKY_COUNT * noise / people
    for column in request.grouping.columns:
        room |= {name: max(room.get(group, 0) for group in pair) for name, pair in compared(column).items()}
    varied = {each.name: _SKEWED_MORE_VARIED for each in request.measures if each.skewed}
    return [
        replace(each, high=each.low + 2 * each.within * (varied.get(each.measure, _MORE_VARIED) + room[each.group]))
        for each in estimates
    ]


@lru_cache(maxsize=256)
def _usual_adults(measure: Measure, place: int) -> Floats:
    """Evenly spaced in rank, and unrelated to the request's other measures."""
    from scipy.special import gammaincinv, ndtri

    low, high = measure.range
    mean, deviation = measure.usual or ((low + high) / 2, (high - low) / 6)
    ranks = (np.random.default_rng(place).permutation(_ADULTS) + 0.5) / _ADULTS
    if not measure.skewed:
        return mean + deviation * ndtri(ranks)
    return low + gammaincinv(((mean - low) / deviation) ** 2, ranks) * deviation**2 / (mean - low)
