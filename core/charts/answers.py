"""A noisy histogram with its error bars."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from .figure import Figure, layout, table
from .theme import INK, SYNTHETIC


def answer_bars(answers: Sequence[Mapping[str, object]]) -> Figure:
    """Each answer has a label, a value, and the low and high ends of its interval."""
    return Figure(_layout(), {"answers": pd.DataFrame(answers)})


@layout
def _layout() -> alt.TopLevelMixin:
    figures = [alt.Tooltip(f"{name}:Q", title=name.capitalize(), format=".1f") for name in ("value", "low", "high")]
    base = table("answers").encode(
        alt.Y("label:N", title=None, sort=None, axis=alt.Axis(labelLimit=200, labelOverlap=False)), tooltip=figures
    )
    title = "Share (%), with 95% error bars"
    return alt.layer(
        base.mark_bar(color=SYNTHETIC).encode(alt.X("value:Q", title=title)),
        base.mark_rule(color=INK, strokeWidth=1.5).encode(alt.X("low:Q", title=title), x2="high:Q"),
    ).properties(height=260)
