"""Encodings and layers that a comparison's charts share."""

from collections.abc import Sequence

import altair as alt

from ..theme import INK, wrapped
from .view import PICK, Palette

OPTIMUM = "#D62728"


def colour(palette: Palette) -> alt.Color:
    scale = alt.Scale(domain=[label for label, _ in palette], range=[shade for _, shade in palette])
    legend = alt.Legend(orient="top", offset=6, symbolType="circle", symbolOpacity=1, **wrapped(dict(palette)))
    return alt.Color("series:N", title=None, scale=scale, legend=legend)


def share(field: str, title: str) -> alt.Y:
    return alt.Y(f"{field}:Q", title=title, scale=alt.Scale(domain=[0, 1], padding=6), axis=alt.Axis(tickCount=5))


def epsilon_axis(basis: str, ticks: Sequence[float]) -> alt.X:
    axis = alt.Axis(values=list(ticks), format="~g", labelOverlap=True, grid=False)
    return alt.X("epsilon:Q", title=f"ε {basis}", scale=alt.Scale(type="log", nice=False, padding=14), axis=axis)


def pickable(points: alt.Chart, *tooltip: alt.Tooltip) -> alt.Chart:
    tips = [alt.Tooltip("setting:N", title="Setting"), *tooltip, alt.Tooltip("seed:Q", title="A click opens run")]
    return points.encode(tooltip=tips).add_params(alt.selection_point(name=PICK, fields=[PICK], toggle=False))


def number(field: str, title: str, pattern: str = ".2f") -> alt.Tooltip:
    return alt.Tooltip(f"{field}:Q", title=title, format=pattern)


def dashed(chart: alt.Chart) -> alt.Chart:
    return chart.mark_rule(strokeDash=[5, 4], color=INK, opacity=0.6)


def ring(chart: alt.Chart) -> alt.Chart:
    return chart.mark_point(size=330, color=OPTIMUM, strokeWidth=2.5, opacity=1)
