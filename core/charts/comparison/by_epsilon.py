"""A score against ε: as boxes over runs, as a scatter of single runs, and as means with intervals."""

from collections.abc import Callable

import altair as alt
import numpy as np
import pandas as pd

from ...arrays import Floats
from ...evaluation.outcomes import Outcome, mean_interval
from ..figure import Figure, layout, table
from ..theme import INK
from .marks import colour, epsilon_axis, number, pickable, ring, share
from .view import Palette, Part, typical_run

Score = Callable[[Outcome], Floats]  # a row for each run, a column for each person
WHISKER = 1.5  # interquartile ranges


def _runs(part: Part, outcomes: list[Outcome], score: Score) -> pd.DataFrame:
    rows = []
    for outcome in outcomes:
        rows += [part.mark(outcome, run) | {"value": value} for run, value in enumerate(part.by_run(score(outcome)))]
    return pd.DataFrame(rows)


def _ticks(part: Part) -> tuple[float, ...]:
    repeated = [outcome for outcome in part.outcomes if not outcome.fine]
    return tuple(sorted({outcome.setting.epsilon for outcome in repeated or part.outcomes}))


def boxes(part: Part, score: Score, title: str, height: int) -> Figure:
    rows = []
    for outcome in part.outcomes:
        values = part.by_run(score(outcome))
        lower, median, upper = np.percentile(values, [25, 50, 75])
        reach = WHISKER * (upper - lower) + 1e-12
        inside = values[(values >= lower - reach) & (values <= upper + reach)]
        quartiles = {"lower": lower, "median": median, "upper": upper, "least": inside.min(), "most": inside.max()}
        rows.append(part.mark(outcome, typical_run(values)) | quartiles)
    tables = {"boxes": pd.DataFrame(rows), "runs": _runs(part, part.outcomes, score)}
    return Figure(_boxes_layout(part.palette, part.basis, title, height), tables)


@layout
def _boxes_layout(palette: Palette, basis: str, title: str, height: int) -> alt.TopLevelMixin:
    axis = alt.Axis(labelAngle=0, labelExpr="format(datum.value, '~g')")
    x = alt.X("epsilon:O", title=f"ε {basis}", axis=axis, scale=alt.Scale(paddingInner=0.3 if palette[1:] else 0.6))
    offset = alt.XOffset("series:N", scale=alt.Scale(domain=[label for label, _ in palette], paddingInner=0.15))
    box = table("boxes").encode(x, offset, colour(palette))
    points = table("runs").mark_circle(size=26, opacity=0.85, cursor="pointer")
    return alt.layer(
        box.mark_rule().encode(share("least", title), y2="most:Q"),
        box.mark_bar(opacity=0.35).encode(share("lower", title), y2="upper:Q"),
        table("boxes").mark_tick(color=INK, thickness=2, opacity=0.8).encode(x, offset, share("median", title)),
        pickable(points.encode(x, offset, colour(palette), share("value", title)), number("value", title)),
    ).properties(height=height)


def scatter(part: Part, score: Score, title: str, height: int) -> Figure:
    tables = {"runs": _runs(part, part.outcomes, score)}
    return Figure(_scatter_layout(part.palette, part.basis, _ticks(part), title, height), tables)


@layout
def _scatter_layout(palette: Palette, basis: str, ticks: tuple[float, ...], title: str, height: int) -> alt.Chart:
    points = table("runs").mark_circle(size=45, opacity=0.65, cursor="pointer")
    encoded = points.encode(epsilon_axis(basis, ticks), share("value", title), colour(palette))
    return pickable(encoded, number("value", title)).properties(height=height)


def means(part: Part, score: Score, title: str, height: int, *, is_share: bool = True) -> Figure:
    """Means over runs against ε, with intervals. If the score is a share, each generator's highest is ringed."""
    rows = []
    for outcome in part.outcomes:
        values = part.by_run(score(outcome))
        mean, low, high = mean_interval(values, 1 if is_share else np.inf)
        rows.append(part.mark(outcome, typical_run(values)) | {"value": mean, "low": low, "high": high})
    marks = pd.DataFrame(rows)
    best = marks.loc[marks.groupby("series")["value"].idxmax()]
    tables = {"means": marks} | ({"best": best} if is_share else {})
    return Figure(_means_layout(part.palette, part.basis, _ticks(part), title, height, is_share), tables)


@layout
def _means_layout(
    palette: Palette, basis: str, ticks: tuple[float, ...], title: str, height: int, is_share: bool
) -> alt.TopLevelMixin:
    def y(field: str) -> alt.Y:
        return share(field, title) if is_share else alt.Y(f"{field}:Q", title=title, axis=alt.Axis(tickCount=5))

    x = epsilon_axis(basis, ticks)
    base = table("means").encode(x, colour(palette))
    tips = [number(*tip, ".3~g") for tip in (("value", title), ("low", "95% interval from"), ("high", "to"))]
    return alt.layer(
        base.mark_area(opacity=0.18).encode(y("low"), y2="high:Q"),
        base.mark_line().encode(y("value")),
        *([ring(table("best")).encode(x, y("value"))] if is_share else []),
        pickable(base.mark_circle(size=70, opacity=1, cursor="pointer").encode(y("value")), *tips),
    ).properties(height=height)
