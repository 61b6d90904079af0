"""Explore's result: the finished run, a preview of it, or an older result marked as such."""

import streamlit as st

from core.data.readings import Readings
from core.runs.jobs import Job, State
from core.runs.spec import RunSpec

from ..shell.session import Session
from ..widgets.group_view import show_group_result
from ..widgets.guarantee_view import guarantee_details, guarantee_line
from ..widgets.jobs import live
from ..widgets.routine_attack import show_routine_attack
from ..widgets.text import plain
from .controls import View
from .person import show_person
from .requests import is_slow
from .status import PINNED, finished_status, unfinished_status

_LAST = "last_finished_run"
_PREVIEW = ":orange-badge[Preview] The model is still learning; the curve and the scores will change."


def show_run(session: Session, view: View) -> None:
    spec = view.spec
    live(session, [spec.task], lambda jobs: _show(session, view, jobs[0]))
    for note in spec.selection.notes:
        st.caption(plain(session.screened(note)))


def _show(session: Session, view: View, job: Job) -> None:
    spec, cache = view.spec, session.runs.cache
    synthesis = cache.synthesis(spec)
    if synthesis is None and job.state in (State.ABSENT, State.DONE) and not is_slow(session, spec):
        st.rerun()  # it left the cache a moment ago; the page's next run asks for it again
    pinned = _comparable(st.session_state.get(PINNED), spec)
    pinned_result = pinned and cache.synthesis(pinned)
    synthetic: Readings | None
    if synthesis:
        st.session_state[_LAST] = spec
        synthetic, caveat = synthesis.readings, None
    else:
        synthetic, caveat = _stand_in(session, spec, job)

    if synthesis or caveat == _PREVIEW:
        session.runs.trials.record(spec.task)

    guarantee = synthesis.guarantee if synthesis else spec.setting.guarantee(len(spec.selection.people))
    advice = spec.setting.advice(len(spec.selection.people))

    def heading() -> None:
        guarantee_line(spec.setting, guarantee)
        if advice and view.person is None:
            st.warning(plain(advice), icon=":material/group:")
        if synthesis:
            finished_status(spec, synthesis, pinned if pinned_result else None, can_pin=view.person is not None)
        else:
            unfinished_status(session, spec, job)
        if caveat:
            st.markdown(caveat)

    def attack() -> None:
        if synthesis:
            show_routine_attack(session, spec)

    if view.person is None:
        heading()
        if synthetic is not None:
            raw = session.dataset.readings(spec.selection)
            show_group_result(raw, synthetic, view.scoring, presenting=session.concealing)
        attack()
    else:
        compared = pinned_result.readings if pinned_result and pinned != spec else None
        show_person(session, view, view.person, synthetic, compared, heading=heading, attack=attack)
        if advice:
            st.warning(plain(advice), icon=":material/group:")
    with st.container(border=True):
        guarantee_details(spec.setting, guarantee)
    for note in synthesis.notes if synthesis else ():
        st.caption(plain(note))


def _stand_in(session: Session, spec: RunSpec, job: Job) -> tuple[Readings | None, str | None]:
    """What to draw until the run is done, and the words that say it is not the result."""
    if job.state is State.RUNNING and (preview := session.runs.cache.preview(spec.task, job.worker)) is not None:
        return preview, _PREVIEW
    last = _comparable(st.session_state.get(_LAST), spec)
    if last and (older := session.runs.cache.synthesis(last)):
        return older.readings, f":red-badge[Other settings] The curve and the scores are those of {last.title}."
    return None, None


def _comparable(other: RunSpec | None, spec: RunSpec) -> RunSpec | None:
    """`other`, if it was made from the same people and day and can be drawn in the same way."""
    if other is None or (other.dataset, other.selection) != (spec.dataset, spec.selection):
        return None
    return other if other.setting.generator.makes_new_people == spec.setting.generator.makes_new_people else None
