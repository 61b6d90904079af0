"""Following an import from its start to its report."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from core.importing.importer import ReadOptions
from core.studies.identity.spelling import likeness
from core.text import listed

from ..shell.importing import ENDED, OUTCOME, current_import, forget_import, import_progress
from ..shell.session import Session
from ..widgets.text import plain
from .adding import clear_form, drop_uploads, start_import
from .daily_columns import ask_daily_columns
from .import_job import ImportJob
from .prompts import ask_people, ask_to_settle, ask_withdrawn, ask_zone

_ERROR = "import_error"


def finish_import(session: Session) -> None:
    """Act on an import that has ended with a dataset or an error. Call it before anything is drawn."""
    job = current_import(session.user)
    if job and not job.running and job.dataset:
        st.rerun()  # it ended just after the guard looked
    if st.session_state.pop(ENDED, False):
        _forget(session)
    elif job and not job.running and job.error:
        forget_import(session.user)
        st.session_state[_ERROR] = job.error.message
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
    job = current_import(session.user)
    if job is None or not job.waiting:
        return False
    with st.container(border=True, width=860):
        if job.withdrawn:
            left_out = ask_withdrawn(job.withdrawn)
            if _confirmed(session, "Leave them out" if left_out else "Keep everyone", ready=True):
                job.leave_out(left_out)
                _follow(job)
        elif job.offers:
            options = ask_daily_columns(job.offers, job.options)
            if _confirmed(session, "Continue", ready=options is not None) and options:
                if options != job.options:
                    start_import(session, job.inputs, job.name, options, columns_chosen=True)
                job.confirm_columns()
                _follow(job)
        elif job.file_people:
            people = job.corrected_people = ask_people(job.corrected_people)
            if _confirmed(session, "Continue", ready=_distinct(people.values()) and all(people.values())):
                if people != job.file_people:
                    _read_again(session, job, replace(job.options, file_people=tuple(people.items())))
                job.confirm_people()
                _follow(job)
        else:
            options = ask_to_settle(job.ambiguous, job.options) if job.ambiguous else ask_zone(job.options)
            if _confirmed(session, "Continue", ready=options is not None) and options:
                _read_again(session, job, options)
    return True


def _read_again(session: Session, job: ImportJob, options: ReadOptions) -> None:
    start_import(session, job.inputs, job.name, options, columns_chosen=job.columns_chosen)


def _distinct(ids: Iterable[str]) -> bool:
    """Whether the ids are different people. Asks about those that differ only in case or in leading zeros."""
    spellings = defaultdict(list)
    for name in dict.fromkeys(ids):
        spellings[likeness(name)].append(name)
    if not (alike := listed(" and ".join(names) for names in spellings.values() if len(names) > 1)):
        return True
    st.warning(
        f"These ids differ only in case or leading zeros: {plain(alike)}. If it is one person, spell them alike."
    )
    return st.checkbox("They are different people", key=f"different_{hash(alike)}")


def _confirmed(session: Session, label: str, *, ready: bool) -> bool:
    with st.container(horizontal=True):
        confirmed = st.button(label, type="primary", disabled=not ready)
        _cancel_button(session)
    return confirmed


def _follow(job: ImportJob) -> None:
    job.wait(0.5)
    st.rerun()


def show_progress(session: Session) -> bool:
    """Show the running import with its Cancel button. Returns whether there is one."""
    if job := current_import(session.user):
        with st.container(border=True):
            import_progress(job, name_file=True)
            _cancel_button(session)
    return job is not None


def cancel_unseen_import(session: Session) -> None:
    """Offer Cancel in presenter mode, which hides the import's questions while other pages wait for it."""
    if current_import(session.user):
        st.caption("An import has not ended. Switch Presenter off to follow it, or cancel it.")
        _cancel_button(session)


def _cancel_button(session: Session) -> None:
    st.button("Cancel", icon=":material/close:", on_click=_forget, args=(session,), key="cancel_import")


def _forget(session: Session) -> None:
    forget_import(session.user)
    st.session_state[_ERROR] = None
    clear_form()
