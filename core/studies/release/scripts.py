"""recompute.py and recompute.R. Each holds only what its release asks, so that it stays short enough to read.

A piece of code is a pair: Python, and R. Typed text enters only through `_literal`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...data.storage import spreadsheet_text
from ...questions.changes import Change
from ...questions.columns import OTHER, Column
from ...questions.groups import compared
from ...questions.request import Request
from ...questions.statistics.base import Statistic
from ...questions.statistics.correlation import Correlation
from ...questions.statistics.mean import Mean
from ...questions.statistics.model import Model
from ...questions.statistics.quartiles import Quartiles
from ...questions.statistics.share import Share
from ...questions.variables import Variable
from ...signals.measure import Measure, figures_read
from .documents import filled_in
from .tables import category_header

SCRIPTS = ("recompute.py", "recompute.R")


class Code(NamedTuple):
    python: str
    r: str


def _same(code: str) -> Code:
    return Code(code, code)


# From `rate`, the day's 1,440 minutes, and what the templates derive from it.
DAILY_FIGURES = {
    "minutes": _same("sum(above)"),
    "mean_rate": _same("average(rate)"),
    "resting_rate": _same("percentile(rate, 5)"),
    "peak_rate": _same("percentile(rate, 99)"),
    "episodes": _same("sum(episodes >= 1)"),
    "sustained_episodes": _same("sum(episodes >= 15)"),
    "slow_minutes": Code("sum(rate < 50)", "sum(rate < 50, na.rm = TRUE)"),
    "minute_variation": Code("average(abs(np.diff(rate)))", "average(abs(diff(rate)))"),
    "wear_minutes": _same("sum(worn)"),
    "night_day": _same("between(rate, 9, 21) - between(rate, 0, 6)"),
    **{
        f"{part}_rate": _same(f"between(rate, {hour}, {hour + 6}) - average(rate)")
        for part, hour in (("night", 0), ("morning", 6), ("afternoon", 12), ("evening", 18))
    },
    "activity_known_minutes": _same("sum(worn)"),
    "active_minutes": _same("sum(active)"),
    "rest_minutes": _same("sum(above & at_rest)"),
    "still_rate": _same("average(rate[at_rest])"),
}
# From `d`, one person's days. Any other measure is the mean of its first figure.
_OF_A_PERSON = {
    "episode_length": Code(
        'd["minutes"].sum() / (d["episodes"].sum() or np.nan)',
        'sum(d[["minutes"]], na.rm = TRUE) / sum(d[["episodes"]], na.rm = TRUE)',
    ),
    "day_variation": Code('d["mean_rate"].std()', 'sd(d[["mean_rate"]], na.rm = TRUE)'),
}
_RANKS = {"q25": 0.25, "median": 0.5, "q75": 0.75}


def scripts(request: Request) -> dict[str, bytes]:
    variables = {each.name: each for statistic in request.statistics for each in _shares_in(statistic)}
    values = {
        "request": request,
        "figures": {name: DAILY_FIGURES[name] for name in figures_read(request.measures) if name in DAILY_FIGURES},
        "variables": [
            *((_literal(each.name), _measure(each, request)) for each in request.measures),
            *((_literal(name), _share(each, request)) for name, each in variables.items()),
        ],
        "statistics": [row for each in request.statistics for row in _statistics(each)],
        "groups": [(_literal(name), list(_members(cell, request))) for name, cell in request.grouping.reported.items()],
        "differences": [
            tuple(map(_literal, (name, *pair)))
            for column in request.grouping.columns
            for name, pair in compared(column).items()
        ],
    }
    return {name: filled_in(name, **values) for name in SCRIPTS}


def _literal(text: str) -> str:
    """Quote text, spelt as in the CSV files, with escapes that Python and R both read in any locale."""
    escaped = (
        each if " " <= each <= "~" and each not in '"\\' else f"\\U{ord(each):08x}" for each in spreadsheet_text(text)
    )
    return f'"{"".join(escaped)}"'


def _cell(table: str, name: str) -> Code:
    return Code(f"{table}[{_literal(name)}]", f"{table}[[{_literal(name)}]]")


def _measure(measure: Measure, request: Request) -> Code:
    if not measure.figures:
        fact = _cell("people", measure.name)
        return Code(f"pd.to_numeric({fact.python})", f"as.numeric({fact.r})")
    change = next((each for each in request.variables.changes if each.measure.name == measure.name), None)
    of_days = _change(change) if change else _of_days(measure)
    return Code(f"for_each_person(lambda d: {of_days.python})", f"for_each_person(function(d) {of_days.r})")


def _of_days(measure: Measure) -> Code:
    figure = _cell("d", measure.figures[0])
    return _OF_A_PERSON.get(measure.name, Code(f"{figure.python}.mean()", f"average({figure.r})"))


def _change(change: Change) -> Code:
    base, figure = _of_days(change.base), _cell("d", change.base.figures[0])
    zero = Code(f'd["Day"][{figure.python}.notna()].min()', f"min(d$Day[!is.na({figure.r})])")
    if change.event:  # which is the same for all invented people
        event = _cell("people", change.event.name)
        zero = Code(f"int({event.python}.iloc[0])", f"as.numeric({event.r}[1])")
    return Code(
        f"change(d, lambda d: {base.python}, {zero.python}, {change.before}, {change.after})",
        f"change(d, function(d) {base.r}, {zero.r}, c{change.before}, c{change.after})",
    )


def _shares_in(statistic: Statistic) -> list[Variable]:
    if isinstance(statistic, Model):
        return [each for each in (statistic.outcome, *statistic.predictors) if each.is_share]
    return [statistic.variable] if isinstance(statistic, Share) else []


def _categories(column: Column, request: Request) -> Code:
    return _cell("people", category_header(column, request))


def _share(variable: Variable, request: Request) -> Code:
    """Code that gives 1 for whoever is in the share, 0 for others, and nothing for whoever has no value."""
    if variable.column:
        own, category = _categories(variable.column, request), _literal(variable.name.partition("=")[2])
        return Code(
            f'({own.python} == {category}).astype(float).where({own.python} != "{OTHER}")',
            f'ifelse({own.r} == "{OTHER}", NA, as.numeric({own.r} == {category}))',
        )
    assert variable.measure
    own, limit = _cell("values", variable.measure.name), variable.name.removeprefix(variable.measure.name)
    limit = re.sub("[<>]=?", r"\g<0> ", limit)  # to R, `<-2` is an assignment
    return Code(f"({own.python} {limit}).astype(float).where({own.python}.notna())", f"as.numeric({own.r} {limit})")


def _members(cell: dict[str, str], request: Request) -> Iterator[Code]:
    for column in request.grouping.columns:
        if column.name in cell:
            yield Code(*(f"({own} == {_literal(cell[column.name])})" for own in _categories(column, request)))


def _clipped(mean: Mean) -> Code:
    own = _cell("v", mean.text)
    if not mean.own_bounds:
        return own
    low, high = mean.own_bounds
    return Code(f"{own.python}.clip({low!r}, {high!r})", f"pmin(pmax({own.r}, {low!r}), {high!r})")


def _statistics(statistic: Statistic) -> Iterator[tuple[str, str, Code]]:
    """The code for each of the statistic's rows in estimates.csv. It reads `v`, the values of one group."""
    name, own = _literal(statistic.text), _cell("v", statistic.text)
    match statistic:
        case Mean():
            own = _clipped(statistic)
            yield name, "mean", Code(f"{own.python}.mean()", f"average({own.r})")
            yield name, "sd", Code(f"{own.python}.std()", f"sd({own.r}, na.rm = TRUE)")
            if statistic.measure.may_be_undefined:
                yield name, "count", Code(f"{own.python}.count()", f"sum(!is.na({own.r}))")
        case Share():
            yield name, "share", Code(f"{own.python}.mean()", f"average({own.r})")
        case Quartiles():
            for label, rank in _RANKS.items():
                yield name, label, Code(f"{own.python}.quantile({rank})", f"quantile({own.r}, {rank}, na.rm = TRUE)")
        case Correlation():
            x, y = _clipped(statistic.first), _clipped(statistic.second)
            yield name, "correlation", Code(f"{x.python}.corr({y.python})", f'cor({x.r}, {y.r}, "na.or.complete")')
        case Model():
            named = ", ".join(_literal(each.name) for each in (statistic.outcome, *statistic.predictors))
            yield name, "count", Code(f"len(v[[{named}]].dropna())", f"nrow(na.omit(v[c({named})]))")
            for place, each in enumerate(statistic.predictors):
                slope = Code(f"slopes(v, [{named}])[{place}]", f"slopes(v, c({named}))[{place + 1}]")
                yield _literal(f"{statistic.outcome.name}~{each.name}"), "slope", slope
