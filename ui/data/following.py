"""Following an import from its start to its report."""

import re

import streamlit as st

from ..shell.session import Session, choose_dataset
from ..widgets.jobs import POLL_SECONDS
from ..widgets.text import plain
from .adding import JOB, clear_form, start_import
from .import_job import ImportJob
from .questions import ask_question, ask_zone

_OUTCOME = "import_outcome"  # the hash of the dataset just loaded, the notes, and whether it was there already
_ERROR = "import_error"
# Messages are written for the command line too. These parts of them mean nothing on a page.
_FLAGS = re.compile(
    r" \(--[^)]*\)|, or name (?:it|another column) with --[\w-]+| If every row is one, name its column with --[\w-]+\."
)


def without_flags(message: str) -> str:
    return _FLAGS.sub("", message)


def finish_import() -> None:
    """Act on an import that has ended with a dataset or an error. Call it before anything is drawn."""
    job: ImportJob | None = st.session_state.get(JOB)
    if job is None or job.running or job.question or job.needs_zone:
        return
    _forget()
    st.session_state[_ERROR] = str(job.error) if job.error else None
    if job.dataset:
        st.session_state[_OUTCOME] = (job.dataset.hash, job.notes, job.already_there)
        choose_dataset(job.dataset)
        st.rerun()


def just_imported(session: Session) -> tuple[tuple[str, ...], bool] | None:
    """The notes, and whether the workspace already had these readings, if this tab loaded the dataset in use."""
    dataset, notes, already_there = st.session_state.get(_OUTCOME, (None, (), False))
    return (notes, already_there) if dataset == session.dataset.hash else None


def show_import_error() -> None:
    if message := st.session_state.get(_ERROR):
        st.error("\n\n".join(map(plain, without_flags(message).splitlines())), icon=":material/error:")


def ask_open_question(session: Session) -> bool:
    """Ask what the import needs to know. False if it needs nothing."""
    job: ImportJob | None = st.session_state.get(JOB)
    if job is None or job.running or not (job.question or job.needs_zone):
        return False
    with st.container(border=True, width=860):
        options = ask_question(job.question, job.options) if job.question else ask_zone(job.options)
        with st.container(horizontal=True):
            confirmed = st.button("Continue", type="primary", disabled=options is None)
            _cancel_button()
    if confirmed and options:
        start_import(session, job.inputs, job.name, options)
    return True


def show_progress() -> bool:
    """False if no import is under way."""
    if job := st.session_state.get(JOB):
        with st.container(border=True):
            _progress(job)
            _cancel_button()
    return job is not None


def _cancel_button() -> None:
    st.button("Cancel", icon=":material/close:", on_click=_forget, key="cancel_import")


@st.fragment(run_every=POLL_SECONDS)
def _progress(job: ImportJob) -> None:
    if not job.running:
        st.rerun()
    step = f"Reading {plain(job.file[-70:])}" if job.share < 1 else "Checking and saving the readings"
    st.progress(job.share, text=f"{job.share:.0%} · {step}")


def _forget() -> None:
    if job := st.session_state.pop(JOB, None):
        job.cancel()
    st.session_state[_ERROR] = None
    clear_form()
