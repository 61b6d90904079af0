"""A raw and a synthetic group side by side: their days, and their tachycardia minutes."""

from collections.abc import Mapping
from itertools import pairwise

import altair as alt
import numpy as np
import pandas as pd

from ..arrays import Floats
from ..evaluation.groups import BLOCKS, GroupScore
from ..evaluation.metrics import BLOCK_MINUTES
from .figure import Figure, layout, table
from .theme import clock_expression, heart_rate, source_scale, time_of_day, tooltips, wrapped

FEWEST_TO_SHOW = 5  # people behind each point of a raw average that an audience may see
_BIN_WIDTHS = (1, 2, 5, 10, 20, 30, 50, 100, 200)
_BINS = 8
_AXIS_WIDTH = 32  # the same in both charts, so that they line up


def group_days(score: GroupScore, *, conceal: bool = False, height: int = 240) -> Figure:
    """The median day and the band of days of each group.

    A median or a band's edge can follow one person. So with `conceal` the lines are averages over people, the raw
    one only where enough people stand behind it, and there is no raw band.
    """
    raw, synthetic = score.raw, score.synthetic
    if conceal:
        nothing = np.full(BLOCKS, np.nan)
        average = np.where(raw.wearers >= FEWEST_TO_SHOW, raw.average_day, np.nan)
        days = [_day("Raw", average, nothing, nothing)]
    else:
        days = [_day("Raw", raw.median_day, raw.band_low, raw.band_high)]
    middle = synthetic.average_day if conceal else synthetic.median_day
    days.append(_day("Synthetic", middle, synthetic.band_low, synthetic.band_high))
    return Figure(
        _days_layout("Average" if conceal else "Median", height), {"days": pd.concat(days, ignore_index=True)}
    )


def _day(source: str, middle: Floats, low: Floats, high: Floats) -> pd.DataFrame:
    minute = (np.arange(BLOCKS) + 0.5) * BLOCK_MINUTES
    return pd.DataFrame({"source": source, "minute": minute, "middle": middle, "low": low, "high": high})


@layout
def _days_layout(middle: str, height: int) -> alt.TopLevelMixin:
    legend = alt.Legend(orient="top", symbolOpacity=1, symbolType="square", offset=4)
    days = table("days").encode(time_of_day(), alt.Color("source:N", title=None, scale=source_scale(), legend=legend))

    def rate(field: str) -> alt.Y:
        return heart_rate(field).scale(zero=False).axis(tickCount=5, minExtent=_AXIS_WIDTH, maxExtent=_AXIS_WIDTH)

    value = alt.Tooltip("middle:Q", title=f"{middle} (bpm)", format=".0f")
    return alt.layer(
        days.mark_area(opacity=0.12, aria=False).encode(rate("low"), y2="high:Q"),
        *(days.mark_line(strokeWidth=0.8, opacity=0.6, aria=False).encode(rate(edge)) for edge in ("low", "high")),
        days.mark_line(strokeWidth=2.5, aria=False).encode(rate("middle")),
        days.transform_calculate(From=clock_expression(f"(datum.minute - {BLOCK_MINUTES / 2})"))
        .mark_circle(size=260, opacity=0, aria=False)
        .encode(rate("middle"), tooltip=[*tooltips(source="Data", From="Half hour from"), value]),
    ).properties(height=height)


def days_by_category(days: Mapping[str, Mapping[str, Floats]], *, height: int) -> Figure:
    """The average day of each category, under "Raw" and "Synthetic". It shows attributes: not for an audience."""
    minute = (np.arange(BLOCKS) + 0.5) * BLOCK_MINUTES
    categories = tuple(category for own in days.values() for category in own)
    rows = [
        pd.DataFrame({"source": source, "group": category, "minute": minute, "rate": day})
        for source, own in days.items()
        for category, day in own.items()
    ]
    return Figure(_categories_layout(categories, height), {"days": pd.concat(rows, ignore_index=True)})


@layout
def _categories_layout(categories: tuple[str, ...], height: int) -> alt.Chart:
    legend = alt.Legend(orient="top", symbolType="stroke", symbolStrokeWidth=2.5, symbolSize=600, offset=4)
    below = alt.Legend(
        orient="bottom", symbolType="stroke", symbolStrokeWidth=2.5, symbolSize=600, offset=4, **wrapped(categories)
    )
    return (
        table("days")
        .mark_line(strokeWidth=2.5, aria=False)
        .encode(
            time_of_day(),
            heart_rate().title("Average heart rate (bpm)").scale(zero=False).axis(tickCount=6),
            alt.Color("source:N", title=None, scale=source_scale(), legend=legend),
            alt.StrokeDash("group:N", title=None, sort=None, legend=below),
            tooltip=[*tooltips(source="Data", group="Group"), alt.Tooltip("rate:Q", title="bpm", format=".0f")],
        )
        .properties(height=height)
    )


def minutes_by_person(score: GroupScore, *, height: int = 160) -> Figure:
    """The share of each group's people by their mean tachycardia minutes a day. Only binned counts are sent."""
    groups = {"Raw": score.raw.person_minutes, "Synthetic": score.synthetic.person_minutes}
    # The last bin is open, so that a few extreme people neither squeeze the others together nor stand out.
    most = np.percentile(np.concatenate([[0], *groups.values()]), 90)
    edges = next(width for width in _BIN_WIDTHS if most <= width * _BINS) * np.arange(_BINS)
    labels = [*(f"{low}–{high}" for low, high in pairwise(edges)), f"{edges[-1]}+"]
    bars = []
    for source, minutes in groups.items():
        people = np.histogram(minutes, [*edges, np.inf])[0]
        share = people / max(len(minutes), 1)
        bars.append(pd.DataFrame({"source": source, "minutes": labels, "people": people, "share": share}))
    return Figure(_minutes_layout(height), {"bars": pd.concat(bars, ignore_index=True)})


@layout
def _minutes_layout(height: int) -> alt.Chart:
    share_axis = alt.Axis(format=".0%", tickCount=3, minExtent=_AXIS_WIDTH, maxExtent=_AXIS_WIDTH)
    return (
        table("bars")
        .mark_bar()
        .encode(
            alt.X("minutes:N", title="Tachycardia minutes a day", sort=None, axis=alt.Axis(labelAngle=0)),
            alt.Y("share:Q", title="People", axis=share_axis),
            alt.XOffset("source:N"),
            alt.Color("source:N", scale=source_scale(), title=None, legend=alt.Legend(orient="top", offset=4)),
            tooltip=tooltips(source="Data", minutes="Minutes a day", people="People"),
        )
        .properties(height=height)
    )
