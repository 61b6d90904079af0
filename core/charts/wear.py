"""Who wore the device when: a row for each person, across the days or across the hours of one day."""

from collections.abc import Collection, Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd

from ..data.clock import day_text
from ..data.curves import Curve
from ..data.days import DaySummary
from ..data.selection import valid_days
from .figure import Figure, Spec, layout, table
from .theme import MUTED, RAW, clock_expression, coloured, time_of_day, tooltips

CHOSEN, VALID, SHORT = "Chosen", "Valid", "Too short"
_COLOURS = {CHOSEN: RAW, VALID: f"{RAW}66", SHORT: f"{MUTED}55"}
_LONGEST_BRIDGED_GAP = 15  # minutes: some devices read no more often than this


def days_worn(
    people: Mapping[str, Sequence[DaySummary]], chosen: Collection[tuple[str, int]], min_minutes: int, *, dates: bool
) -> Figure:
    """A bar for each day, as tall as the share of it that has readings. `people` is keyed by the label to show.

    Without `dates`, days count from each person's first, and no date is sent to the browser.
    """
    rows = []
    for row, (label, days) in enumerate(people.items()):
        valid = {summary.day for summary in valid_days(list(days), min_minutes)}
        for summary in days:
            day = summary.day if dates else summary.day - days[0].day + 1
            state = CHOSEN if (summary.id, summary.day) in chosen else VALID if summary.day in valid else SHORT
            rows.append((row, label, day, day_text(day) if dates else f"Day {day}", summary.minutes, state))
    frame = pd.DataFrame(rows, columns=["row", "person", "day", "when", "minutes", "state"])
    span = (int(frame["day"].min()), int(frame["day"].max()))
    return Figure(_days_layout(tuple(people), span, dates), {"days": frame})


def hours_worn(curves: Mapping[str, Curve]) -> Figure:
    """A bar for each spell of wear in one day, keyed by the label to show."""
    rows = [
        (row, label, int(spell[0]), int(spell[-1]) + 1)
        for row, (label, curve) in enumerate(curves.items())
        for spell in np.split(curve.minute, np.flatnonzero(np.diff(curve.minute) > _LONGEST_BRIDGED_GAP) + 1)
        if len(spell)
    ]
    return Figure(
        _hours_layout(tuple(curves)), {"spells": pd.DataFrame(rows, columns=["row", "person", "minute", "end"])}
    )


def _row_a_person(bars: alt.Chart, labels: tuple[str, ...]) -> alt.Chart:
    """Rows are numbers, so that a bar can fill part of one. Labels are a parameter, so no id is run as code."""
    middles = [row + 0.5 for row in range(len(labels))]
    y = alt.Y("top:Q", title=None).scale(domain=[0, len(labels)], reverse=True, nice=False)
    bare: Spec = {"grid": False, "ticks": False, "domain": False}
    y = y.axis(values=middles, labelExpr="labels[floor(datum.value)]", labelOverlap=False, labelLimit=140, **bare)
    chart = bars.encode(y, y2="bottom:Q").add_params(alt.param(name="labels", value=list(labels)))
    height = len(labels) * (40 if len(labels) <= 5 else 26)
    return chart.properties(height=height, autosize=alt.AutoSizeParams(type="fit-x", contains="padding"))


@layout
def _days_layout(labels: tuple[str, ...], span: tuple[int, int], dates: bool) -> alt.Chart:
    first, last = span
    ticks = list(range(first, last + 1, 1 + (last - first) // 7))
    text = "utcFormat(datum.value * 864e5, '%Y-%m-%d')" if dates else "'Day ' + datum.value"
    x = alt.X("left:Q", title=None).scale(domain=[first - 0.5, last + 0.5], nice=False, zero=False)
    x = x.axis(values=ticks, labelExpr=text, grid=False, labelFlush=False, labelOverlap=True, labelSeparation=8)
    colour = coloured("state", _COLOURS).legend(orient="bottom", symbolType="square")
    tooltip = tooltips(person="Person", when="Day", minutes="Minutes worn", state="This day is")
    days = table("days").transform_calculate(
        left="datum.day - 0.45",
        right="datum.day + 0.45",
        bottom="datum.row + 0.92",
        top="datum.row + 0.92 - 0.84 * max(0.08, datum.minutes / 1440)",
    )
    return _row_a_person(days.mark_rect().encode(x, colour, x2="right:Q", tooltip=tooltip), labels)


@layout
def _hours_layout(labels: tuple[str, ...]) -> alt.Chart:
    worn = f"{clock_expression('datum.minute')} + ' to ' + {clock_expression('datum.end')}"
    spells = table("spells").transform_calculate(top="datum.row + 0.15", bottom="datum.row + 0.85", worn=worn)
    tooltip = tooltips(person="Person", worn="Worn")
    return _row_a_person(spells.mark_rect(color=RAW).encode(time_of_day(), x2="end:Q", tooltip=tooltip), labels)
