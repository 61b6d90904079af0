"""The one planner: how ε is split, what to expect, and the least ε that answers a request. It reads no data.

All of it follows from the request, whose size the steward declared. Were it handed the true number of people, the
published ε would give that number away.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from .. import limits
from ..privacy.randomness import Randomness
from .checks import Check, check, resolved
from .estimates import Estimate
from .estimating import Findings, Part, find
from .forecast import expected, with_room_for_luck
from .measuring import Measuring
from .request import Request
from .respondents import Respondents

# Two digits, as one would type them.
_EPSILONS = [float(f"{digits}e{power}") for power in range(-4, 2) for digits in range(10, 100)]
# A group at which sums can be compared: large enough for every figure, and too noisy for bounds to widen.
_REFERENCE_PEOPLE, _REFERENCE_EPSILON = 500, 1.0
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
        """Nothing can be promised, but at the limit a typical group would get every answer. Trials will tell."""
        if self.epsilon or not self.request.count or self.limit < limits.MIN_EPSILON:
            return False
        return all(each["answered"] for each in typical(self.request, self.request.count, self.limit))


def findings(request: Request, people: Respondents, epsilon: float, randomness: Randomness, delta: float) -> Findings:
    """Spends ε, and δ if the request would use any."""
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
    """With room for luck, so that four trials in five do as well."""
    return check(request, with_room_for_luck(request, _expected(request, people, epsilon)))


def typical(request: Request, people: int, epsilon: float) -> list[Check]:
    return check(request, _expected(request, people, epsilon))


@lru_cache(maxsize=512)
def _expected(request: Request, people: int, epsilon: float) -> list[Estimate]:
    return expected(request, parts_of(request), people, epsilon)


@lru_cache(maxsize=256)
def parts_of(request: Request) -> tuple[Part, ...]:
    """Each term in a sum adds to the noise of all. So a tight question can be better off in a sum of its own."""
    sharing = [each for each in request.statistics if each.shares_sum]
    alone = [Part((each,)) for each in request.statistics if not each.shares_sum]
    best = [Part(tuple(sharing)), *alone] if sharing else alone
    may_split = (request.count or request.within) and len(sharing) > 1 and not any(each.needs for each in sharing)
    if len(best) == 1 and not may_split:
        return tuple(best)
    if may_split:
        need = dict(zip(sharing, _demands(request, [Part((each,)) for each in sharing] + alone), strict=False))
        ranked = sorted(sharing, key=lambda each: -need[each])
        splits = [[Part(tuple(ranked[:cut])), Part(tuple(ranked[cut:])), *alone] for cut in range(1, len(ranked))[:3]]
        split = min(splits, key=lambda parts: sum(_demands(request, parts)))
        if sum(_demands(request, split)) < _WORTH_SPLITTING * sum(_demands(request, best)):
            best = split
    demands = _demands(request, best)
    return tuple(Part(part.statistics, demand / sum(demands)) for part, demand in zip(best, demands, strict=True))


def _demands(request: Request, parts: Sequence[Part]) -> list[float]:
    """In proportion to the ε that each part takes for its tightest question."""
    demands = []
    for part in parts:
        own = request.only(part.statistics)
        people = _REFERENCE_PEOPLE * math.prod(len(each.categories) - 1 for each in own.grouping.tables[0].columns)
        asked = {one.label: one.matters for each in part.statistics for one in each.questions({})}
        found = check(own, expected(own, [part], people, _REFERENCE_EPSILON))
        found = [each for each in found if each["label"] in asked]
        demands.append(max(_demand(each, people, request.count, asked[each["label"]]) for each in found) * people)
    return demands


def _demand(found: Check, people: int, declared: int | None, usual: float | None) -> float:
    """The noise that a question has at the reference size, over the noise that it can bear."""
    raw = found["raw"] * math.sqrt(people / (declared or _REFERENCE_PEOPLE))
    noise = math.sqrt(max((resolved(found) or 10 * found["raw"]) ** 2 - found["raw"] ** 2, 1e-12))
    if not (needed := found["needed"]):
        return noise / raw
    if not declared:
        return noise / (raw * needed / (usual or needed))
    # A question that is out of reach gets as much as brings it near the raw data's own precision, and no more.
    return noise / math.sqrt(max((needed / 1.15) ** 2 - raw**2, (0.5 * raw) ** 2))
