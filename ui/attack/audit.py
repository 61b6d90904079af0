"""The audit of the chosen setting's ε."""

from functools import partial

import streamlit as st

from core.evaluation.audit.game import DEFAULT_TRIALS, Audit
from core.evaluation.audit.wording import details, verdict
from core.generators.setting import Setting
from core.runs.audits import audit_task, cached_audit
from core.runs.jobs import Job, Priority, State
from core.runs.task import Task

from ..shell import choices
from ..shell.session import Session
from ..widgets.jobs import live, progress_row
from ..widgets.text import bullets, plain

_TRIAL_STOPS = (400, 1000, DEFAULT_TRIALS, 20_000)


def show_audit(session: Session, setting: Setting) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="large"):
        st.markdown(
            "**Does the generator keep its ε?** The audit runs it again and again on two made-up tables that differ "
            f"in {setting.unit.phrase}, and tries to tell which one it ran on. It uses none of your data.",
            width="stretch",
        )
        usual = _TRIAL_STOPS.index(DEFAULT_TRIALS)
        trials = st.selectbox("Trials", _TRIAL_STOPS, usual, width=130, **choices.own_view("trials"))
    task = audit_task(setting, trials)
    live(session, [task], lambda jobs: _show(session, setting, task, jobs[0]))


def _show(session: Session, setting: Setting, task: Task, job: Job) -> None:
    runs = session.runs
    if audit := cached_audit(runs, task):
        _result(audit, setting)
    elif job.active:
        left = job.seconds_left(0) if job.progress >= 0.1 else None
        progress_row([job], "Auditing", left, partial(runs.queue.cancel, [task]), key="audit")
    else:
        if job.state is State.FAILED:
            st.error(plain(job.message), icon=":material/error:")
        if setting.generator.reference:
            st.caption("SmartNoise's generators are slow even on tiny tables. Start with few trials.")
        start = partial(runs.start, task, f"Audit of {setting.title}", Priority.SLOW_BATCH)
        st.button("Run the audit", type="primary", icon=":material/play_arrow:", on_click=start)


def _result(audit: Audit, setting: Setting) -> None:
    # Never green: finding nothing proves nothing.
    alert = st.error if audit.violated else st.info if audit.could_refute else st.warning
    alert(verdict(audit, setting), icon=":material/rule:")
    st.markdown(bullets(map(plain, details(audit, setting))))
