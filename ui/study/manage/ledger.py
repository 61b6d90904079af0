"""What each person has spent, and on what."""

from datetime import date

import streamlit as st

from core.studies.summary import BY_ID_ONLY, charge_rows, people_rows
from core.text import counted

from ...shell.session import HIDDEN
from ..budgeted import BudgetedStudy


def show_ledger(budgeted: BudgetedStudy) -> None:
    history = budgeted.history
    if rows := charge_rows(history, budgeted.data_of):
        st.dataframe(rows, hide_index=True)
    else:
        st.info("Nothing has been charged yet.", icon=":material/info:")
    if history.unfinished_attempts and not budgeted.busy:
        st.caption(f"Started and not finished, so not charged: {counted(history.unfinished_attempts, 'release')}.")
    if budgeted.concealing:
        st.caption(HIDDEN)
        return
    if people := people_rows(history):
        st.dataframe(people, hide_index=True, height=250 if len(people) > 6 else "auto")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.download_button(
            "Back up the ledger",
            budgeted.ledger.backup_bytes,
            file_name=f"ledger-{date.today()}.sqlite",
            mime="application/vnd.sqlite3",
            icon=":material/backup:",
            on_click="ignore",
            disabled=budgeted.session.presenting,
            help="All studies, with their released files. It holds source ids: keep it as you keep the raw data.",
        )
        st.caption(BY_ID_ONLY)
