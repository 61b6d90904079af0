"""Asking for an attack, and following it until it is done."""

from functools import partial

import streamlit as st

from core.generators.setting import Setting
from core.runs.attacks import AttackSpec
from core.runs.jobs import Job, Priority, State
from core.text import duration

from ..shell import choices
from ..shell.session import Session
from ..widgets.jobs import live, progress_row, start_row
from ..widgets.setting_controls import chosen_scoring

ROUND_STOPS = (20, 6, 50, 100)  # the first is the default
SLOW_SECONDS = 30  # a longer attack starts only on a click, and goes on while the controls move


def chosen_rounds() -> int:
    return choices.chosen("rounds", ROUND_STOPS, ROUND_STOPS[0])


def chosen_attack(session: Session, setting: Setting) -> AttackSpec:
    """The attack on this setting. It uses all valid days, so the chosen day plays no part."""
    return AttackSpec.of(
        session.dataset,
        setting,
        people=session.people,
        rounds=chosen_rounds(),
        min_minutes=session.min_minutes,
        threshold=chosen_scoring().threshold,
    )


def takes_longer_than(spec: AttackSpec, seconds: float) -> bool:
    return spec.setting.generator.reference or spec.expected_seconds > seconds


def request_attack(session: Session, spec: AttackSpec | None) -> None:
    """Queue the attack if it is quick, in place of this tab's last one, so that no jobs are left behind."""
    tasks = [spec.task] if spec and not takes_longer_than(spec, SLOW_SECONDS) else []
    session.runs.want(session.owner("attack"), tasks, Priority.SOON)


def follow_attack(session: Session, spec: AttackSpec) -> None:
    """Show the attack's progress, or the button that starts it, until there is a result."""
    live(session, [spec.task], partial(_status, session, spec))


def _status(session: Session, spec: AttackSpec, own: list[Job]) -> None:
    status = spec.status(session.runs)
    if status.state is State.DONE:
        st.rerun()
    if status.active:
        rounds = session.runs.jobs(spec.task.needs)
        made = all(job.state is State.DONE for job in rounds)
        left = None if made else spec.expected_seconds * (1 - status.progress)
        label = "Attacking the synthetic days" if made else "Synthesising the rounds"
        progress_row(own if made else rounds, label, left, partial(spec.cancel, session.runs), key="attack")
        return
    retry = partial(session.runs.want, session.owner("attack"), [spec.task], Priority.SOON, retry=True)
    start_row(
        session,
        Job(status.state, message=status.message),
        partial(spec.start, session.runs) if takes_longer_than(spec, SLOW_SECONDS) else retry,
        cancelled="This attack was cancelled. Start it again to go on from the rounds that are finished.",
        waiting=f"This attack synthesises {len(spec.rounds.selections)} times, which takes about "
        f"{duration(spec.expected_seconds)} on one core. It runs in the background, and its result is kept.",
        key="attack",
    )
