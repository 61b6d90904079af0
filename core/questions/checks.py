"""Whether estimates answer a request, and if not, what is in the way. It sees no data, so recipients may be told."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from .estimates import PEOPLE, Estimate
from .groups import EVERYONE, category_groups, compared
from .request import Request
from .statistics.base import Question

FOUND_FOUR_TIMES_IN_FIVE = (1.96 + 0.84) / 1.96  # a difference, over the half-width of its interval


class Check(TypedDict):
    """The verdict on one question, for everyone or by one column. Releases of 0.1.0 have the first five keys."""

    measure: str
    column: str  # empty for everyone
    needed: float | None  # the smallest difference that matters; with none, the precision is stated and no verdict
    within: float | None  # half the 95% interval, for the least precise category; None where there is no figure
    answered: bool
    label: NotRequired[str]
    unit: NotRequired[str]
    detectable: NotRequired[float | None]  # of a comparison: the difference that it finds four times in five
    raw: NotRequired[float]  # what the raw data would resolve; 0 where that is unknown
    sampling: NotRequired[float]  # `within` for the raw data
    obstacle: NotRequired[Literal["noise", "people", "bounds", "outliers", "setting"]]
    guessed: NotRequired[bool]  # of a forecast: nothing is known of how much people vary in this measure


def check(request: Request, estimates: Iterable[Estimate], *, forecast: bool = False) -> list[Check]:
    """A forecast knows the number of people. Real estimates may lose it in noise, and the raw precision with it."""
    found = {(each.measure, each.statistic, each.group): each for each in estimates}
    lost = {(each.measure, each.group) for each in found.values() if each.statistic == "count" and each.vague}
    unknown = {each.name for each in request.measures if not each.usual}

    def verdict(question: Question, column: str, groups: Sequence[str], differences: list[Estimate | None]) -> Check:
        is_counted = forecast or lost.isdisjoint(product((PEOPLE, question.measure), groups))
        own = _check(question, column, among(question, question.statistics, groups), differences, is_counted)
        if forecast and question.grows_with in unknown:
            own["guessed"] = True
        return own

    def among(question: Question, statistics: Sequence[str], groups: Iterable[str]) -> list[Estimate | None]:
        return [found.get((question.measure, statistic, group)) for group in groups for statistic in statistics]

    checks = []
    for question in request.questions:
        own = among(question, question.statistics, [EVERYONE])
        checks.append(verdict(question, "", [EVERYONE], own if question.is_comparison else []))
        for column in request.grouping.columns if question.compares_groups else ():
            differences = among(question, ["difference"], compared(column))
            checks.append(verdict(question, column.name, category_groups(column), differences))
    return checks


def resolved(check: Check) -> float | None:
    """The smallest difference that it resolves."""
    return check.get("detectable", check["within"])


def _check(
    question: Question,
    column: str,
    figures: Sequence[Estimate | None],
    differences: Sequence[Estimate | None],
    is_counted: bool,
) -> Check:
    found = Check(
        measure=question.measure,
        column=column,
        needed=question.matters,
        within=_widest(figures),
        answered=False,
        label=question.label,
        unit=question.unit,
        sampling=max((each.sampling for each in figures if each), default=0),
    )
    stretch = FOUND_FOUR_TIMES_IN_FIVE if differences else 1
    if differences:
        found["detectable"] = (widest := _widest(differences)) and stretch * widest
    deciding = [each for each in differences or figures if each]
    found["raw"] = stretch * max((each.sampling for each in deciding), default=0) if is_counted else 0
    needed, reached = question.matters or math.inf, resolved(found)
    if not deciding:
        found["obstacle"] = "setting"
    elif any(each.piled for each in deciding):
        found["obstacle"] = "bounds"
    elif reached is not None and reached <= needed:
        found["answered"] = True
    elif found["raw"] > needed:
        found["obstacle"] = "people"
    else:
        found["obstacle"] = "outliers" if any(each.outlying for each in deciding) else "noise"
    return found


def _widest(figures: Sequence[Estimate | None]) -> float | None:
    usable = [each.within for each in figures if each and not each.vague]
    return max(usable) if len(usable) == len(figures) else None
