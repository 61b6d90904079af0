"""results.html: each answer as a plot and in words. It is one file, which asks nothing of any host."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...questions.checks import FOUND_FOUR_TIMES_IN_FIVE, Check
from ...questions.estimates import PEOPLE, Estimate
from ...questions.groups import EVERYONE, category_groups, compared
from ...questions.statistics.base import Question
from ...questions.variables import POINTS
from ...questions.wording import (
    amount,
    answered_sentence,
    estimate_text,
    group_label,
    precision,
    question_label,
    shortfall,
)
from .documents import Results, filled_in
from .methods import citation, definition, deployment, methods_paragraph, not_to_conclude, odds

_IN_THE_FIRST_TABLE = ("count", "mean", "sd", "share", "q25", "median", "q75")
_QUARTILES = {"q25": "Lower quartile", "median": "Median", "q75": "Upper quartile"}


@dataclass(frozen=True)
class _Row:
    label: str
    text: str
    place: tuple[float, float, float] | None  # of its low end, its value and its high end, in per cent of the axis
    finding: str


@dataclass(frozen=True)
class _Plot:
    rows: list[_Row]
    ticks: list[tuple[float, str]]
    zero: float | None


def results_page(results: Results) -> bytes:
    request, told = results.request, results.description
    checks = told.get("questions", [])
    groups = [EVERYONE, *(group for column in request.grouping.columns for group in category_groups(column))]
    found = {(each.measure, each.statistic, each.group): each for each in results.estimates}
    described = [each for each in results.estimates if each.group == EVERYONE and each.statistic in _IN_THE_FIRST_TABLE]
    cohort = [
        (
            each.label,
            [own and estimate_text(own) for own in (found.get((each.measure, each.statistic, g)) for g in groups)],
        )
        for each in described
        if each.statistic != "count" or each.measure == PEOPLE
    ]
    return filled_in(
        "results.html",
        results=results,
        told=told,
        missed=[question_label(each) for each in checks if not each["answered"]],
        summary=answered_sentence(checks),
        groups=[group_label(group, request.grouping) for group in groups],
        cohort=cohort,
        answers=[(question.label, list(_parts(results, question))) for question in request.questions],
        cautions=not_to_conclude(request, has_file=results.has_file),
        definitions=[(each.label, each.name, definition(each, request)) for each in request.measures],
        methods=methods_paragraph(results),
        citation=citation(told),
        odds=odds(results.setting, told),
        deployment=json.dumps(deployment(results), indent=2, ensure_ascii=False),
    )


def _parts(results: Results, question: Question) -> Iterator[tuple[str, list[_Plot], Check | None, str]]:
    """Yield a title, the plots, the check and its verdict: first for everyone, then for each column."""
    grouping = results.request.grouping
    own = {(each.statistic, each.group): each for each in results.estimates if each.measure == question.measure}
    checks = results.description.get("questions", [])
    verdicts = {each["column"]: each for each in checks if each.get("label") == question.label}

    def labelled(statistic: str, groups: Sequence[str]) -> list[tuple[str, Estimate]]:
        return [(_QUARTILES.get(statistic) or group_label(each, grouping), own[statistic, each]) for each in groups]

    overall = [row for statistic in question.statistics for row in labelled(statistic, [EVERYONE])]
    yield "", [_plot(overall, against_zero=question.is_comparison)], verdicts.get(""), _verdict(verdicts.get(""))
    for column in grouping.columns if question.compares_groups else ():
        plots = [_plot(labelled(question.statistics[0], category_groups(column)), against_zero=False)]
        if differences := labelled("difference", list(compared(column))):
            plots.append(_plot(differences, against_zero=True))
        yield f"By {column.name}", plots, verdicts.get(column.name), _verdict(verdicts.get(column.name))


def _verdict(check: Check | None) -> str:
    if not check:
        return ""
    if not check["answered"]:
        return f"Not answered as precisely as needed. {shortfall(check)}"
    if check["needed"] is None:
        return f"Precision: {precision(check)}. No difference that matters was stated, so there is no verdict."
    # "Finds 4 bpm" under a plot would read as the difference that was found.
    reached = precision(check, finds="precise enough to find")
    return f"Answered: {reached}, where {amount(check['needed'], check.get('unit', ''))} matters."


def _finding(estimate: Estimate) -> str:
    what = "association" if estimate.statistic == "slope" else "difference"
    if estimate.value is None or estimate.vague:
        return f"This says nothing of whether there is any {what}."
    if estimate.low > 0 or estimate.high < 0:
        return f"{'An' if what == 'association' else 'A'} {what} was found."
    could = amount(FOUND_FOUR_TIMES_IN_FIVE * estimate.within, estimate.unit)
    return f"No {what} was found. One of {could} would be found four times in five; a smaller one may well exist."


def _plot(rows: Sequence[tuple[str, Estimate]], *, against_zero: bool) -> _Plot:
    usable = [each for _, each in rows if each.value is not None and not each.vague]
    ends = [end for each in usable for end in (each.low, each.high, *([0.0] if against_zero else []))]
    ticks = _ticks(min(ends), max(ends)) if usable else []

    def at(value: float) -> float:
        return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    drawn = [
        _Row(
            label,
            estimate_text(each),
            (at(each.low), at(each.value), at(each.high)) if each in usable and each.value is not None else None,
            _finding(each) if against_zero else "",
        )
        for label, each in rows
    ]
    times = 100 if rows[0][1].unit == POINTS else 1
    return _Plot(
        drawn, [(at(tick), f"{times * tick:z,g}") for tick in ticks], at(0) if against_zero and usable else None
    )


def _ticks(low: float, high: float) -> list[float]:
    """A few round numbers that span `low` to `high`."""
    width = max(high - low, 1e-9)
    power = 10 ** math.floor(math.log10(width / 4))
    step = next(each * power for each in (1, 2, 5, 10, 20) if each * power >= width / 4)
    first = math.floor(low / step)
    return [step * number for number in range(first, max(math.ceil(high / step), first + 1) + 1)]
