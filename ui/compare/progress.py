"""Starting, following, cancelling and resuming a comparison."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.comparisons import store
from core.comparisons.cluster import configured_scheduler
from core.comparisons.comparison import Comparison
from core.comparisons.needs import Needs
from core.comparisons.running import ClusterFeed
from core.runs.jobs import Job, State, share_ended
from core.runs.pool import default_slots
from core.text import counted

from ..shell import choices
from ..shell.guard import messages
from ..shell.session import Session
from ..widgets.jobs import progress_row
from ..widgets.text import plain

_MOST_LISTED = 50


@st.cache_resource(show_spinner=False)
def _feeds() -> dict[str, ClusterFeed]:
    """What sends each comparison's runs to the cluster, by the comparison's key. All visitors share them."""
    return {}


def start(session: Session, comparison: Comparison, needs: Needs | None = None) -> None:
    """Store the comparison and queue its unfinished runs, after a click on Start, Resume or Retry."""
    with messages(session):
        store.save(comparison, needs).start(session.runs)
        choices.put(comparison=comparison.key)
        if feed := _feeds().pop(comparison.key, None):  # the next redraw starts one that knows the new jobs
            feed.stop()


def show_progress(session: Session, comparison: Comparison, jobs: Sequence[Job]) -> None:
    """Show a comparison's progress, or the button that resumes it, and any failed runs."""
    failures, promised = comparison.failures(jobs), comparison.promised(jobs)
    if any(job.active for job in jobs):
        on_cluster = _feed_cluster(session, comparison)
        seconds = None if on_cluster else comparison.seconds_left(jobs, default_slots())
        label, shown = "Comparing on the cluster" if on_cluster else "Comparing", promised
        if not any(job.active for job in promised):
            label, shown = "The runs are done. Attacking", [Job(State.RUNNING, share_ended(jobs))]
        elif any(job.state is State.RUNNING for job in jobs):  # an attack is running: do not say "waiting"
            shown = [replace(job, state=State.RUNNING) if job.active else job for job in promised]
        progress_row(shown, label, seconds, lambda: comparison.cancel(session.runs), key="comparison")
    elif left := sum(job.state is not State.DONE for job in jobs):
        only_failed = left == sum(job.state is State.FAILED for job in jobs)
        with st.container(horizontal=True, vertical_alignment="center"):
            state = ":red-badge[Incomplete]" if only_failed else ":orange-badge[Stopped]"
            done = sum(job.state is State.DONE for job in promised)
            attacks = " Attacks are left." if done == len(promised) else ""
            st.markdown(
                f"{state} {done:,} of {counted(len(promised), 'run')} are done and kept.{attacks}", width="content"
            )
            if st.button("Retry" if only_failed else "Resume", icon=":material/play_arrow:"):
                start(session, comparison)
                st.rerun()
    if failures:
        with st.expander(f"{counted(len(failures), 'run')} failed; the rest are not affected", icon=":material/error:"):
            lines = (f"- {plain(title)}: {plain(session.screened(why))}" for title, why in failures[:_MOST_LISTED])
            st.markdown("\n".join(lines) + ("\n- and more" if len(failures) > _MOST_LISTED else ""))


def _feed_cluster(session: Session, comparison: Comparison) -> bool:
    """Send the runs to the cluster if there is one, also after a restart. Returns whether it is at work."""
    if (scheduler := configured_scheduler()) is None:
        return False
    if comparison.key not in _feeds():
        _feeds()[comparison.key] = ClusterFeed(comparison, session.runs, scheduler)
    feed = _feeds()[comparison.key]
    if feed.failure:
        st.warning(f"{plain(feed.failure)} This machine carries on alone.", icon=":material/lan:")
    return feed.is_alive()
