"""From a request to its estimates, by way of noisy sums. Whoever adds them up is handed in: nothing here sees data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from . import intervals
from .bounds import Known, Scale, find_scales
from .estimates import PEOPLE, Estimate
from .groups import EVERYONE, Groups, compared
from .intervals import Interval
from .request import Request
from .respondents import Respondents
from .statistics.base import Statistic
from .statistics.mean import counted
from .sums import COUNT, AddUp, Sum, Terms, Totals

_ROUNDING = 1 - 1e-12  # so that shares of ε never add up to more than all of it


@dataclass(frozen=True)
class Part:
    """Statistics whose terms are in one sum, and their claim on the ε that is left once bounds are found."""

    statistics: tuple[Statistic, ...]
    demand: Callable[[Mapping[str, Scale]], float] = lambda scales: 1.0  # above 0


@dataclass(frozen=True)
class Findings:
    estimates: list[Estimate]
    scales: Mapping[str, Scale]  # noisy too, and never published: they guide new people where no mean was asked for


def find(request: Request, parts: Sequence[Part], epsilon: float, delta: float, add_up: AddUp) -> Findings:
    located = {measure.name: measure for each in request.statistics for measure in each.located}
    known, left = find_scales(list(located.values()), _ROUNDING * epsilon, add_up)
    delta *= _ROUNDING / max(sum(each.would_use_delta for each in request.statistics), 1)
    found: dict[str, list[Estimate]] = {group: [] for group in request.grouping.reported}
    counts: dict[str, list[Totals]] = {group: [] for group in found} | {EVERYONE: [known.count]}
    demands = [part.demand(known.scales) for part in parts]
    for part, demand in zip(parts, demands, strict=True):
        budget = demand / sum(demands) * left
        first = part.statistics[0].prepared(known, budget, delta, add_up)
        part = replace(part, statistics=(first, *part.statistics[1:]))
        own, by_group = _measured(part, request.grouping if first.by_group else Groups(), known, budget, add_up)
        for group, totals in by_group.items():
            counts[group] += filter(None, [first.count(totals)])
            found[group] += (
                replace(each, group=group) for one in part.statistics for each in one.estimates(totals, own)
            )
    order, ordered = {each.measure: place for place, each in reversed(list(enumerate(request.questions)))}, []
    for group, estimates in found.items():
        people = Totals.pooled(counts[group])
        ordered.append(replace(counted(PEOPLE, "People", people.of[COUNT], people), group=group))
        ordered += sorted(estimates, key=lambda each: order.get(each.measure, len(request.questions)))
    return Findings([*ordered, *differences(request, ordered)], known.scales)


def _measured(
    part: Part, grouping: Groups, known: Known, epsilon: float, add_up: AddUp
) -> tuple[Known, dict[str, Totals]]:
    """Each group's totals, and what the terms were drawn up with."""
    # Sensitivity: the mechanism's own. Budget: the part's ε, split evenly over the tables.
    mechanism = part.statistics[0].mechanism(epsilon / len(grouping.tables))
    in_a_cell = Sum(partial(_terms, part, known), mechanism).noise
    known = replace(known, noise=in_a_cell * min(len(table.cells) for table in grouping.tables) ** 0.5)
    sums = [Sum(partial(_terms, part, known), mechanism, table) for table in grouping.tables]
    noisy, by_group = [add_up(each) for each in sums], {}
    for name, group in grouping.reported.items():
        places = ([group.items() <= cell.items() for cell in each.table.cells] for each in sums)
        own = zip(sums, noisy, places, strict=True)
        by_group[name] = Totals.pooled([Totals.over(each, cells[inside]) for each, cells, inside in own if any(inside)])
    return known, by_group


def _terms(part: Part, known: Known, people: Respondents) -> Terms:
    terms = {name: column for each in part.statistics for name, column in each.terms(people, known).items()}
    return terms | {COUNT: np.ones(len(people))} if part.statistics[0].shares_sum else terms


def differences(request: Request, estimates: Sequence[Estimate]) -> Iterator[Estimate]:
    known = {(each.measure, each.statistic, each.group): each for each in estimates if each.group != EVERYONE}
    for column in request.grouping.columns:
        for name, pair in compared(column).items():
            for question in (each for each in request.questions if each.compares_groups):
                first, second = (known.get((question.measure, question.statistics[0], group)) for group in pair)
                if first and second:
                    yield replace(_difference(first, second), group=name, label=f"{question.label}, difference")


def _difference(first: Estimate, second: Estimate) -> Estimate:
    value, low, high = None, first.low - second.high, first.high - second.low
    if first.value is not None and second.value is not None:
        value, low, high = intervals.difference_interval(
            Interval(first.value, first.low, first.high), Interval(second.value, second.low, second.high)
        )
    return replace(
        first,
        statistic="difference",
        value=value,
        low=low,
        high=high,
        sampling=float(np.hypot(first.sampling, second.sampling)),
        vague=first.vague or second.vague,
        piled=first.piled or second.piled,
        outlying=first.outlying or second.outlying,
    )
