"""One measure's mean in each group, raw and synthetic, with its interval."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

import altair as alt
import pandas as pd

from .figure import Figure, layout, table
from .theme import source_scale, tooltips


@dataclass(frozen=True)
class Mean:
    group: str
    source: str  # Raw or Synthetic
    value: float
    low: float
    high: float


def means_by_group(means: Iterable[Mean], title: str, *, height: int) -> Figure:
    frame = pd.DataFrame(map(astuple, means), columns=["group", "source", "value", "low", "high"])
    return Figure(_layout(title, height), {"means": frame.astype(dict.fromkeys(("value", "low", "high"), float))})


@layout
def _layout(title: str, height: int) -> alt.TopLevelMixin:
    legend = alt.Legend(orient="top", offset=4, symbolOpacity=1)
    means = table("means").encode(
        alt.Y("group:N", title=None, sort=None, axis=alt.Axis(labelLimit=260), scale=alt.Scale(paddingInner=0.45)),
        alt.YOffset("source:N"),
        alt.Color("source:N", title=None, scale=source_scale(), legend=legend),
    )
    figures = [alt.Tooltip(f"{field}:Q", title=name, format=".1f") for field, name in _FIGURES.items()]
    return alt.layer(
        means.mark_rule(strokeWidth=3).encode(
            alt.X("low:Q", title=title, scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=6)), x2="high:Q"
        ),
        means.mark_circle(size=130, opacity=1).encode(x="value:Q", tooltip=[*tooltips(group="Group"), *figures]),
    ).properties(height=height)


_FIGURES = {"value": "Mean", "low": "From", "high": "To"}
