"""The Learn page's charts: a few plain forms that all lessons share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd

from .figure import Figure, Spec, layout, table
from .theme import INK, TRACK, coloured, wrapped

HEIGHT = 360


@dataclass(frozen=True)
class Axis:
    title: str | None
    domain: tuple[float, float] | None = None
    format: str = ",~f"
    log: bool = False
    ticks: tuple[float, ...] | None = None  # none at all hides the axis

    def options(self, *, grid: bool) -> Spec:
        scale: Spec = {"type": "log"} if self.log else {}
        if self.domain:
            scale |= {"domain": list(self.domain), "nice": False, "zero": False}
        ticks = {"tickCount": 6} if self.ticks is None else {"values": list(self.ticks)}
        return {"title": self.title, "scale": scale, "axis": {"format": self.format, "grid": grid, **ticks}}


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    mark: str = "line"  # a key of _MARKS


_MARKS: dict[str, Spec] = {
    "line": {"type": "line", "strokeWidth": 3},
    "dashes": {"type": "line", "strokeWidth": 2, "strokeDash": [6, 4]},
    "dots": {"type": "circle", "size": 110, "opacity": 1},
    "specks": {"type": "circle", "size": 28, "opacity": 0.7},
    "area": {"type": "area", "opacity": 0.45},
    "steps": {"type": "line", "strokeWidth": 3, "interpolate": "step-after"},
    "filled steps": {"type": "area", "opacity": 0.5, "interpolate": "step-after"},
}


def plot(
    series: Mapping[Series, tuple[Any, Any]],
    x: Axis,
    y: Axis,
    *,
    shaded: tuple[float, float] | None = None,
    height: int = HEIGHT,
) -> Figure:
    """Each series has its x and y values. `shaded` is a range of x to draw attention to."""
    parts = [pd.DataFrame({"series": one.name, "x": xs, "y": ys}) for one, (xs, ys) in series.items()]
    tables = {
        "points": pd.concat(parts, ignore_index=True).astype({"x": float, "y": float}),
        "shaded": pd.DataFrame([shaded] if shaded else [], columns=["x", "until"], dtype=float),
    }
    return Figure(_plot_layout(tuple(series), x, y, height), tables)


@layout
def _plot_layout(series: tuple[Series, ...], x: Axis, y: Axis, height: int) -> alt.TopLevelMixin:
    across = alt.X("x:Q", **x.options(grid=False))
    up = alt.Y("y:Q", stack=None, **y.options(grid=True))
    colour = coloured("series", {one.name: one.colour for one in series})
    rows = wrapped(one.name for one in series)
    colour = colour.legend(orient="top", symbolType="circle", symbolOpacity=1, offset=8, **rows)
    layers = [
        table("points")
        .properties(mark={**_MARKS[one.mark], "clip": True, "aria": False})
        .transform_filter(alt.FieldEqualPredicate(field="series", equal=one.name))
        .encode(across, up, colour)
        for one in series
    ]
    shade = table("shaded").mark_rect(color=TRACK, opacity=1, aria=False).encode(across, x2="until:Q")
    return alt.layer(shade, *layers).properties(height=height)


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    label: str
    colour: str
    interval: tuple[float, float] | None = None


def bars(rows: Sequence[Bar], x: Axis, *, mark: tuple[float, str] | None = None, height: int = HEIGHT) -> Figure:
    """Lying bars, each under its name and label. `mark` is a labelled line across them, such as what guessing gets."""
    cells = [(f"{row.name}: {row.label}", row.colour, row.value, *(row.interval or (None, None))) for row in rows]
    frame = pd.DataFrame(cells, columns=["words", "colour", "value", "low", "high"]).reset_index(names="place")
    frame = frame.astype({"value": float, "low": float, "high": float})
    return Figure(_bars_layout(x, mark, height), {"bars": frame})


@layout
def _bars_layout(x: Axis, mark: tuple[float, str] | None, height: int) -> alt.TopLevelMixin:
    across = x.options(grid=False)
    rows = table("bars").encode(alt.Y("place:O", axis=None, scale=alt.Scale(paddingInner=0, paddingOuter=0)))
    thick: Spec = {"height": 24, "yOffset": 10, "clip": True, "cornerRadius": 3, "aria": False}
    layers = [
        rows.mark_bar(color=TRACK, x=0, x2=alt.expr("width"), **thick),
        rows.mark_bar(**thick).encode(alt.X("value:Q", stack=None, **across), alt.Color("colour:N", scale=None)),
        rows.mark_rule(color=INK, strokeWidth=2, yOffset=10, clip=True, aria=False)
        .transform_filter("isValid(datum.low)")
        .encode(alt.X("low:Q", **across), x2="high:Q"),
        rows.mark_text(align="left", x=0, dy=-14, fontSize=16, color=INK).encode(text="words:N"),
    ]
    if mark:
        at = alt.X("at:Q", **across)
        marked = rows.transform_calculate(at=str(mark[0])).encode(at)
        lowest = marked.transform_joinaggregate(last="max(place)").transform_filter("datum.place == datum.last")
        layers += [
            marked.mark_tick(color=INK, size=24, thickness=2, yOffset=10, aria=False),
            lowest.mark_text(text=mark[1], dy=33, fontSize=14, color=INK),
        ]
    return alt.layer(*layers).properties(height=height)
