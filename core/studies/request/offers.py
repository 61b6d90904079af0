"""What would serve, where a request cannot be served as it stands or risks too much."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ... import limits
from ...evaluation.request import HEADROOM, StudyRequest, margin, measure_label
from ...privacy.guarantee import guesses_text
from ...questions.groups import Groups
from ...text import counted, listed
from .planning import ReleasePlan, expected, least_epsilon, plan_release

_COARSER = 1.5


@dataclass(frozen=True)
class Offer:
    kind: str  # fewer, coarser, epsilon, people or no_file
    text: str
    plan: ReleasePlan  # what taking it leads to


def offers(plan: ReleasePlan) -> list[Offer]:
    """Each but the last would alone have every question answered. There are none for a plan that serves."""
    if plan.epsilon:
        return []
    request, people, most = plan.request, plan.people, plan.most_epsilon
    changed = [*_fewer(request), *_coarser(plan)]
    tried = (Offer(kind, text, plan_release(each, people, most)) for kind, text, each in changed)
    found = [replace(each, text=f"{each.text} (ε = {each.plan.epsilon:g}).") for each in tried if each.plan.epsilon]
    if epsilon := least_epsilon(request, people, limits.MAX_EPSILON, HEADROOM):
        text = f"Allow ε = {epsilon:g}: anyone could then tell who took part {guesses_text(epsilon)} times in 100."
        found.append(Offer("epsilon", text, ReleasePlan(request, people, epsilon, epsilon)))
    crowds = [math.ceil(people * 1.1**step) for step in range(1, 100) if people * 1.1**step < limits.PEOPLE]
    enough = bisect_left(crowds, True, key=lambda count: bool(least_epsilon(request, count, most, HEADROOM)))
    for count in crowds[enough : enough + 1]:
        found.append(
            Offer("people", f"Wait for {counted(count, 'person', 'people')}.", plan_release(request, count, most))
        )
    if most >= limits.MIN_EPSILON and not request.no_file:
        text = f"Give estimates with no file (ε = {most:g}). They are no more precise, but each shows its own margin."
        found.append(Offer("no_file", text, ReleasePlan(replace(request, no_file=True), people, most, most)))
    return found


def lower_risk(plan: ReleasePlan) -> list[Offer]:
    """Changes that answer what remains at a smaller ε, the smallest first. Attacks must say if that is enough."""
    request, people, most = plan.request, plan.people, plan.most_epsilon
    coarser = replace(
        request, within={each.name: _COARSER * request.needed(each) for each in request.questions.measures}
    )
    changed = [*_fewer(request), ("coarser", f"Accept margins up to {_COARSER:g} times as wide", coarser)]
    tried = [Offer(kind, text, plan_release(each, people, most)) for kind, text, each in changed]
    tried.sort(key=lambda each: each.plan.epsilon or math.inf)
    tried.append(Offer("people", f"Wait for {2 * people:,} people", plan_release(request, 2 * people, most)))
    return [
        replace(each, text=f"{each.text} (cost {epsilon:g}).")
        for each in tried
        if (epsilon := each.plan.epsilon) and epsilon < (plan.epsilon or math.inf)
    ]


def _fewer(request: StudyRequest) -> Iterator[tuple[str, str, StudyRequest]]:
    questions, columns = request.questions, request.questions.groups.columns
    for column in columns:
        rest = Groups(tuple(each for each in columns if each != column))
        yield "fewer", f"Do without the groups by {column.name}", replace(request, groups=rest.text)
    if len(columns) > 1:
        yield "fewer", "Do without any groups", replace(request, groups="")
    if request.pairs:
        yield "fewer", "Do without the correlations", replace(request, pairs="")
    for measure in questions.measures if len(questions.measures) > 1 else ():
        keep, pairs, bounds, _ = questions.only(set(questions.names) - {measure.name}).to_options().values()
        within = {name: wish for name, wish in request.within.items() if name != measure.name}
        rest_of_it = replace(request, keep=keep, pairs=pairs, bounds=bounds, within=within)
        yield "fewer", f"Do without {measure.label.lower()}", rest_of_it


def _coarser(plan: ReleasePlan) -> Iterator[tuple[str, str, StudyRequest]]:
    request, checks = plan.request, expected(plan.request, plan.people, max(plan.most_epsilon, limits.MIN_EPSILON))
    missed = sorted((each for each in checks if not each["answered"]), key=lambda each: each["within"] or math.inf)
    worst = {each["measure"]: each for each in missed}
    reach = {name: float(f"{1.05 * HEADROOM * (each['within'] or 0):.2g}") for name, each in worst.items()}
    if worst and all(reach.values()) and reach.keys() <= set(request.questions.names):
        said = listed(f"{margin(each, reach[name])} in {measure_label(each).lower()}" for name, each in worst.items())
        yield "coarser", f"Accept {said}", replace(request, within={**request.within, **reach})
