"""The days behind an attack: a known routine over a synthetic day, and the small panels of a line-up."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.clock import MINUTES_A_DAY, time_text
from ..data.curves import Curve
from ..evaluation.attacks.times import smoothed
from .figure import Figure, layout, table
from .theme import INK, RAW, SYNTHETIC, clock_expression, coloured, heart_rate, time_of_day, wrapped

KNOWN, MADE = "Known routine (other days, raw)", "Synthetic day (half-hour mean)"
_STEP_MINUTES = 4  # finer than the smoothed lines need


def half_hour_means(curve: Curve) -> Floats:
    """Each half hour's mean, or NaN where it has so few readings that a stray one would draw a spike."""
    rates = curve.whole_day()[None]
    coverage = smoothed((~np.isnan(rates)).astype(float), 30)
    usual = np.median(coverage[~np.isnan(rates)]) if len(curve) else 1.0
    return np.where(coverage >= usual / 2, smoothed(rates, 30), np.nan)[0]


def evidence_chart(routine: Floats | None, synthetic: Curve, read_times: Mapping[str, float]) -> Figure:
    """A known routine, if given, over a synthetic day. `read_times` marks minutes of the day by name."""
    lines = {MADE: half_hour_means(synthetic)} | ({} if routine is None else {KNOWN: routine})
    marks = pd.DataFrame(
        [(minute, f"{name} {time_text(minute)}", row) for row, (name, minute) in enumerate(read_times.items())],
        columns=["minute", "label", "row"],
    )
    return Figure(_evidence_layout(tuple(lines)), {"lines": _lines(lines), "marks": marks})


def day_panel(rates: Floats, *, known: bool, span: tuple[int, int]) -> Figure:
    """One small chart of a line-up. All panels share `span`, in bpm, so that they can be compared by eye."""
    return Figure(_panel_layout(RAW if known else SYNTHETIC, span), {"lines": _lines({"": rates})})


def _lines(lines: Mapping[str, Floats]) -> pd.DataFrame:
    minutes = np.arange(0, MINUTES_A_DAY, _STEP_MINUTES)
    parts = [pd.DataFrame({"series": name, "minute": minutes, "rate": rates[minutes]}) for name, rates in lines.items()]
    return pd.concat(parts, ignore_index=True)


@layout
def _evidence_layout(names: tuple[str, ...]) -> alt.TopLevelMixin:
    x = time_of_day()
    y = heart_rate().scale(zero=False, padding=36, nice=False)
    colour = coloured("series", dict(zip(names, (SYNTHETIC, RAW), strict=False)))
    colour = colour.legend(orient="top", symbolType="stroke", symbolStrokeWidth=3, offset=4, **wrapped(names))
    marks, late = table("marks").encode(x), "datum.minute > 1100"
    return alt.layer(
        table("lines").mark_line(strokeWidth=2.2).encode(x, y, color=colour),
        marks.mark_rule(strokeDash=[5, 4], color=INK, opacity=0.7),
        marks.mark_text(
            align=alt.expr(f"{late} ? 'right' : 'left'"),
            dx=alt.expr(f"{late} ? -5 : 5"),
            y=alt.expr("8 + 16 * datum.row"),
            color=INK,
            fontSize=13,
        ).encode(text="label:N"),
    ).properties(height=320)


@layout
def _panel_layout(colour: str, span: tuple[int, int]) -> alt.Chart:
    hours = alt.Axis(values=[360, 720, 1080], labelExpr=clock_expression("datum.value"), grid=False)
    x = alt.X("minute:Q", title=None, scale=alt.Scale(domain=[0, MINUTES_A_DAY], nice=False), axis=hours)
    y = alt.Y("rate:Q", title=None, scale=alt.Scale(domain=list(span), nice=False), axis=alt.Axis(tickCount=4))
    return table("lines").mark_line(color=colour, strokeWidth=2).encode(x, y).properties(height=280)
