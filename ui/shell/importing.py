"""A tab's import, on whichever page is open: no page works on the old data while the new is on its way.

The server keeps an unfinished import and the URL names it, so it outlives a reload. It stays in memory, since uploaded
files are never written to disk.
"""

import time

import streamlit as st

from ..data.import_job import ImportJob
from ..widgets.text import plain
from . import choices
from .navigation import page_file
from .session import Session, choose_dataset

OUTCOME = "import_outcome"  # the hash of the dataset just loaded, the notes, and whether it was there already
ENDED = "import_ended"  # the Data page has yet to empty its form
_POLL_SECONDS = 0.5
_KEPT_HOURS = 12
_JOBS: dict[str, ImportJob] = {}


def keep_import(job: ImportJob) -> None:
    """Make this the tab's import, and cancel its earlier one."""
    forget_import(job.user)
    _JOBS[job.id] = job
    choices.put(loading=job.id)


def current_import(user: str | None) -> ImportJob | None:
    for job in list(_JOBS.values()):
        if time.time() - job.started > _KEPT_HOURS * 3600:
            _JOBS.pop(job.id, None)
    found = _JOBS.get(choices.get("loading") or "")
    return found if found and found.user == user else None


def forget_import(user: str | None) -> None:
    if job := current_import(user):
        job.cancel()
        _JOBS.pop(job.id, None)
    choices.put(loading=None)


def adopt_import(user: str | None) -> None:
    """Choose the dataset of an import that has ended well. Call it before the page's dataset is looked up."""
    if (job := current_import(user)) and not job.running and job.dataset:
        forget_import(user)
        st.session_state[OUTCOME], st.session_state[ENDED] = (job.dataset.hash, job.notes, job.already_there), True
        choose_dataset(job.dataset)


def lost_import_notice(session: Session) -> None:
    if choices.get("loading") and not current_import(session.user):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(
                "This tab's import is over: it was ended in another tab, or Pulseveil has restarted. "
                "If its data is not among the datasets, load the files again."
            )
            st.button("OK", key="dismiss_lost_import", on_click=forget_import, args=(session.user,))


def wait_for_import(session: Session) -> None:
    """End any page but Data here while the import runs, has a question, or has failed unseen."""
    if not (job := current_import(session.user)):
        return
    if job.running or job.dataset:
        st.info("Your data is still loading. This page opens with it as soon as it is stored.")
        import_progress(job, name_file=False)
    elif job.waiting:
        st.info("Your data is not stored yet: the Data page has a question about it.")
    else:
        st.error("Your data could not be loaded. The Data page says why.", icon=":material/error:")
    st.page_link(page_file("data"), label="Open the Data page", icon=":material/arrow_forward:")
    choices.write_url()
    st.stop()


@st.fragment(run_every=_POLL_SECONDS)
def import_progress(job: ImportJob, *, name_file: bool) -> None:
    if not job.running:
        st.rerun()
    reading = f"Reading {plain(job.file[-70:])}" if name_file else "Reading"
    st.progress(job.share, text=f"{job.share:.0%} · {reading if job.share < 1 else 'Checking and saving the readings'}")
