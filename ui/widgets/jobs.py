"""Following background jobs without ever blocking the page."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.runs.jobs import Job, State, share_ended
from core.runs.task import Task
from core.text import duration

from ..shell.guard import messages
from ..shell.session import Session
from .text import plain

POLL_SECONDS = 0.5


def live(
    session: Session, tasks: Sequence[Task], show: Callable[[list[Job]], None], *, every: float = POLL_SECONDS
) -> None:
    """Call `show` with the tasks' jobs now, and again every so often until none of them is active."""
    polling = any(job.active for job in session.runs.jobs(tasks))

    @st.fragment(run_every=every if polling else None)
    def poll() -> None:
        jobs = session.runs.jobs(tasks)
        if polling != any(job.active for job in jobs):
            st.rerun()  # only a run of the whole page starts or stops the timer
        with messages(session):
            show(jobs)

    poll()


def progress_row(
    jobs: Sequence[Job], label: str, seconds_left: float | None, cancel: Callable[[], None], *, key: str
) -> None:
    """A bar with the expected wait, and a Cancel button."""
    parts = [label if any(job.state is State.RUNNING for job in jobs) else f"{label} (waiting for a free core)"]
    if len(jobs) > 1:
        parts.append(f"{sum(job.state is State.DONE for job in jobs):,} of {len(jobs):,} done")
    if seconds_left is not None:
        parts.append(f"about {duration(seconds_left)} left")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(share_ended(jobs), text=" · ".join(parts))
        st.button("Cancel", icon=":material/close:", key=f"cancel_{key}", on_click=cancel)


def start_row(session: Session, job: Job, start: Callable[[], None], *, cancelled: str, waiting: str, key: str) -> None:
    """Why a job is not running, and the button that starts it."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if job.state is State.FAILED:
            st.error(plain(session.screened(job.message)), icon=":material/error:")
        else:
            st.info(cancelled if job.state is State.CANCELLED else waiting)
        label = "Retry" if job.state is State.FAILED else "Start"
        st.button(label, type="primary", icon=":material/play_arrow:", key=f"start_{key}", on_click=start)
