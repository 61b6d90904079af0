"""Step 1: loading on the left, and on the right the dataset in use with the way on."""

from contextlib import suppress

import streamlit as st

from core.errors import PulseveilError

from ..shell.guard import messages
from ..shell.session import Session
from ..study.current import current_study
from ..study.frame import go_on, steps_line
from .adding import cohort_button, import_form
from .dataset_panel import damaged_datasets, dataset_panel, import_outcome, import_report
from .import_steps import ask_what_is_open, cancel_unseen_import, show_import_error, show_progress
from .people import edit_groups, groups_panel
from .wear_panel import daily_selection_panel, selection_panel, wear_panel


def show_data(session: Session) -> None:
    with st.container(), suppress(PulseveilError):  # a damaged ledger is for the later steps to report
        steps_line(current_study(session), "data")
    damaged_datasets(session)
    if edit_groups(session) or (not session.presenting and ask_what_is_open(session)):
        return
    adding, in_use = st.columns([2, 3], gap="large")
    with adding, messages(session):
        if session.presenting:
            st.info("Loading files is off in presenter mode, because file names and previews can name people.")
            cancel_unseen_import(session)
        elif not show_progress(session):
            show_import_error()
            import_form(session)
        cohort_button(session)
    with in_use:
        import_outcome(session)
        dataset_panel(session)
        groups_panel(session)
        if not session.dataset.is_sample:
            go_on("request")
        import_report(session)
        with st.expander("Choose people and days"):
            if session.days:
                wear_panel(session, selection_panel(session))
            else:
                daily_selection_panel(session)
