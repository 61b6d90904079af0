"""The charts of the board report. They hold group summaries only."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from ..data.clock import MINUTES_A_DAY
from .figure import Figure, layout, table
from .theme import INK, SYNTHETIC, source_scale, time_of_day

Day = Sequence[float | None]  # one rate for each equal block of the day


def average_days(raw: Day | None, synthetic: Day) -> Figure:
    rows = [
        {"source": source, "minute": (block + 0.5) * MINUTES_A_DAY / len(day), "rate": rate}
        for source, day in (("Raw", raw or ()), ("Synthetic", synthetic))
        for block, rate in enumerate(day)
    ]
    return Figure(_days_layout(raw is not None), {"days": pd.DataFrame(rows)})


@layout
def _days_layout(with_raw: bool) -> alt.TopLevelMixin:
    legend = alt.Legend(orient="top", title=None) if with_raw else None
    return (
        table("days")
        .mark_line(strokeWidth=2)
        .encode(
            time_of_day(),
            alt.Y("rate:Q", title="Beats a minute", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5)),
            alt.Color("source:N", scale=source_scale(), legend=legend),
            alt.StrokeDash("source:N", scale=alt.Scale(range=[[1, 0], [5, 2]]), legend=None),
        )
        .properties(height=130)
    )


def trial_usefulness(trials: Sequence[float], released: float | None, least: float | None) -> Figure:
    """TU in each trial and in the released file, against the study's criterion."""
    rows = [{"file": "Trials", "tu": tu} for tu in trials]
    rows += [] if released is None else [{"file": "Released file", "tu": released}]
    return Figure(_tu_layout(), {"files": pd.DataFrame(rows), "least": pd.DataFrame({"tu": [least] if least else []})})


@layout
def _tu_layout() -> alt.TopLevelMixin:
    title = "Usefulness (TU): 1 means that tachycardia minutes match exactly"
    x = alt.X("tu:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(tickCount=5, grid=False))
    y = alt.Y("file:N", title=None, sort=None, axis=alt.Axis(ticks=False, domain=False))
    least = table("least").encode(x)
    return alt.layer(
        table("files").mark_circle(size=90, opacity=0.6, color=SYNTHETIC).encode(x, y),
        least.mark_rule(color=INK, strokeDash=[4, 3]),
        least.mark_text(text="Criterion", y=-8, color=INK, fontSize=12),
    ).properties(height=55)
