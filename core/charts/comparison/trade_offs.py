"""Privacy against utility, and TP against PIF."""

from collections.abc import Sequence
from typing import Any, Literal

import altair as alt
import pandas as pd

from ...evaluation.criteria import Criteria
from ...evaluation.outcomes import CurveOutcome, Outcome, epsilon_basis, mean_interval, pifs_for
from ...evaluation.scores import UNRELATED_DAY_TP, Scoring
from ..figure import Figure, layout, table
from ..theme import INK, generator_colour
from .marks import colour, dashed, number, pickable, ring, share
from .view import Palette, Part, View, typical_run, with_tp


def frontier(view: View, part: Part, *, by_attack: bool) -> Figure:
    """Privacy against utility. It has no axis of ε, so units can be mixed; the legend gives each one's unit."""
    advice = view.recommendation
    rows, palette = [], {}
    for outcome in part.outcomes:
        generator = outcome.setting.generator
        tu = outcome.tu.min(axis=1) if view.for_worst else part.by_run(outcome.tu)
        series = f"{generator.label}, ε {epsilon_basis(outcome.setting)}"
        palette[series] = generator_colour(generator.name)
        figures = (*mean_interval(tu), *_privacy(part, outcome, by_attack=by_attack))
        rows.append(
            part.mark(outcome, typical_run(tu))
            | dict(zip(("tu", "tu_low", "tu_high", "privacy", "low", "high"), figures, strict=True))
            | {"series": series, "chosen": bool(advice and advice.best and advice.best.outcome is outcome)}
        )
    marks = pd.DataFrame(rows)
    tables = {
        "marks": marks,
        "front": pd.DataFrame(_undominated(rows, lower_is_better=by_attack)),
        "chosen": marks[marks["chosen"]],
        "guides": pd.DataFrame(_guides(view, part.outcomes[0], by_attack=by_attack), columns=["privacy", "label"]),
    }
    title = "TP (higher is more private)"
    if by_attack:
        title = f"Success of the {'strongest linking' if with_tp(part.outcomes) else 'membership'} attack"
    criteria = advice.criteria if advice and not advice.criteria.within_minutes else Criteria()
    least_tu = criteria.min_worst_tu or criteria.min_tu
    return Figure(_frontier_layout(tuple(palette.items()), title, by_attack, least_tu, view.height), tables)


def _privacy(part: Part, outcome: Outcome, *, by_attack: bool) -> tuple[float, float, float]:
    if by_attack and outcome.attack:
        return outcome.attack.strongest.success, outcome.attack.strongest.low, outcome.attack.strongest.high
    assert isinstance(outcome, CurveOutcome)
    return mean_interval(part.by_run(outcome.tp))


def _guides(view: View, outcome: Outcome, *, by_attack: bool) -> list[tuple[float, str]]:
    if by_attack and outcome.attack:
        return [(outcome.attack.strongest.chance, "guessing")]
    scoring, usual = view.results.scoring, Scoring()
    known = (scoring.pif, scoring.minutes) == (usual.pif, usual.minutes)
    return [(UNRELATED_DAY_TP, "an unrelated real day")] if known else []


def _undominated(rows: Sequence[dict[str, Any]], *, lower_is_better: bool) -> list[dict[str, Any]]:
    """The settings that no other beats in both privacy and utility."""
    front: list[dict[str, Any]] = []
    for row in sorted(rows, key=lambda row: (row["privacy"] if lower_is_better else -row["privacy"], -row["tu"])):
        if not front or row["tu"] > front[-1]["tu"]:
            front.append(row)
    return front


@layout
def _frontier_layout(
    palette: Palette, title: str, by_attack: bool, least_tu: float | None, height: int
) -> alt.TopLevelMixin:
    pattern = ".0%" if by_attack else ".2~f"

    def x(field: str) -> alt.X:
        scale = alt.Scale(domain=[0, 1], padding=8)
        return alt.X(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(format=pattern, tickCount=5))

    y = share("tu", "TU")
    steps: Literal["step-after", "step-before"] = "step-after" if by_attack else "step-before"
    marks = table("marks").encode(colour(palette))
    guides = table("guides").encode(x("privacy"))
    needed = alt.Chart(alt.InlineData(values=[{"tu": least_tu}])).encode(y)
    points = marks.mark_circle(size=85, opacity=0.95, cursor="pointer").encode(x("privacy"), y)
    return alt.layer(
        dashed(guides),
        guides.mark_text(color=INK, align="left", dx=5, opacity=0.75).encode(alt.Y(datum=0.1), text="label:N"),
        *([] if least_tu is None else [dashed(needed)]),
        table("front").mark_line(color=INK, opacity=0.15, strokeWidth=4, interpolate=steps).encode(x("privacy"), y),
        marks.mark_rule(opacity=0.45).encode(x("low"), y, x2="high:Q"),
        marks.mark_rule(opacity=0.45).encode(x("privacy"), share("tu_low", "TU"), y2="tu_high:Q"),
        ring(table("chosen")).encode(x("privacy"), y),
        pickable(points, number("tu", "TU"), number("privacy", "Attack success" if by_attack else "TP", pattern)),
    ).properties(height=height)


def tp_by_pif(part: Part, scoring: Scoring, height: int) -> Figure:
    rows = []
    for outcome in with_tp(part.outcomes):
        mark = part.mark(outcome, typical_run(part.by_run(outcome.tp)))
        rows += [mark | {"pif": pif, "tp": part.by_run(outcome.tp_at(pif)).mean()} for pif in pifs_for(scoring)]
    tables = {"lines": pd.DataFrame(rows), "pif": pd.DataFrame({"pif": [scoring.pif]})}
    return Figure(_pif_layout(part.palette, part.basis, height), tables)


@layout
def _pif_layout(palette: Palette, basis: str, height: int) -> alt.TopLevelMixin:
    x = alt.X("pif:Q", title="Privacy impact factor (PIF)", axis=alt.Axis(grid=False, tickCount=6))
    legend = alt.Legend(orient="bottom", titleOrient="left", symbolType="stroke", symbolStrokeColor=INK, titleLimit=300)
    width = alt.StrokeWidth("epsilon:O", title=f"ε {basis}", scale=alt.Scale(range=[0.7, 3.5]), legend=legend)
    lines = table("lines").encode(x, share("tp", "TP"), colour(palette))
    return alt.layer(
        dashed(table("pif").encode(x)),
        lines.mark_line(opacity=0.8).encode(width),
        pickable(
            lines.mark_circle(size=90, opacity=0.01, cursor="pointer"), number("pif", "PIF", "~g"), number("tp", "TP")
        ),
    ).properties(height=height)
