"""The one list of what was started on purpose and is not done, in the heading of every page."""

from contextlib import suppress

import streamlit as st

from core.errors import PulseveilError
from core.runs.jobs import State, Work

from ..shell.session import HIDDEN, Session
from .text import plain

WAITING = "Waiting for a free core"
_POLL_SECONDS = 2.0
_WORDS = {State.RUNNING: "running", State.QUEUED: "waiting", State.FAILED: "failed"}


def running_work_menu(session: Session, at_first: list[Work]) -> None:
    """List any running work. It never reruns the page, which would close an open dialog."""
    if not at_first:
        return
    polling = any(work.state is not State.FAILED for work in at_first)

    @st.fragment(run_every=_POLL_SECONDS if polling else None)
    def menu() -> None:
        with suppress(PulseveilError):  # the page's next run reports it, with room for the message
            if listed := session.runs.queue.work():
                states = [work.state for work in listed]
                label = ", ".join(f"{states.count(state)} {word}" for state, word in _WORDS.items() if state in states)
                with st.popover(label, icon=":material/hourglass_top:", key="running_work"), st.container(width=560):
                    for work in listed:
                        _row(session, work)

    with st.container(width="content"):
        menu()


def _row(session: Session, work: Work) -> None:
    dataset = next((each for each in session.runs.datasets.all() if each.hash == work.dataset), None)
    title = f"**{plain(work.title)}**" + (f"  \n{plain(session.dataset_label(dataset))}" if dataset else "")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if work.state is State.FAILED:
            st.error(f"{title}  \n{plain(HIDDEN if session.presenting else work.message)}")
        else:
            status = f"{work.progress:.0%} done" if work.state is State.RUNNING else WAITING
            with st.container(gap="xxsmall"):
                st.markdown(title)
                st.progress(work.progress, text=status)
        if st.button("Dismiss" if work.state is State.FAILED else "Cancel", key=f"end_{work.owner}"):
            session.runs.queue.drop_owner(work.owner)
            st.rerun()
