"""Explore's result: the finished run, a preview of it, or an older result marked as such."""

from collections.abc import Callable

import streamlit as st

from core import limits
from core.generators.setting import Setting
from core.privacy.guarantee import Guarantee
from core.questions.planner import typical
from core.runs.jobs import Job, State
from core.runs.spec import RunSpec

from ..shell.session import Session
from ..study.entry import take_to_study
from ..widgets.guarantee_view import guarantee_details, guarantee_line
from ..widgets.jobs import live
from ..widgets.text import plain
from .closest import show_search
from .controls import View
from .daily import show_daily
from .drawing import Made
from .group import show_group
from .person import PersonDay, show_person
from .requests import is_slow
from .risk import show_risk
from .status import PINNED, finished_status, unfinished_status

_LAST = "last_finished_run"
_PREVIEW = ":orange-badge[Preview] The model is still learning; the curve and the scores will change."


def show_run(session: Session, view: View) -> None:
    live(session, [view.spec.task], lambda jobs: _show(session, view, jobs[0]))


def _show(session: Session, view: View, job: Job) -> None:
    spec, cache = view.spec, session.runs.cache
    new_people, synthesis = spec.setting.generator.makes_new_people, cache.synthesis(spec)
    if synthesis is None and job.state in (State.ABSENT, State.DONE) and not is_slow(session, spec):
        st.rerun()  # it left the cache a moment ago; the page's next run asks for it again
    pinned = _comparable(st.session_state.get(PINNED), spec)
    pinned_result = pinned and cache.synthesis(pinned)
    learning = synthesis is None and job.state is State.RUNNING and not new_people and view.person
    preview = cache.preview(spec.task, job.worker) if learning else None
    made = Made(spec, synthesis) if synthesis else None if preview is not None else _older(session, spec)
    if synthesis:
        st.session_state[_LAST] = spec
    if synthesis or preview is not None:
        session.runs.trials.record(spec.task)

    people = len(spec.selection.people)
    guarantee = synthesis.guarantee if synthesis else spec.setting.guarantee(people)
    advice = _too_few(view, people) if new_people else spec.setting.advice(people)
    with st.container(gap="xsmall"):
        _verdict(session, spec.setting, guarantee)
        if advice:
            st.markdown(f":orange[{plain(advice)}]")
        if not synthesis:
            unfinished_status(session, spec, job)
        if preview is not None:
            st.markdown(_PREVIEW)
        elif made and not synthesis:
            st.markdown(f":red-badge[Other settings] The curve and the scores are those of {made.spec.title}.")

    def risk() -> None:
        if synthesis:
            show_risk(session, spec)

    def footer() -> None:
        if synthesis:
            finished_status(
                spec,
                synthesis,
                pinned if pinned_result else None,
                can_pin=bool(view.person) and spec.setting.needs_readings,
            )

    details: Callable[[], None] | None = None
    compared = Made(pinned, pinned_result) if pinned and pinned_result and pinned != spec else None
    if not spec.setting.needs_readings:
        if made:
            show_daily(session, view, made, footer=footer)
            risk()
    elif not view.person:
        details = show_group(session, view, made, risk=risk, footer=footer) if made else None
    elif new_people:
        person, day = view.person, PersonDay.closest(session, view, view.person, made, compared)

        def search_and_footer() -> None:
            if made and synthesis and not session.concealing:
                show_search(session, made, person, day.curves["Raw"])
            footer()

        details = show_person(day, risk=risk, footer=search_and_footer)
    else:
        synthetic = made.synthesis.readings if made else preview
        day = PersonDay.own(session, view, view.person, synthetic, compared.synthesis.readings if compared else None)
        details = show_person(day, risk=risk, footer=footer)
    left_out = ", and what was left out" if spec.selection.notes else ""
    with st.expander(f"What is not protected{left_out}", key="details"):
        guarantee_details(spec.setting, guarantee)
        if details:
            details()
        for note in (*(synthesis.notes if synthesis else ()), *spec.selection.notes):
            st.caption(plain(session.screened(note)))


def _verdict(session: Session, setting: Setting, guarantee: Guarantee) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        guarantee_line(setting, guarantee, with_odds=False)
        within_limit = setting.unit.covers_person and setting.epsilon <= limits.PERSON_EPSILON
        if st.button(
            "Start a release",
            type="primary" if within_limit and not setting.generator.release_refusal else "secondary",
            icon=":material/arrow_forward:",
            key="start_release",
        ):
            take_to_study(session, setting)


def _too_few(view: View, people: int) -> str | None:
    """A warning for an individual's view. The group's chart says for itself what is noise."""
    if not (view.person and (request := view.spec.setting.request)):
        return None
    checks = typical(request, max(people, 1), view.spec.setting.epsilon)
    return None if any(each["answered"] for each in checks) else "Too few people at this ε: expect mostly noise."


def _older(session: Session, spec: RunSpec) -> Made | None:
    """The last finished trial, to draw until the new one is done."""
    last = _comparable(st.session_state.get(_LAST), spec)
    older = last and session.runs.cache.synthesis(last)
    return Made(last, older) if last and older else None


def _comparable(other: RunSpec | None, spec: RunSpec) -> RunSpec | None:
    """`other`, if it was made from the same people and day and can be drawn in the same way."""
    if other is None or (other.dataset, other.selection) != (spec.dataset, spec.selection):
        return None
    kinds = {(each.setting.generator.makes_new_people, each.setting.needs_readings) for each in (other, spec)}
    return other if len(kinds) == 1 else None
