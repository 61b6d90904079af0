"""Following an import from its start to its report."""

from dataclasses import replace

import streamlit as st

from ..shell.importing import ENDED, JOB, OUTCOME, import_progress
from ..shell.session import Session
from ..widgets.text import plain
from .adding import clear_form, drop_uploads, start_import
from .import_job import ImportJob
from .prompts import ask_people, ask_to_settle, ask_withdrawn, ask_zone

_ERROR = "import_error"


def finish_import() -> None:
    """Act on an import that has ended with a dataset or an error. Call it before anything is drawn."""
    job: ImportJob | None = st.session_state.get(JOB)
    if job and not job.running and job.dataset:
        st.rerun()  # it ended just after the guard looked
    if st.session_state.pop(ENDED, False):
        _forget()
    elif job and not job.running and job.error:
        del st.session_state[JOB]
        st.session_state[_ERROR] = str(job.error)
        drop_uploads()  # what was typed stays, to be corrected


def just_imported(session: Session) -> tuple[tuple[str, ...], bool] | None:
    """The notes, and whether the workspace already had these readings, if this tab loaded the dataset in use."""
    dataset, notes, already_there = st.session_state.get(OUTCOME, (None, (), False))
    return (notes, already_there) if dataset == session.dataset.hash else None


def show_import_error() -> None:
    if message := st.session_state.get(_ERROR):
        st.error("\n\n".join(map(plain, message.splitlines())), icon=":material/error:")


def ask_what_is_open(session: Session) -> bool:
    """Ask what the import needs to know. False if it needs nothing."""
    job: ImportJob | None = st.session_state.get(JOB)
    if job is None or not job.waiting:
        return False
    with st.container(border=True, width=860):
        if job.withdrawn:
            left_out = ask_withdrawn(job.withdrawn)
            if _confirmed("Leave them out" if left_out else "Keep everyone", ready=True):
                job.leave_out(left_out)
                _follow(job)
        elif job.file_people:
            people = ask_people(job.file_people)
            if _confirmed("Continue", ready=all(people.values())):
                if people != job.file_people:
                    start_import(session, job.inputs, job.name, replace(job.options, file_people=tuple(people.items())))
                job.confirm_people()
                _follow(job)
        else:
            options = ask_to_settle(job.ambiguous, job.options) if job.ambiguous else ask_zone(job.options)
            if _confirmed("Continue", ready=options is not None) and options:
                start_import(session, job.inputs, job.name, options)
    return True


def _confirmed(label: str, *, ready: bool) -> bool:
    with st.container(horizontal=True):
        confirmed = st.button(label, type="primary", disabled=not ready)
        _cancel_button()
    return confirmed


def _follow(job: ImportJob) -> None:
    job.wait(0.5)
    st.rerun()


def show_progress() -> bool:
    """False if no import is under way."""
    if job := st.session_state.get(JOB):
        with st.container(border=True):
            import_progress(job, name_file=True)
            _cancel_button()
    return job is not None


def cancel_unseen_import() -> None:
    """In presenter mode the import's questions are hidden, yet the other pages wait for it."""
    if st.session_state.get(JOB):
        st.caption("An import has not ended. Switch Presenter off to follow it, or cancel it.")
        _cancel_button()


def _cancel_button() -> None:
    st.button("Cancel", icon=":material/close:", on_click=_forget, key="cancel_import")


def _forget() -> None:
    if job := st.session_state.pop(JOB, None):
        job.cancel()
    st.session_state[_ERROR] = None
    clear_form()
