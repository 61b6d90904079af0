"""What would serve, where a request cannot be answered within its limit, and what would cost less."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .. import limits
from ..privacy.guarantee import guesses_text
from ..text import counted, listed
from .checks import resolved
from .planner import Plan, plan, serves
from .request import Request
from .wording import amount, check_label, check_unit

HIGHEST_OFFERED = 10.0  # a limit above this protects next to nothing


@dataclass(frozen=True)
class Offer:
    kind: str  # fewer, coarser, epsilon or people
    text: str
    plan: Plan  # what taking it leads to


def offers(planned: Plan) -> list[Offer]:
    """Changes to a request that cannot be answered, each of which would be enough by itself."""
    request, limit = planned.request, planned.limit
    if planned.epsilon or not request.count:
        return []
    found = _within_limit([*_fewer(request), *_coarser(planned)], limit)
    if epsilon := plan(request, HIGHEST_OFFERED).epsilon:
        text = f"Raise the limit to ε = {epsilon:g}: {guesses_text(epsilon)} right guesses in 100 on who took part."
        found.append(Offer("epsilon", text, Plan(request, epsilon, epsilon)))
    if people := people_needed(request, limit):
        larger = plan(replace(request, count=people), limit)
        found.append(Offer("people", f"Wait for {counted(people, 'person', 'people')}.", larger))
    return found


def narrower(planned: Plan) -> list[Offer]:
    """Smaller requests that are answered at a smaller ε, the smallest first."""
    found = _within_limit(list(_fewer(planned.request)), planned.limit) if planned.request.count else []
    cheaper = (each for each in found if (each.plan.epsilon or math.inf) < (planned.epsilon or math.inf))
    return sorted(cheaper, key=lambda each: each.plan.epsilon or math.inf)


def people_needed(request: Request, epsilon: float) -> int | None:
    """How many people the request would need, as a round figure."""
    if epsilon < limits.MIN_EPSILON:
        return None
    sizes = [digits * 10**power for power in range(6) for digits in range(10, 100, 2)]
    enough = bisect_left(sizes, True, key=lambda size: serves(replace(request, count=size), size, epsilon))
    return next(iter(sizes[enough:]), None)


def _within_limit(changes: list[tuple[str, str, Request]], limit: float) -> list[Offer]:
    tried = ((kind, text, plan(request, limit)) for kind, text, request in changes)
    return [Offer(kind, f"{text} (ε = {each.epsilon:g}).", each) for kind, text, each in tried if each.epsilon]


def _fewer(request: Request) -> Iterator[tuple[str, str, Request]]:
    columns = request.grouping.columns
    for column in columns:
        yield "fewer", f"Do without the groups by {column.name}", request.by(set(columns) - {column})
    if len(columns) > 1:
        yield "fewer", "Do without any groups", request.by(())
    for statistic in request.statistics:
        if rest := [each for each in request.statistics if each != statistic and statistic not in each.needs]:
            yield "fewer", f"Do without {statistic.label[0].lower()}{statistic.label[1:]}", request.only(rest)


def _coarser(planned: Plan) -> Iterator[tuple[str, str, Request]]:
    missed = sorted((each for each in planned.checks if not each["answered"]), key=lambda each: resolved(each) or 1e9)
    worst = {each["measure"]: each for each in missed}
    reach = {name: float(f"{1.1 * (resolved(each) or 0):.2g}") for name, each in worst.items()}
    if worst and all(reach.values()):
        said = listed(
            f"{amount(reach[name], check_unit(each))} in {check_label(each).lower()}" for name, each in worst.items()
        )
        coarser = replace(planned.request, within={**planned.request.within, **reach})
        yield "coarser", f"Accept that only differences of {said} show", coarser
