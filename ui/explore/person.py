"""One individual: the overlay on the left, the gauges on the right."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import streamlit as st

from core.charts.figure import Figure
from core.charts.overlay import overlay, tp_through_the_day
from core.data.curves import Curve, single_day_curves
from core.data.readings import Readings
from core.evaluation.metrics import slope_errors
from core.evaluation.realism import measure_realism
from core.evaluation.scores import Score, Scoring, score_curves

from ..shell.session import Session
from ..widgets.realism_view import realism_panel
from .controls import View
from .scene import CHART_SHARES, Scene
from .scores import person_gauges


@dataclass(frozen=True)
class PersonDay:
    """The curves "Raw" and, as far as they exist, "Synthetic" and "Pinned"."""

    session: Session
    curves: dict[str, Curve]
    scoring: Scoring

    @classmethod
    def of(
        cls, session: Session, view: View, person: str, synthetic: Readings | None, pinned: Readings | None
    ) -> "PersonDay":
        tables = {"Raw": session.readings_of(person, view.spec.selection), "Synthetic": synthetic, "Pinned": pinned}
        own = {name: table.only([person]) for name, table in tables.items() if table is not None}
        return cls(session, {name: single_day_curves(table)[person] for name, table in own.items()}, view.scoring)

    @cached_property
    def scores(self) -> dict[str, Score]:
        raw = self.curves["Raw"]
        return {name: score_curves(raw, curve, self.scoring) for name, curve in self.curves.items() if name != "Raw"}

    @property
    def withheld(self) -> list[str]:
        return [name for name, score in self.scores.items() if self.session.conceals_curve(score.routine_similarity)]

    def scene(self) -> Scene:
        scored = self.scored()
        return Scene({**self._overlay(), **scored.charts}, scored.gauges)

    def at_pif(self, pif: float) -> "PersonDay":
        return replace(self, scoring=replace(self.scoring, pif=pif))

    def scored(self) -> Scene:
        """The part of the scene that depends on PIF."""
        if "Synthetic" not in self.curves:
            return Scene({})
        gauges = person_gauges(self.scores["Synthetic"], self.scores.get("Pinned"), self.scoring)
        if self.session.concealing:
            return Scene({}, gauges)
        minutes, errors = slope_errors(self.curves["Raw"], self.curves["Synthetic"], self.scoring.minutes)
        return Scene({"TP of each half hour of the day": tp_through_the_day(minutes, errors, self.scoring.pif)}, gauges)

    def _overlay(self) -> dict[str, Figure]:
        threshold = self.scoring.threshold
        if not self.session.concealing:
            chart = overlay(self.curves, threshold, height=350, activity=True)
            return {"Raw and synthetic heart rate over the 24 hours": chart}
        shown = {name: self.curves[name] for name in self.scores if name not in self.withheld}
        return {"Synthetic heart rate over the 24 hours": overlay(shown, threshold, height=390)} if shown else {}


def show_person(
    day: PersonDay, scene: Scene, *, attack: Callable[[], None], footer: Callable[[], None]
) -> Callable[[], None]:
    """Returns what draws its details."""
    session, synthetic = day.session, day.curves.get("Synthetic")
    left, right = st.columns(CHART_SHARES, gap="medium")
    with left, st.container(gap=None):
        scene.draw_charts(session)
        if session.concealing:
            if day.withheld:
                st.info("This setting's curve follows the real day so closely that presenter mode hides it too.")
            st.caption("Presenter mode hides raw curves of real data.")
        footer()
    with right:
        scene.draw_gauges(session, attack)
        if synthetic is None:
            st.caption("The gauges appear with the synthetic curve.")
        elif not len(synthetic):
            st.caption("This person is missing from the synthetic data, and is scored as an empty curve.")

    def details() -> None:
        if synthetic is not None:
            realism_panel(measure_realism(day.curves["Raw"], synthetic))
        st.caption(
            "Marks along the chart's top are tachycardia minutes, shading is activity, and the bars show where TP is "
            "won and lost. Hover for values, Shift and scroll to zoom, double-click to reset."
        )

    return details
