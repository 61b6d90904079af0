"""What a comparison is held to, and a design that starts from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import limits
from ..evaluation.analyses import invented
from ..evaluation.criteria import Criteria
from ..generators.registry import GENERATORS
from ..generators.setting import Setting
from ..privacy.units import Unit
from ..questions.request import Request
from .design import Design
from .recommendation import FEWEST_RUNS

_EPSILONS = (0.1, 0.3, 1, 3, 10)
_STEPS = 6  # from the planner's ε to the largest
USUAL_CRITERIA = Criteria(min_tu=0.8)


@dataclass(frozen=True)
class Needs:
    unit: Unit
    criteria: Criteria = USUAL_CRITERIA


def usual_criteria(design: Design) -> Criteria:
    """The default criteria: none if a setting does not keep tachycardia minutes, else the usual ones."""
    return Criteria() if any("minutes" in invented(each) for each in design.settings) else USUAL_CRITERIA


def design_for_request(request: Request, criteria: Criteria, least_epsilon: float | None) -> Design | None:
    """Try `patients` from the planner's `least_epsilon` upwards. None if that is out of reach."""
    if least_epsilon is None or least_epsilon > (most := max(_EPSILONS[-1], criteria.max_epsilon or 0)):
        return None
    steps = (float(f"{each:.2g}") for each in np.geomspace(least_epsilon, most, _STEPS)[1:])
    epsilons = (
        each for each in _with_limit([least_epsilon, *steps], criteria.with_limit(Unit.PERSON)) if each >= least_epsilon
    )
    return Design.of([Setting.answering(request, 1)], epsilons, 2 * FEWEST_RUNS)


def design_for_unit(unit: Unit, criteria: Criteria) -> Design:
    """For a minute or a reading: the generators that could be released."""
    own = (each for each in GENERATORS.values() if unit in each.units and not (each.release_refusal or each.reference))
    return Design.of([Setting.of(each, 1, unit=unit) for each in own], _with_limit(_EPSILONS, criteria), FEWEST_RUNS)


def _with_limit(epsilons: Sequence[float], criteria: Criteria) -> list[float]:
    """Add the limit as an ε. Larger ones stay, since only they can show that the limit is the obstacle."""
    wanted = [*epsilons, criteria.max_epsilon] if criteria.max_epsilon else epsilons
    return [min(max(each, limits.MIN_EPSILON), limits.MAX_EPSILON) for each in wanted]
