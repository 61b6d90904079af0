"""Precision and risk against ε, for one question of a request."""

import altair as alt
import numpy as np
import pandas as pd

from ..privacy.guarantee import best_guess_rate
from ..questions.checks import resolved
from ..questions.planner import promised
from ..questions.request import Request
from ..questions.wording import check_unit
from .figure import Figure, layout, table
from .theme import ACCENT, INK, MUTED, RAW, SYNTHETIC

_EPSILONS = (0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10)


def trade_off(
    request: Request, people: int, question: int, *, limit: float, chosen: float | None, height: int
) -> Figure:
    """The chart for one question, which `question` gives as an index into the planner's checks."""
    epsilons = sorted({*_EPSILONS, limit, chosen or limit})
    checks = [promised(request, people, epsilon)[question] for epsilon in epsilons]
    last = checks[-1]
    times = 100 if check_unit(last) == "points" else 1
    shown = times * np.array([resolved(each) for each in checks], float)
    levels = {"raw data": times * last["raw"]} | ({"matters": times * last["needed"]} if last["needed"] else {})
    at_limit = np.nan_to_num(shown[epsilons.index(limit)])
    top = float(f"{max(2.5 * max(levels.values()), 1.4 * at_limit) or 1:.2g}")
    curves = pd.DataFrame(
        {"epsilon": epsilons, "shown": shown, "risk": [100 * best_guess_rate(each) for each in epsilons]}
    )
    tables = {
        "curves": curves,
        "chosen": curves[curves["epsilon"] == chosen],
        "levels": pd.DataFrame({"label": list(levels), "shown": list(levels.values())}),
        "limit": pd.DataFrame({"epsilon": [limit]}),
    }
    return Figure(_layout(check_unit(last), top, (epsilons[0], epsilons[-1]), height), tables)


@layout
def _layout(unit: str, top: float, span: tuple[float, float], height: int) -> alt.TopLevelMixin:
    across = alt.Axis(values=[0.2, 0.5, 1, 2, 3, 5, 10], format="~g", grid=False)
    x = alt.X("epsilon:Q", title="Privacy cost ε", scale=alt.Scale(type="log", domain=span, nice=False), axis=across)
    left = alt.Axis(titleColor=ACCENT, tickCount=4, grid=False)
    y = alt.Y(
        "shown:Q", title=f"Precision ({unit})" if unit else "Precision", scale=alt.Scale(domain=[0, top]), axis=left
    )
    right = alt.Axis(orient="right", titleColor=SYNTHETIC, tickCount=5, grid=False)
    risk = alt.Y("risk:Q", title="Right guesses (%)", scale=alt.Scale(domain=[50, 100]), axis=right)
    colours = alt.Color("label:N", scale=alt.Scale(domain=["raw data", "matters"], range=[RAW, MUTED]), legend=None)
    levels, limit = table("levels").encode(y), table("limit").encode(x)
    labels = levels.encode(text="label:N")
    matters, raw = (labels.transform_filter(alt.datum.label == name) for name in ("matters", "raw data"))
    precision = alt.layer(
        levels.mark_rule(strokeDash=[5, 4], strokeWidth=1.5).encode(colours),
        matters.mark_text(x=4, align="left", dy=-8, color=INK, fontSize=13),
        raw.mark_text(x="width", align="right", dy=10, color=INK, fontSize=13),  # where no curve runs
        table("curves").mark_line(color=ACCENT, strokeWidth=3, clip=True).encode(x, y),
        table("chosen").mark_circle(color=ACCENT, size=130, opacity=1, clip=True).encode(x, y),
        limit.mark_rule(color=INK),
        limit.mark_text(text="limit", y=-7, color=INK, fontSize=13),
    )
    risks = alt.layer(
        table("curves").mark_line(color=SYNTHETIC, strokeWidth=3).encode(x, risk),
        table("chosen").mark_circle(color=SYNTHETIC, size=130, opacity=1).encode(x, risk),
    )
    return alt.layer(precision, risks).resolve_scale(y="independent").properties(height=height)
