"""A tab's import, on whichever page is open: no page works on the old data while the new is on its way."""

import streamlit as st

from ..data.import_job import ImportJob
from ..widgets.text import plain
from . import choices
from .navigation import page_file
from .session import choose_dataset

JOB = "import_job"
OUTCOME = "import_outcome"  # the hash of the dataset just loaded, the notes, and whether it was there already
ENDED = "import_ended"  # the Data page has yet to empty its form
_POLL_SECONDS = 0.5


def adopt_import() -> None:
    """Choose the dataset of an import that has ended well. Call it before the page's dataset is looked up."""
    job: ImportJob | None = st.session_state.get(JOB)
    if job and not job.running and job.dataset:
        del st.session_state[JOB]
        st.session_state[OUTCOME], st.session_state[ENDED] = (job.dataset.hash, job.notes, job.already_there), True
        choose_dataset(job.dataset)


def wait_for_import() -> None:
    """End any page but Data here while the import runs, has a question, or has failed unseen."""
    if not (job := st.session_state.get(JOB)):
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
