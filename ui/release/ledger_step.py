"""What each person has spent, and on what."""

from datetime import date

import streamlit as st

from core.studies.ledger.cost import Cost, number
from core.studies.summary import BY_ID_ONLY, spent_elsewhere
from core.text import counted

from ..shell.session import HIDDEN
from .desk import Desk


def show_ledger(desk: Desk) -> None:
    history, unit = desk.history, desk.study.unit
    if history.charges:
        rows = [
            {
                "Charge": f"{each.kind.capitalize()} {each.number}",
                "What": each.setting.get("generator") or each.setting["question"],
                "Cost": each.cost.text(unit),
                "People": len(each.people),
                "Data": desk.data_of(each.source),
                "Date": each.created[:10],
                "By": each.created_by,
                "To": each.recipients,
            }
            for each in history.charges
        ]
        st.dataframe(rows, hide_index=True)
    else:
        st.info("Nothing has been charged yet.", icon=":material/info:")
    if history.unfinished_attempts and not desk.busy:
        st.caption(f"Started and not finished, so not charged: {counted(history.unfinished_attempts, 'release')}.")
    if desk.concealing:
        st.caption(HIDDEN)
        return
    if history.people:
        people = [
            {
                "Id": person,
                f"Spent (ε per {unit})": number(history.spent.get(person, Cost()).epsilon),
                f"Remaining (ε per {unit})": number(history.remaining(person).epsilon),
                "Remaining δ": number(history.remaining(person).delta),
                "Withdrawn": "Yes" if person in history.withdrawals else "",
                "Spent in other studies": spent_elsewhere(history, person),
            }
            for person in history.people
        ]
        st.dataframe(people, hide_index=True, height=250 if len(people) > 6 else "auto")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.download_button(
            "Back up the ledger",
            desk.ledger.backup_bytes,
            file_name=f"ledger-{date.today()}.sqlite",
            mime="application/vnd.sqlite3",
            icon=":material/backup:",
            on_click="ignore",
            disabled=desk.session.presenting,
            help="All studies, with their released files. It holds source ids: keep it as you keep the raw data.",
        )
        st.caption(BY_ID_ONLY)
