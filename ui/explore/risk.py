"""One line on risk, the same for every generator: what is guaranteed for a whole person, and our best attack."""

import streamlit as st

from core.errors import InputError
from core.evaluation.attacks.rounds import TooLittleDataError
from core.evaluation.attacks.wording import best_success, times_in
from core.generators.setting import Setting
from core.privacy.guarantee import guesses_text
from core.runs.attacks import AttackSpec
from core.runs.jobs import Job, Priority, State
from core.runs.spec import RunSpec
from core.text import duration

from ..attack.requests import chosen_attack, takes_longer_than
from ..shell.session import Session
from ..widgets.jobs import live
from ..widgets.running_work import WAITING
from ..widgets.text import plain

UNASKED_SECONDS = 30  # an attack this short runs by itself, while nothing else does


def show_risk(session: Session, run: RunSpec) -> None:
    """Show the line on risk. A quick attack is queued in place of this tab's last one, and is not waited for."""
    owner, guaranteed = session.owner("explore-attack"), _guaranteed(run.setting)
    try:
        spec = chosen_attack(session, run.setting)
    except InputError as error:
        session.runs.queue.drop_owner(owner)
        why = "It needs more days or more people." if isinstance(error, TooLittleDataError) else error.message
        st.markdown(f"{guaranteed} No attack was tried. {plain(session.screened(why))}")
        return
    slow = takes_longer_than(spec, UNASKED_SECONDS)
    # An idle job waits until nothing else runs, which beside slow work could be hours.
    priority = Priority.SOON if session.runs.queue.work() else Priority.IDLE
    session.runs.want(owner, [] if slow else [spec.task], priority)
    live(session, [spec.task], lambda jobs: _show(session, spec, jobs[0], guaranteed), every=1.0)


def _guaranteed(setting: Setting) -> str:
    if setting.unit.covers_person and not setting.generator.reference:
        guesses = guesses_text(setting.epsilon, setting.delta)
        return f"**Risk to a whole person.** Guaranteed: {guesses} right guesses in 100."
    return "**Risk to a whole person.** Guaranteed: :orange[**nothing**]."


def _show(session: Session, spec: AttackSpec, job: Job, guaranteed: str) -> None:
    if report := spec.report(session.runs):
        best, guessing = times_in(best_success(report)), round(100 * report.lead.chance)
        st.markdown(f"{guaranteed} Our best attack is right **{best}**; guessing, {guessing}.")
    elif job.active:
        status = spec.status(session.runs)
        doing = f"{status.progress:.0%} done" if status.state is State.RUNNING else WAITING.lower()
        st.markdown(f"{guaranteed} :gray[Attacking: {doing}.]")
    else:
        st.markdown(guaranteed)
        st.button(
            "The attack failed: retry"
            if job.state is State.FAILED
            else f"Try an attack (about {duration(spec.expected_seconds)})",
            icon=":material/person_search:",
            size="small",
            key="explore_attack",
            on_click=spec.start,
            args=(session.runs,),
        )
