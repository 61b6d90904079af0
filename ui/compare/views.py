"""A comparison on screen: its progress, and one of three views that fill in as runs finish."""

from collections.abc import Callable

import streamlit as st

from core.charts.comparison.view import View
from core.comparisons import store
from core.comparisons.comparison import Comparison
from core.comparisons.needs import Needs
from core.comparisons.recommendation import Recommendation, recommend
from core.comparisons.scoring import Results, Scorer
from core.runs.jobs import Job
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from ..widgets.jobs import live
from ..widgets.setting_controls import chosen_scoring
from .advice import attack_button, show_advice
from .analyses import setting_control, show_analyses
from .chooser import comparison_menu, covers
from .figures import draw_panels, figure_controls
from .needs import needs_inputs, open_study, show_study_needs, study_needs
from .progress import show_progress

POLL_SECONDS = 2.0
SCORING_SECONDS = 0.7  # a redraw reads new runs for this long at most, so the page never freezes on a backlog
_VIEWS = {"advice": "Recommendation", "figures": "Figures", "analyses": "Would a researcher be misled?"}
_SCORER = "comparison_scorer"


def show_comparison(session: Session, stored: store.Stored) -> None:
    comparison = stored.comparison
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            "View",
            _VIEWS,
            format_func=_VIEWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            default="advice",
            **choices.own_view("tab"),
        )
        st.caption(covers(comparison), text_alignment="right")
        comparison_menu(session, comparison)
    study = open_study(session)
    needs, request = (study_needs(study), study.terms.request) if study else (stored.needs, None)

    def keep(changed: Needs) -> None:
        store.save(comparison, changed)

    def advice(results: Results) -> Recommendation:
        return recommend(results.outcomes, needs.unit, needs.criteria, request)

    if view == "advice":
        left, right = st.columns([27, 73], gap="medium")
        with left:
            if study:
                show_study_needs(study)
            else:
                needs_inputs(needs, keep, 1)
        with right:
            _follow(
                session,
                comparison,
                lambda results, running: show_advice(session, comparison, results, advice(results), running=running),
            )
    elif view == "figures":
        name, individuals = figure_controls(session, comparison)
        _follow(session, comparison, lambda results, _: _figure(session, comparison, name, results, individuals))
    else:
        best = advice(_results(session, comparison)).best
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
    """Call `show` with the results so far and whether more are to come, and again as runs finish."""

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
