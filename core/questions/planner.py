"""The one planner: how ε is split, what to expect, and the least ε that answers a request. It reads no data.

All of it follows from the request, whose size the steward declared. Were it handed the true number of people, the
published ε would give that number away.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from .. import limits
from ..privacy.randomness import Randomness
from .bounds import Scale
from .checks import Check, check, resolved
from .estimates import Estimate
from .estimating import Findings, Part, find
from .forecast import against_usual, expected, with_room_for_luck
from .measuring import Measuring
from .request import Request
from .respondents import Respondents
from .statistics.base import Question, Statistic

# Two digits, as one would type them.
_EPSILONS = [float(f"{digits}e{power}") for power in range(-4, 2) for digits in range(10, 100)]
# A group at which sums can be compared: large enough for every figure, and too noisy for bounds to widen.
_REFERENCE_PEOPLE, _REFERENCE_EPSILON = 500, 1.0
_LESS_VARIED = 0.9  # a real group may as well vary less than usual adults as more
_LESS_THAN_GUESSED = 0.2  # a measure of the steward's own may use little of the range that was declared for it
_WORTH_SPLITTING = 0.9  # of the ε that one sum for all would take


@dataclass(frozen=True)
class Plan:
    request: Request
    limit: float  # the most that it could choose
    epsilon: float | None  # None where nothing up to the limit answers every question

    @property
    def checks(self) -> list[Check]:
        """What is promised at its ε or, where there is none, at the limit. Nothing, without a declared size."""
        count = self.request.count
        return promised(self.request, count, max(self.epsilon or self.limit, limits.MIN_EPSILON)) if count else []

    @property
    def is_worth_trying(self) -> bool:
        """Nothing can be promised, but no question is out of reach at the limit. Trials will tell."""
        if self.epsilon or not self.request.count or self.limit < limits.MIN_EPSILON:
            return False
        return not out_of_reach(self.request, self.request.count, self.limit)

    @property
    def to_propose(self) -> "Plan":
        """This plan, at the limit if that is worth trying."""
        return replace(self, epsilon=self.limit) if self.is_worth_trying else self


def findings(request: Request, people: Respondents, epsilon: float, randomness: Randomness, delta: float) -> Findings:
    """Measure the people with noise. It spends ε, and δ if the request would use any."""
    return find(request, parts_of(request), epsilon, delta, Measuring(people, epsilon, randomness, delta))


def answer(
    request: Request, people: Respondents, epsilon: float, randomness: Randomness, delta: float = 0.0
) -> list[Estimate]:
    return findings(request, people, epsilon, randomness, delta).estimates


def plan(request: Request, limit: float = limits.PERSON_EPSILON) -> Plan:
    """The least ε at which every question is promised. With no declared size, that is taken to be the limit."""
    if limit < limits.MIN_EPSILON:
        return Plan(request, limit, None)
    if not (people := request.count) or all(each.matters is None for each in request.questions):
        return Plan(request, limit, limit)
    allowed = [*(each for each in _EPSILONS if each < limit), limit]
    least = bisect_left(allowed, True, key=lambda epsilon: serves(request, people, epsilon))
    return Plan(request, limit, next(iter(allowed[least:]), None))


def serves(request: Request, people: int, epsilon: float) -> bool:
    return all(each["answered"] for each in promised(request, people, epsilon))


def promised(request: Request, people: int, epsilon: float) -> list[Check]:
    """The forecast verdicts, with room for luck so that four trials in five do as well."""
    return check(request, with_room_for_luck(request, _expected(request, people, epsilon)), forecast=True)


def typical(request: Request, people: int, epsilon: float) -> list[Check]:
    return check(request, _expected(request, people, epsilon), forecast=True)


def out_of_reach(request: Request, people: int, epsilon: float) -> list[Check]:
    """The questions that even a group that varies a little less than usual adults would leave unanswered."""

    def at_best(found: Check) -> float:
        return (_LESS_THAN_GUESSED if found.get("guessed") else _LESS_VARIED) * (resolved(found) or math.inf)

    missed = (each for each in typical(request, people, epsilon) if not each["answered"])
    return [each for each in missed if at_best(each) >= (each["needed"] or 0)]


@lru_cache(maxsize=512)
def _expected(request: Request, people: int, epsilon: float) -> list[Estimate]:
    return expected(request, parts_of(request), people, epsilon)


@lru_cache(maxsize=256)
def parts_of(request: Request) -> tuple[Part, ...]:
    """Split the statistics into sums. Each term adds noise to all, so a tight question may get a sum of its own."""
    sharing = [each for each in request.statistics if each.shares_sum]
    alone = [(each,) for each in request.statistics if not each.shares_sum]
    together = [tuple(sharing)] if sharing else []
    may_split = (request.count or request.within) and len(sharing) > 1 and not any(each.needs for each in sharing)
    if len(together + alone) == 1 and not may_split:
        return (Part((together + alone)[0]),)
    best, others = ([_part(request, each) for each in some] for some in (together, alone))
    if may_split:
        ranked = tuple(sorted(sharing, key=lambda each: -_part(request, (each,)).demand({})))
        splits = [[_part(request, ranked[:cut]), _part(request, ranked[cut:])] for cut in range(1, len(ranked))[:3]]
        if _usual_demand(split := min(splits, key=_usual_demand)) < _WORTH_SPLITTING * _usual_demand(best):
            best = split
    return *best, *others


def _usual_demand(parts: Sequence[Part]) -> float:
    return sum(part.demand({}) for part in parts)


def _part(request: Request, statistics: tuple[Statistic, ...]) -> Part:
    """Its demand is in proportion to the ε that its tightest question takes, given the spreads that are found."""
    own = request.only(statistics)
    people = _REFERENCE_PEOPLE * math.prod(len(each.categories) - 1 for each in own.grouping.tables[0].columns)
    asked = {one.label: one for each in statistics for one in each.questions({})}
    found = check(own, expected(own, [Part(statistics)], people, _REFERENCE_EPSILON), forecast=True)
    demands = [
        partial(_demand, each, asked[each["label"]], people, request.count) for each in found if each["label"] in asked
    ]
    return Part(statistics, lambda scales: statistics[0].caution * people * max(each(scales) for each in demands))


def _demand(found: Check, question: Question, people: int, declared: int | None, scales: Mapping[str, Scale]) -> float:
    """The noise that a question has at the reference size, over the noise that it can bear."""
    raw = found["raw"] * math.sqrt(people / (declared or _REFERENCE_PEOPLE))
    noise = math.sqrt(max((resolved(found) or 10 * found["raw"]) ** 2 - found["raw"] ** 2, 1e-12))
    if not (needed := found["needed"]):
        return noise / raw
    if not declared:
        return noise / (raw * needed / (question.matters or needed))
    wider, narrower = (
        against_usual(scales[name]) if name in scales else 1 for name in (question.grows_with, question.shrinks_with)
    )
    if question.keeps_usual_bounds:
        noise /= min(wider, 1)
    # A question that is out of reach gets as much as brings it near the raw data's own precision, and no more.
    return noise / math.sqrt(max((needed * narrower / wider / 1.15) ** 2 - raw**2, (0.5 * raw) ** 2))
