"""A comparison on screen: its progress, and one of three views that fill in as runs finish."""

from collections.abc import Callable

import streamlit as st

from core.charts.comparison.view import View
from core.comparisons.comparison import Comparison
from core.comparisons.recommendation import recommend
from core.comparisons.scoring import Results, Scorer
from core.privacy.units import Unit
from core.runs.jobs import Job
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from ..widgets.jobs import live
from ..widgets.setting_controls import chosen_scoring
from .advice import attack_button, show_advice
from .chooser import comparison_menu, covers
from .criteria import carry, criteria_inputs, linked_criteria
from .figures import draw_panels, figure_controls
from .misled import setting_control, show_analyses
from .progress import show_progress

POLL_SECONDS = 2.0
SCORING_SECONDS = 0.7  # a redraw reads new runs for this long at most, so the page never freezes on a backlog
_VIEWS = {"advice": "Recommendation", "figures": "Figures", "analyses": "Would a researcher be misled?"}
_SCORER = "comparison_scorer"


def show_comparison(session: Session, comparison: Comparison) -> None:
    view = choices.chosen("tab", list(_VIEWS), "advice")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "View",
            _VIEWS,
            format_func=_VIEWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **choices.bound("tab", view),
        )
        st.caption(covers(comparison), text_alignment="right")
        comparison_menu(session, comparison)
    units = list(reversed(Unit))
    largest = min((each.unit for each in comparison.design.settings), key=units.index)
    unit, criteria = choices.chosen("needed_unit", units, largest), linked_criteria()
    if view == "advice":
        left, right = st.columns([31, 69], gap="medium")
        with left:
            st.selectbox(
                "What ε must protect",
                units,
                format_func=lambda unit: unit.phrase.capitalize(),
                help="For outside recipients, start from one whole person. ε of different units is never ranked.",
                **choices.bound("needed_unit", unit),
            )
            if (typed := criteria_inputs(criteria, unit, "compare", 1)) != criteria.for_unit(unit):
                carry(criteria := typed)
                choices.write_url()
        with right:
            _follow(
                session,
                comparison,
                lambda results, running: show_advice(
                    session, comparison, results, recommend(results.outcomes, unit, criteria), running=running
                ),
            )
    elif view == "figures":
        name, individuals = figure_controls(session, comparison)
        _follow(session, comparison, lambda results, _: _figure(session, comparison, name, results, individuals))
    else:
        best = recommend(_results(session, comparison).outcomes, unit, criteria).best
        setting = setting_control(comparison, best.outcome.setting if best else None)
        _follow(session, comparison, lambda results, _: show_analyses(results, setting))


def _figure(session: Session, comparison: Comparison, name: str, results: Results, individuals: dict[int, str]) -> None:
    height = 290 if len(individuals) > 2 else 390
    draw_panels(session, comparison, name, View(results=results, individuals=individuals, height=height))
    if name == "frontier-attack":
        attack_button(session, comparison, [outcome.setting for outcome in results.repeated if not outcome.attack])


def _results(session: Session, comparison: Comparison) -> Results:
    scorer: Scorer | None = st.session_state.get(_SCORER)
    if scorer is None or scorer.comparison is not comparison:
        scorer = st.session_state[_SCORER] = Scorer(session.runs, comparison)
    return scorer.results(chosen_scoring(), seconds=SCORING_SECONDS)


def _follow(session: Session, comparison: Comparison, show: Callable[[Results, bool], None]) -> None:
    """`show` is given the results so far, and whether more are to come."""

    def redraw(jobs: list[Job]) -> None:
        results, active = _results(session, comparison), any(job.active for job in jobs)
        with st.container(gap="xsmall"):
            show_progress(session, comparison, jobs)
            if results.unscored and not active:
                st.caption(f"Scoring {counted(results.unscored, 'more run')}…")
        if results.outcomes:
            show(results, active or results.unscored > 0)
        elif active:
            st.info("The picture appears roughly with the first runs, and then sharpens.")
        if results.unscored and not active:
            st.rerun()  # no timer is running that would come back for the rest

    live(session, comparison.tasks, redraw, every=POLL_SECONDS)
