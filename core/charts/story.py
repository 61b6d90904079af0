"""One day on a projector: its minutes faint, its half-hour means bold, and the times that can be read off it."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from ..data.clock import MINUTES_A_DAY
from ..data.curves import Curve
from ..evaluation.metrics import BLOCK_MINUTES, block_means
from .figure import Figure, layout, table
from .theme import INK, RAW, SYNTHETIC, coloured, heart_rate, time_of_day


def day_story(curves: Mapping[str, Curve], moments: Mapping[str, float], *, top_bpm: float, height: int) -> Figure:
    """The first curve is the raw one. Only the last shows its minutes. `moments` are labelled minutes of the day."""
    names = tuple(curves)
    middles = np.arange(BLOCK_MINUTES // 2, MINUTES_A_DAY, BLOCK_MINUTES)
    means = [pd.DataFrame({"series": name, "minute": middles, "rate": block_means(curves[name])}) for name in names]
    minutes = {"series": names[-1], "minute": np.arange(MINUTES_A_DAY), "rate": curves[names[-1]].whole_day()}
    marks = {"label": pd.Series(list(moments), dtype=str), "minute": pd.Series(list(moments.values()), dtype=float)}
    tables = {"means": pd.concat(means), "minutes": pd.DataFrame(minutes), "moments": pd.DataFrame(marks)}
    return Figure(_layout(names, top_bpm, height), tables)


@layout
def _layout(names: tuple[str, ...], top_bpm: float, height: int) -> alt.TopLevelMixin:
    x = time_of_day()
    y = heart_rate().scale(domain=[30, top_bpm], nice=False).axis(tickCount=6)
    colour = coloured("series", dict(zip(names, (RAW, SYNTHETIC), strict=False)))
    colour = colour.legend(orient="bottom", symbolType="stroke", symbolStrokeWidth=4, symbolOpacity=1, offset=6)
    moments = table("moments").encode(x)
    return alt.layer(
        table("minutes").mark_line(strokeWidth=1, opacity=0.35, clip=True, aria=False).encode(x, y, colour),
        table("means").mark_line(strokeWidth=3.5, strokeJoin="round", clip=True, aria=False).encode(x, y, colour),
        moments.mark_rule(color=INK, strokeDash=[4, 4], opacity=0.7, aria=False),
        moments.mark_text(color=INK, fontSize=16, fontWeight=600, y=-12).encode(text="label:N"),
    ).properties(height=height)
