"""The least ε that is expected to answer a request."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

from ... import limits
from ...evaluation.criteria import Criteria
from ...evaluation.request import HEADROOM, Check, StudyRequest
from ...generators.setting import Setting
from ...measures.measure import Measure
from ...privacy.sums import cube_deviation
from ...privacy.units import Unit
from ...questions import planner
from ...questions.intervals import NOISE_MARGIN, Sums, correlation_interval
from ...questions.moments import all_terms
from ...questions.questions import Questions
from ..ledger.contents import Terms

# Two digits, as one would type them.
_EPSILONS = [float(f"{digits}e{power}") for power in range(-3, 2) for digits in range(10, 100)]


@dataclass(frozen=True)
class ReleasePlan:
    request: StudyRequest
    people: int
    most_epsilon: float  # that it could choose
    epsilon: float | None  # None where nothing up to that can serve

    @property
    def setting(self) -> Setting | None:
        return self.request.setting(self.epsilon) if self.epsilon else None

    @property
    def checks(self) -> list[Check]:
        """What to expect: at its ε or, where there is none, at the most."""
        return expected(self.request, self.people, self.epsilon or max(self.most_epsilon, limits.MIN_EPSILON))

    @property
    def suggested_budget(self) -> float | None:
        """A correction is a second release, which costs as much as the first."""
        return 2 * self.epsilon if self.epsilon else None


def plan_release(request: StudyRequest, people: int, most_epsilon: float = limits.MAX_PLANNED_EPSILON) -> ReleasePlan:
    """With headroom where that is within reach, and else with none."""
    found = (least_epsilon(request, people, most_epsilon, headroom) for headroom in (HEADROOM, 1.1, 1))
    return ReleasePlan(request, people, most_epsilon, next(filter(None, found), None))


def most_epsilon(terms: Terms, left: float = math.inf) -> float:
    """What a plan may choose, given the budget that is left."""
    return min(left, terms.criteria.max_epsilon or limits.MAX_PLANNED_EPSILON)


def least_epsilon(request: StudyRequest, people: int, most: float, headroom: float) -> float | None:
    def serves(epsilon: float) -> bool:
        counted = _counted_low(request.questions, people, epsilon) if headroom == HEADROOM else people
        checks = expected(request, counted, epsilon)
        return all(headroom * (each["within"] or math.inf) <= each["needed"] for each in checks)

    allowed = [each for each in _EPSILONS if each <= most]
    return next(iter(allowed[bisect_left(allowed, True, key=serves) :]), None)


def _counted_low(questions: Questions, people: int, epsilon: float) -> int:
    """An interval is wider where its group's noisy count falls short. As many people as an unlucky count suggests."""
    noise, cells = cube_deviation(len(all_terms(questions)), epsilon), len(questions.groups.cells)
    sizes = [len(column.categories) for column in questions.groups.columns]
    in_all = max(((size - 1) * math.sqrt(cells / size) for size in sizes), default=1.0)
    return max(round(people - NOISE_MARGIN * noise * in_all), 1)


def expected(request: StudyRequest, people: int, epsilon: float) -> list[Check]:
    """For usual adults, split evenly over the categories."""
    questions, forecast = request.questions, planner.forecast(request.questions, people, epsilon)
    return [
        *(request.checked(each.measure, each.column, None if each.says_nothing else each.within) for each in forecast),
        *(
            request.checked_pair(pair, _correlation_within(questions, pair, people, epsilon))
            for pair in questions.pairs
        ),
    ]


def _correlation_within(questions: Questions, pair: tuple[Measure, Measure], people: int, epsilon: float) -> float:
    """Of two unrelated measures, where the interval is widest."""
    noise = cube_deviation(len(all_terms(questions)), epsilon) * math.sqrt(len(questions.groups.cells))
    means = [(2 * each.usual[0] - sum(each.bounds)) / (each.bounds[1] - each.bounds[0]) for each in pair]
    first, second = (2 * each.usual[1] / (each.bounds[1] - each.bounds[0]) for each in pair)
    x, y = (
        Sums(people, people * mean, people * (2 * (mean**2 + spread**2) - 1), noise)
        for mean, spread in zip(means, (first, second), strict=True)
    )
    found = correlation_interval(x, y, people * math.prod(means), (first, second))
    return (found.high - found.low) / 2


def with_request(terms: Terms, request: StudyRequest) -> Terms:
    """The request sets what is demanded of usefulness. Limits on the risk stay, or are the usual ones."""
    attack = Criteria.usual(Unit.PERSON).max_attack if terms.criteria.max_attack is None else terms.criteria.max_attack
    criteria = Criteria(min_answered=1.0, max_attack=attack, max_epsilon=terms.criteria.max_epsilon)
    return replace(terms, request=request, criteria=criteria)
