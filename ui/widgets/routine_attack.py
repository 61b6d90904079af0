"""The routine attack's result in one line, for Explore to show beside TP."""

import streamlit as st

from core.errors import InputError
from core.evaluation.attacks.results import AttackReport
from core.evaluation.attacks.rounds import TooLittleDataError
from core.evaluation.attacks.wording import interval_text, stronger_attack
from core.runs.attacks import AttackSpec
from core.runs.jobs import Job, Priority, State
from core.runs.spec import RunSpec
from core.text import duration

from ..attack.requests import chosen_attack, takes_longer_than
from ..shell.session import Session
from .jobs import live
from .running_work import WAITING
from .text import plain

UNASKED_SECONDS = 10  # an attack this short runs by itself, while nothing else does


def show_routine_attack(session: Session, run: RunSpec) -> None:
    """Never waits. Each call replaces this tab's last request, so dragging ε leaves no jobs behind."""
    owner = session.owner("routine-attack")
    try:
        spec = chosen_attack(session, run.setting)
    except InputError as error:
        session.runs.queue.drop_owner(owner)
        why = "It needs more days or more people." if isinstance(error, TooLittleDataError) else str(error)
        st.caption(f"No attack was tried. {plain(session.screened(why))}")
        return
    slow = takes_longer_than(spec, UNASKED_SECONDS)
    # A guess waits until nothing else runs, which beside slow work could be hours.
    priority = Priority.SOON if session.runs.queue.work() else Priority.IDLE
    session.runs.want(owner, [] if slow else [spec.task], priority)
    live(session, [spec.task], lambda jobs: _show(session, spec, jobs[0]), every=1.0)


def _show(session: Session, spec: AttackSpec, job: Job) -> None:
    if report := spec.report(session.runs):
        st.markdown(_sentence(report))
    elif job.active:
        status = spec.status(session.runs)
        doing = f"trying to pick people out ({status.progress:.0%} done)"
        st.markdown(f":gray[Attack: {doing if status.state is State.RUNNING else WAITING.lower()}.]")
    else:
        st.button(
            "The attack failed: retry"
            if job.state is State.FAILED
            else f"Try an attack (about {duration(spec.expected_seconds)})",
            icon=":material/person_search:",
            size="small",
            key="routine_attack",
            on_click=spec.start,
            args=(session.runs,),
        )


def _sentence(report: AttackReport) -> str:
    lead = report.lead
    deed = "tells who took part" if report.is_membership else "picks people out by routine"
    figure = f":orange[**{lead.success:.0%}**]" if lead.beats_chance else f"**{lead.success:.0%}**"
    # A hidden routine must not pass for a hidden person.
    others = f"; by other clues, :orange[**{report.strongest.success:.0%}**]" if stronger_attack(report) else ""
    interval = interval_text(lead.low, lead.high)
    return f"An attacker {deed} {figure} of the time ({interval}){others}. Guessing: {lead.chance:.0%}."
