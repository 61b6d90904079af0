"""Following background jobs without ever blocking the page."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.runs.jobs import Job, State, share_ended
from core.runs.task import Task
from core.text import duration

from ..shell.guard import messages
from ..shell.session import Session
from .running_work import WAITING
from .text import plain

POLL_SECONDS = 0.5


def live(
    session: Session, tasks: Sequence[Task], show: Callable[[list[Job]], None], *, every: float = POLL_SECONDS
) -> None:
    """Call `show` with the tasks' jobs now, and again every so often until none of them is active."""
    polling = any(job.active for job in session.runs.jobs(tasks))

    @st.fragment(run_every=every if polling else None)
    def poll() -> None:
        with messages(session):
            jobs = session.runs.jobs(tasks)
            if polling != any(job.active for job in jobs):
                st.rerun()  # only a run of the whole page starts or stops the timer
            show(jobs)

    poll()


def progress_row(
    jobs: Sequence[Job], label: str, seconds_left: float | None, cancel: Callable[[], None], *, key: str
) -> None:
    """A Cancel button, and a bar with the expected wait."""
    running = any(job.state is State.RUNNING for job in jobs)
    parts = [label if running else WAITING]
    if len(jobs) > 1:
        parts.append(f"{sum(job.state is State.DONE for job in jobs):,} of {len(jobs):,} done")
    if running and seconds_left is not None:
        parts.append(f"about {duration(seconds_left)} left")
    with _row():
        st.button("Cancel", icon=":material/close:", key=f"cancel_{key}", on_click=cancel)
        st.progress(share_ended(jobs), text=" · ".join(parts))


def start_row(session: Session, job: Job, start: Callable[[], None], *, cancelled: str, waiting: str, key: str) -> None:
    """The button that starts a job, and why it is not running."""
    with _row():
        label = "Retry" if job.state is State.FAILED else "Start"
        if st.button(label, type="primary", icon=":material/play_arrow:", key=f"start_{key}"):
            start()
            st.rerun()
        if job.state is State.FAILED:
            st.error(plain(session.screened(job.message)), icon=":material/error:")
        else:
            st.info(cancelled if job.state is State.CANCELLED else waiting)


def _row() -> DeltaGenerator:
    """A row for a button and a status. Put the button first: on the right, a chart's toolbar would cover it."""
    return st.container(horizontal=True, vertical_alignment="center", wrap=False)
