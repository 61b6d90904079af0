"""One colour for raw, one for synthetic, one for each generator: fit for colour-blind viewers, light or dark."""

from collections.abc import Iterable, Mapping
from typing import Any

import altair as alt

from ..data.clock import MINUTES_A_DAY

RAW = "#2478B7"
SYNTHETIC = "#E0690B"
MUTED = "#8A909B"
TRACK = "#8A909B33"  # the empty part of a gauge or bar
ACCENT = "#178A92"
INK = "currentColor"  # for text and rules: follows the page's theme, and is black in a file

_GENERATORS = {
    "timeblind": "#009E73",
    "dpctgan": "#7A5BD6",
    "patectgan": "#CC79A7",
    "mwem": "#D9A400",
    "laplace": MUTED,
    "smartnoise-dpctgan": "#B3A2EC",
    "smartnoise-patectgan": "#9C3D6E",
    "smartnoise-mwem": "#8C6D1F",
    "smartnoise-mst": "#7FBF9E",
    "smartnoise-aim": "#5C7C8A",
}


def generator_colour(name: str) -> str:
    return _GENERATORS.get(name, ACCENT)


def source_scale() -> alt.Scale:
    """For a field whose values are "Raw" and "Synthetic"."""
    return alt.Scale(domain=["Raw", "Synthetic"], range=[RAW, SYNTHETIC])


def clock_expression(minute: str) -> str:
    """A Vega expression that writes a minute of the day as HH:MM."""
    return f"format(floor({minute} / 60), '02d') + ':' + format(floor({minute} % 60), '02d')"


def time_of_day() -> alt.X:
    """An x axis over the 24 hours, for the field `minute`."""
    axis = alt.Axis(
        values=list(range(0, MINUTES_A_DAY + 1, 180)), labelExpr=clock_expression("datum.value"), grid=False
    )
    return alt.X("minute:Q", title=None, scale=alt.Scale(domain=[0, MINUTES_A_DAY], nice=False), axis=axis)


def heart_rate(field: str = "rate") -> alt.Y:
    return alt.Y(f"{field}:Q", title="Heart rate (bpm)")


def coloured(field: str, colours: Mapping[str, str]) -> alt.Color:
    """A fixed colour for each value of the field."""
    return alt.Color(f"{field}:N", title=None, scale=alt.Scale(domain=list(colours), range=list(colours.values())))


def wrapped(labels: Iterable[str]) -> dict[str, Any]:
    """Keywords for a legend that takes as many rows as the chart's width needs, and cuts no label."""
    pixels = 30 + 7 * max(map(len, labels), default=0)
    return {"columns": alt.expr(f"max(1, floor(width / {pixels}))"), "labelLimit": 0}


def tooltips(**titles: str) -> list[alt.Tooltip]:
    """For fields that are shown as they are."""
    return [alt.Tooltip(f"{field}:N", title=title) for field, title in titles.items()]
