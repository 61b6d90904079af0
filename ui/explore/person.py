"""One individual: the overlay on the left, the gauges on the right."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from core.charts.figure import Figure
from core.charts.overlay import overlay, tp_through_the_day
from core.data.curves import Curve, single_day_curves
from core.data.readings import Readings
from core.evaluation.groups import first_curve
from core.evaluation.metrics import slope_errors
from core.evaluation.realism import measure_realism
from core.evaluation.scores import Score, Scoring, score_curves

from ..shell.session import Session
from ..widgets.realism_view import realism_panel
from .closest import day_search
from .controls import View
from .drawing import Gauge, Made, chart_and_gauges, draw_charts, draw_gauges
from .scores import person_gauges


@dataclass(frozen=True)
class PersonDay:
    """The curves "Raw" and, as far as they exist, "Synthetic" and "Pinned"."""

    session: Session
    curves: dict[str, Curve]
    scoring: Scoring
    searched: bool = False  # the synthetic curves are the closest in their files, and not the person's own

    @classmethod
    def own(
        cls, session: Session, view: View, person: str, synthetic: Readings | None, pinned: Readings | None
    ) -> "PersonDay":
        tables = {"Raw": session.readings_of(person, view.spec.selection), "Synthetic": synthetic, "Pinned": pinned}
        own = {name: table.only([person]) for name, table in tables.items() if table is not None}
        return cls(session, {name: single_day_curves(table)[person] for name, table in own.items()}, view.scoring)

    @classmethod
    def closest(cls, session: Session, view: View, person: str, made: Made | None, pinned: Made | None) -> "PersonDay":
        raw, trials = (
            first_curve(session.readings_of(person, view.spec.selection)),
            {"Synthetic": made, "Pinned": pinned},
        )
        found = {name: day_search(trial).closest(raw) for name, trial in trials.items() if trial}
        return cls(session, {"Raw": raw, **found}, view.scoring, searched=True)

    @cached_property
    def scores(self) -> dict[str, Score]:
        raw = self.curves["Raw"]
        return {name: score_curves(raw, curve, self.scoring) for name, curve in self.curves.items() if name != "Raw"}

    @property
    def withheld(self) -> list[str]:
        if self.searched and self.session.concealing:  # it was picked for its likeness
            return list(self.scores)
        return [name for name, score in self.scores.items() if self.session.conceals_curve(score.routine_similarity)]

    def gauges(self) -> list[Gauge]:
        if "Synthetic" not in self.curves:
            return []
        return person_gauges(self.scores["Synthetic"], self.scores.get("Pinned"), self.scoring, searched=self.searched)

    def charts(self) -> dict[str, Figure]:
        charts = self._overlay()
        if "Synthetic" in self.curves and not self.session.concealing:
            minutes, errors = slope_errors(self.curves["Raw"], self.curves["Synthetic"], self.scoring.minutes)
            charts["TP of each half hour of the day"] = tp_through_the_day(minutes, errors, self.scoring.pif)
        return charts

    def _overlay(self) -> dict[str, Figure]:
        threshold = self.scoring.threshold
        if not self.session.concealing:
            chart = overlay(self.curves, threshold, height=330, activity=True)
            return {"Raw and synthetic heart rate over the 24 hours": chart}
        shown = {name: self.curves[name] for name in self.scores if name not in self.withheld}
        return {"Synthetic heart rate over the 24 hours": overlay(shown, threshold, height=390)} if shown else {}


def show_person(day: PersonDay, *, risk: Callable[[], None], footer: Callable[[], None]) -> Callable[[], None]:
    """Draw the overlay and the gauges. Returns a function that draws the details, for the page's fold."""
    session, synthetic = day.session, day.curves.get("Synthetic")
    left, right = chart_and_gauges()
    with left, st.container(gap=None):
        draw_charts(day.charts())
        if session.concealing:
            if day.searched:
                st.info("The closest synthetic day is picked for its likeness, so presenter mode hides it too.")
            elif day.withheld:
                st.info("This setting's curve follows the real day so closely that presenter mode hides it too.")
            st.caption("Presenter mode hides raw curves of real data.")
        footer()
    with right:
        draw_gauges(day.gauges())
        risk()
        if synthetic is None:
            st.caption("The gauges appear with the synthetic curve.")
        elif not len(synthetic) and not day.searched:
            st.caption("This person is missing from the synthetic data, and is scored as an empty curve.")

    def details() -> None:
        if synthetic is not None:
            realism_panel(measure_realism(day.curves["Raw"], synthetic))
        st.caption(
            "Marks along the chart's top are tachycardia minutes, shading is activity, and the bars show where TP is "
            "won and lost. Hover for values, Shift and scroll to zoom, double-click to reset."
        )

    return details
