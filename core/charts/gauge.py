"""A half-circle gauge for a score from 0 to 1."""

import math
from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from .figure import Figure, Spec, layout, table
from .theme import ACCENT, INK, TRACK, tooltips

WIDTH, HEIGHT = 150, 96
_CENTRE: Spec = {"x": WIDTH / 2, "y": HEIGHT - 16}
_OUTER, _INNER = 60, 43


def gauge(value: float, marks: Mapping[str, float] | None = None) -> Figure:
    """`marks` are labelled ticks, such as what an unrelated day scores. The first label stands above the dial."""
    marks = marks or {}
    ticks = pd.DataFrame({"label": np.array([*marks], str), "value": np.array([*marks.values()], float)})
    return Figure(_layout(), {"score": pd.DataFrame({"value": [value]}), "marks": ticks})


@layout
def _layout() -> alt.TopLevelMixin:
    start = 1.5 * math.pi  # clockwise from the top
    angle = f"{start} + PI * datum.value"
    score = table("score").transform_calculate(angle=angle)
    marks = table("marks").transform_calculate(angle=angle, before=f"{angle} - 0.02", after=f"{angle} + 0.02")
    ring: Spec = {"radius": _OUTER, "radius2": _INNER, "theta": start, **_CENTRE}
    sides: Spec = {"theta": alt.expr("datum.before"), "theta2": alt.expr("datum.after")}
    ticks = marks.mark_arc(radius=_OUTER + 4, radius2=_INNER - 3, color=INK, **sides, **_CENTRE)
    first_mark = marks.transform_window(place="row_number()").transform_filter("datum.place == 1")
    return alt.layer(
        score.mark_arc(theta2=start + math.pi, color=TRACK, **ring),
        score.mark_arc(color=ACCENT, theta2=alt.expr("datum.angle"), **ring),
        ticks.encode(tooltip=[*tooltips(label="Mark"), alt.Tooltip("value:Q", title="Score", format=".2f")]),
        first_mark.mark_text(x=WIDTH / 2, y=6, fontSize=12, color=INK).encode(text="label:N"),
        score.mark_text(fontSize=28, fontWeight=600, baseline="bottom", dy=3, color=INK, **_CENTRE).encode(
            text=alt.Text("value:Q", format=".2f")
        ),
        *(
            score.mark_text(text=text, dx=side * (_OUTER + _INNER) / 2, dy=9, fontSize=12, color=INK, **_CENTRE)
            for text, side in (("0", -1), ("1", 1))
        ),
    ).properties(width=WIDTH, height=HEIGHT, padding=0, autosize=alt.AutoSizeParams(type="none"))
