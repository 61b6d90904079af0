"""Raw and synthetic curves over one day, and where in that day TP is won and lost."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..data.activity import ACTIVE
from ..data.clock import MINUTES_A_DAY
from ..data.curves import Curve
from ..evaluation.metrics import BLOCK_MINUTES, block_means
from .figure import Figure, Spec, layout, table
from .theme import ACCENT, INK, MUTED, RAW, SYNTHETIC, clock_expression, coloured, heart_rate

_COLOURS = {"Pinned": MUTED, "Synthetic": SYNTHETIC, "Raw": RAW}  # in the order of drawing
_AXIS_WIDTH = 30  # the same in both charts, so that their hours line up
_MINUTES = np.arange(MINUTES_A_DAY, dtype=np.int16)
_USUAL_GAP = 5  # minutes without a reading that a line may bridge, at least
# The minute under the pointer. Altair has no class for a parameter that listens to events.
_POINTED = {
    "name": "pointed",
    "value": -1,
    "on": [
        {"events": "view:pointermove", "update": "round(60 * invert('x', x()))"},
        {"events": "view:pointerleave", "update": "-1"},
    ],
}


def overlay(curves: Mapping[str, Curve], threshold: float, *, height: int = 290, activity: bool = False) -> Figure:
    """`curves` may hold "Raw", "Synthetic" and "Pinned". Only what is given is sent, and activity only if asked for."""
    names = tuple(name for name in _COLOURS if name in curves)
    rates = {name: curves[name].whole_day() for name in names}
    days = pd.DataFrame({name: day.astype(np.float32) for name, day in rates.items()} | {"minute": _MINUTES})
    lines = {name: _line(curves[name]) for name in names}  # a table each, so that an unchanged one is not redrawn
    above = _spells({name: day > threshold for name, day in rates.items() if name != "Pinned"})
    active = _spells({name: _active(curves[name]) & activity for name in names})
    limit = pd.DataFrame({"rate": [threshold]})
    spec = _overlay_layout(names, threshold)
    spec = spec | {"params": [*spec["params"], _POINTED], "height": height}
    return Figure(spec, {**lines, "hover": days, "above": above, "limit": limit, "active": active})


def _line(curve: Curve) -> pd.DataFrame:
    """A curve's points, with a NaN to break the line at each gap. A slow device's usual step is not a gap."""
    steps = np.diff(curve.minute)
    longest = max(_USUAL_GAP, min(30, 2 * np.median(steps))) if len(steps) else _USUAL_GAP
    gaps = np.flatnonzero(steps > longest) + 1
    minute = np.insert(curve.minute, gaps, curve.minute[gaps] - 1).astype(np.int16)
    rate = np.insert(curve.rate, gaps, np.nan).astype(np.float32)
    return pd.DataFrame({"hour": minute / np.float32(60), "rate": rate})


def _active(curve: Curve) -> Flags:
    moving = [] if curve.activity is None else curve.minute[curve.activity == ACTIVE]
    return np.isin(_MINUTES, moving)


def _spells(series: Mapping[str, Flags]) -> pd.DataFrame:
    edges = [np.flatnonzero(np.diff(minutes, prepend=False, append=False)) for minutes in series.values()]
    names = np.repeat(list(series), [len(each) // 2 for each in edges])
    joined = np.concatenate([np.empty(0, int), *edges])
    return pd.DataFrame({"series": names, "minute": joined[::2], "end": joined[1::2]})


def _hours(*, labels: bool) -> alt.X:
    # Ticks are placed on hours, not minutes, so that they fall on round times at any zoom.
    label = f"datum.value < 0 || datum.value >= 24 ? '' : {clock_expression('round(datum.value * 60)')}"
    axis = alt.Axis(
        labelExpr=label, grid=False, tickCount=12, labelFlush=False, labelOverlap=True, labelSeparation=8, labels=labels
    )
    return alt.X("hour:Q", title=None, scale=alt.Scale(domain=[0, 24], nice=False), axis=axis)


def _by_hour(name: str) -> alt.Chart:
    return table(name).transform_calculate(hour="datum.minute / 60")


@layout
def _overlay_layout(names: tuple[str, ...], threshold: float) -> alt.TopLevelMixin:
    x = _hours(labels=True)
    y = heart_rate().scale(zero=False, padding=22, nice=False)
    y = y.axis(minExtent=_AXIS_WIDTH, maxExtent=_AXIS_WIDTH, tickCount=6)
    colour = coloured("series", {name: _COLOURS[name] for name in names})
    colour = colour.legend(
        orient="top", symbolType="stroke", symbolStrokeWidth=3, symbolOpacity=1, values=list(names[::-1]), offset=4
    )
    # With Shift, so that scrolling down the page does not get caught in the chart.
    zoom = alt.selection_interval(
        name="zoom", bind="scales", encodings=["x"], zoom="wheel![event.shiftKey || event.ctrlKey]"
    )
    # Streamlit's theme would give every point a tooltip, which doubles a redraw's time.
    style: Spec = {
        "strokeWidth": 1.3,
        "strokeCap": "round",
        "clip": True,
        "aria": False,
        "tooltip": None,
        "order": False,
    }
    first, *others = (table(name).mark_line(opacity=0.9, **style).encode(x, y, color=alt.datum(name)) for name in names)
    row = "(datum.series == 'Raw' ? 0 : 8)"
    above = (
        _by_hour("above")
        .transform_calculate(until="datum.end / 60")
        .mark_rect(y=alt.expr(row), y2=alt.expr(f"{row} + 6"), clip=True, aria=False)
        .encode(x, x2="until:Q", color=colour)
    )
    active = _by_hour("active").transform_calculate(until="datum.end / 60")
    shading = active.mark_rect(opacity=0.13, clip=True, aria=False).encode(x, x2="until:Q", color=colour)
    limit = table("limit").encode(y)
    # One rule follows the pointer and carries the tooltip. A mark for every minute would double a redraw's time.
    hover = (
        table("hover")
        .transform_filter("datum.minute == pointed")
        .transform_calculate(
            hour="datum.minute / 60",
            Time=clock_expression("datum.minute"),
            **{name: f"isValid(datum.{name}) ? format(datum.{name}, '.0f') + ' bpm' : 'no reading'" for name in names},
        )
        .mark_rule(color=INK, opacity=0.15, strokeWidth=6, clip=True, aria=False)
        .encode(x, tooltip=[f"{name}:N" for name in ("Time", *names[::-1])])
    )
    return alt.layer(
        shading,
        first.add_params(zoom),
        *others,
        above,
        limit.mark_rule(strokeDash=[5, 4], color=INK, opacity=0.7),
        limit.mark_text(text=f"{threshold:g} bpm", align="left", x=4, dy=-8, color=INK, fontSize=12),
        hover,
    )


def tp_through_the_day(minutes: Ints, errors: Floats, pif: float) -> Figure:
    """TP of each half hour, from `metrics.slope_errors`."""
    means = block_means(Curve(minutes, np.minimum(errors / pif, 1)))
    blocks = pd.DataFrame({"minute": np.arange(len(means)) * BLOCK_MINUTES, "tp": means}).dropna()
    return Figure(_tp_layout(), {"blocks": blocks})


@layout
def _tp_layout() -> alt.Chart:
    axis = alt.Axis(values=[0, 1], format="d", minExtent=_AXIS_WIDTH, maxExtent=_AXIS_WIDTH)
    return (
        _by_hour("blocks")
        .transform_calculate(until=f"(datum.minute + {BLOCK_MINUTES - 2}) / 60", From=clock_expression("datum.minute"))
        .mark_rect(color=ACCENT)
        .encode(
            _hours(labels=False),
            alt.Y("tp:Q", title="TP", scale=alt.Scale(domain=[0, 1]), axis=axis),
            alt.Y2(datum=0),
            x2="until:Q",
            tooltip=["From:N", alt.Tooltip("tp:Q", title="TP of this half hour", format=".2f")],
        )
        .properties(height=70)
    )
