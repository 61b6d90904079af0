"""Daily figures over some days."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from ..data.person_days import PersonDays
from ..signals.measure import Measure
from .figure import Figure, layout, table
from .theme import source_scale

DAYS_SHOWN = 28


def days_of_people(measure: Measure, people: Mapping[str, PersonDays], *, height: int) -> Figure:
    """One person each under "Raw" and "Synthetic". Days count from each one's first, so no date is sent."""
    frames = []
    for source, own in people.items():
        day, values = own.day - own.day[:1] + 1, own.column(measure.name)
        shown = ~np.isnan(values) & (day <= DAYS_SHOWN)
        day, values = day[shown], values[shown]
        stretch = np.cumsum(np.diff(day, prepend=0) > 1)  # no line is drawn across a gap
        frames.append(pd.DataFrame({"source": source, "day": day, "value": values, "stretch": stretch}))
    title = f"{measure.label} ({measure.unit})" if measure.unit not in ("", measure.name) else measure.label
    return Figure(_layout(title, height), {"days": pd.concat(frames, ignore_index=True)})


@layout
def _layout(title: str, height: int) -> alt.TopLevelMixin:
    days = alt.Axis(tickMinStep=1, labelExpr="'Day ' + datum.value", grid=False)
    return (
        table("days")
        .mark_line(point=True, strokeWidth=1.5)
        .encode(
            alt.X("day:Q", title=None, axis=days, scale=alt.Scale(zero=False, nice=False, padding=12)),
            alt.Y("value:Q", title=None, scale=alt.Scale(zero=False), axis=alt.Axis(minExtent=52)),
            alt.Color(
                "source:N",
                title=title,
                scale=source_scale(),
                legend=alt.Legend(orient="top", titleOrient="left", titleLimit=0),
            ),
            detail="stretch:N",
            tooltip=[alt.Tooltip("day:Q", title="Day"), alt.Tooltip("value:Q", title=title, format=",.4~f")],
        )
        .properties(height=height)
    )
