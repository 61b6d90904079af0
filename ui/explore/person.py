"""One individual: the overlay on the left, the gauges on the right."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.charts.overlay import overlay, tp_through_the_day
from core.data.curves import Curve, single_day_curves
from core.data.readings import Readings
from core.evaluation.metrics import slope_errors
from core.evaluation.realism import measure_realism
from core.evaluation.scores import Scoring, score_curves

from ..shell.session import Session
from ..widgets.charts import draw
from ..widgets.realism_view import realism_panel
from .controls import View
from .group import CHART_SHARES
from .scores import score_panel


def show_person(
    session: Session,
    view: View,
    person: str,
    synthetic: Readings | None,
    pinned: Readings | None,
    *,
    attack: Callable[[], None],
    footer: Callable[[], None],
) -> Callable[[], None]:
    """Returns what draws its details."""
    selection = view.spec.selection
    one_day = replace(selection, person_days=tuple(pair for pair in selection.person_days if pair[0] == person))
    tables = {"Raw": session.dataset.readings(one_day), "Synthetic": synthetic, "Pinned": pinned}
    curves = {name: _curve(table, person) for name, table in tables.items() if table is not None}
    raw = curves["Raw"]
    scores = {name: score_curves(raw, curve, view.scoring) for name, curve in curves.items() if name != "Raw"}
    left, right = st.columns(CHART_SHARES, gap="medium")
    with left, st.container(gap=None):
        if session.concealing:
            shown = {
                name: curves[name] for name, s in scores.items() if not session.conceals_curve(s.routine_similarity)
            }
            _concealed_chart(shown, view.scoring, withheld=len(shown) < len(scores))
        else:
            _charts(curves, view.scoring)
        footer()
    with right:
        if "Synthetic" in scores:
            score_panel(scores["Synthetic"], scores.get("Pinned"), view.scoring, attack)
            if not len(curves["Synthetic"]):
                st.caption("This person is missing from the synthetic data, and is scored as an empty curve.")
        else:
            st.caption("The gauges appear with the synthetic curve.")

    def details() -> None:
        if "Synthetic" in curves:
            realism_panel(measure_realism(raw, curves["Synthetic"]))
        st.caption(
            "Marks along the chart's top are tachycardia minutes, shading is activity, and the bars show where TP is "
            "won and lost. Hover for values, Shift and scroll to zoom, double-click to reset."
        )

    return details


def _curve(readings: Readings, person: str) -> Curve:
    return single_day_curves(readings.only([person]))[person]


def _charts(curves: dict[str, Curve], scoring: Scoring) -> None:
    chart = overlay(curves, scoring.threshold, height=350, activity=True)
    draw(chart, alt="Raw and synthetic heart rate over the 24 hours", key="overlay")
    if "Synthetic" in curves:
        minutes, errors = slope_errors(curves["Raw"], curves["Synthetic"], scoring.minutes)
        draw(tp_through_the_day(minutes, errors, scoring.pif), alt="TP of each half hour of the day", key="tp_strip")


def _concealed_chart(curves: dict[str, Curve], scoring: Scoring, *, withheld: bool) -> None:
    if curves:
        draw(overlay(curves, scoring.threshold, height=390), alt="Synthetic heart rate over the 24 hours")
    if withheld:
        st.info("This setting's curve follows the real day so closely that presenter mode hides it too.")
    st.caption("Presenter mode hides raw curves of real data.")
