"""Data: bring files, choose a dataset, its people and the day, and see who wore the device when."""

import streamlit as st

from ui.data.adding import cohort_button, import_form
from ui.data.dataset_panel import damaged_datasets, dataset_panel, import_report
from ui.data.following import ask_what_is_open, cancel_unseen_import, finish_import, show_import_error, show_progress
from ui.data.people import edit_groups, groups_panel
from ui.data.wear_panel import selection_panel, wear_panel
from ui.shell.guard import messages, page

with page("Data", uses_data=False) as session:
    finish_import()
    damaged_datasets(session)
    if not edit_groups(session) and (session.presenting or not ask_what_is_open(session)):
        adding, in_use = st.columns([1, 2], gap="large")
        with adding, messages(session):
            if session.presenting:
                st.info("Loading files is off in presenter mode, because file names and previews can name people.")
                cancel_unseen_import()
            elif not show_progress():
                show_import_error()
                import_form(session)
            cohort_button(session)
        with in_use:
            dataset_panel(session)
            groups_panel(session)
            import_report(session)
            wear_panel(session, selection_panel(session))
