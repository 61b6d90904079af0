"""A design that starts from what is needed, and leaves out what is known beforehand not to meet it."""

from .. import limits
from ..evaluation.criteria import Criteria
from ..evaluation.request import StudyRequest
from ..generators.registry import GENERATORS
from ..generators.setting import Setting
from ..privacy.units import Unit
from .design import Design
from .recommendation import FEWEST_RUNS

_EPSILONS = (0.1, 0.3, 1, 3, 10)
_ABOVE_THE_LEAST = (1, 1.25, 1.6, 2)  # the planner expects usual adults, so real ones may need more


def design_for_request(request: StudyRequest, criteria: Criteria, least_epsilon: float | None) -> Design | None:
    """`least_epsilon` is the planner's, below which some question is not expected to be answered."""
    if least_epsilon is None or least_epsilon > (most := _most(criteria)):
        return None
    epsilons = (min(float(f"{least_epsilon * factor:.2g}"), most) for factor in _ABOVE_THE_LEAST)
    return Design.of([request.setting(1)], epsilons, 2 * FEWEST_RUNS)


def design_for_unit(unit: Unit, criteria: Criteria) -> Design:
    """For a minute or a reading: the generators that could be released."""
    own = (each for each in GENERATORS.values() if unit in each.units and not (each.release_refusal or each.reference))
    most = _most(criteria)
    return Design.of([Setting.of(each, 1, unit=unit) for each in own], (min(e, most) for e in _EPSILONS), FEWEST_RUNS)


def _most(criteria: Criteria) -> float:
    return min(max(criteria.max_epsilon or limits.MAX_PLANNED_EPSILON, limits.MIN_EPSILON), limits.MAX_EPSILON)
