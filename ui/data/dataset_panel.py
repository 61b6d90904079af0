"""The dataset in use: its name, its size, the account of its import, renaming and deleting."""

import streamlit as st

from core.importing.report import NOT_READ, PEOPLE_TABLE_HINT, needs_attention
from core.limits import DATASET_NAME_LENGTH
from core.signals.overview import daily_overview
from core.text import counted

from ..shell.data_in_use import sample_dataset
from ..shell.guard import messages
from ..shell.session import Session, choose_dataset
from ..widgets.data_controls import dataset_control
from ..widgets.text import bullets, plain, text_table
from .import_steps import just_imported


def dataset_panel(session: Session) -> None:
    dataset = session.dataset
    is_sample = dataset.is_sample
    fixed = "The sample comes with Pulseveil, and stays as it is." if is_sample else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        dataset_control(session)
        locked = is_sample or session.concealing
        if st.button("Rename", icon=":material/edit:", disabled=locked, help=fixed):
            _rename(session)
        if st.button("Delete", icon=":material/delete:", disabled=locked, help=fixed):
            _delete(session)
    sizes = ["Simulated" if dataset.simulated else "Real data", counted(len(dataset.people), "person", "people")]
    if dataset.has_readings:
        sizes += [
            counted(len(dataset.days), "person-day"),
            counted(sum(day.readings for day in dataset.days), "reading"),
        ]
    st.caption(" · ".join([*sizes, "with activity"] if dataset.has_activity else sizes))
    if dataset.daily:
        _daily_measures(session)


def _daily_measures(session: Session) -> None:
    """Show a table of the daily measures. Presenter mode leaves out the means of real data."""
    heads = ["Daily measure", "People", "Valid days", "Mean over people"][: 3 if session.concealing else 4]
    rows = (
        [
            plain(each.measure.label),
            f"{each.people:,}",
            f"{each.days:,}",
            ""
            if each.mean is None
            else plain(f"{each.mean:,.{0 if abs(each.mean) >= 1000 else 1}f} {each.measure.unit}"),
        ][: len(heads)]
        for each in daily_overview(session.dataset.daily, session.min_minutes)
    )
    text_table(heads, rows)


def import_outcome(session: Session) -> None:
    """Show the notes of the import that just ended. They can name people, so presenter mode hides them."""
    notes, already_there = just_imported(session) or ((), False)
    if session.presenting or not notes:
        return
    known = " The workspace already had these readings, so that dataset is now in use." if already_there else ""
    if any(note.startswith(NOT_READ) for note in notes):
        st.warning(f"{plain(notes[0])} Not every file could be read.{known}", icon=":material/warning:")
    else:
        st.success(plain(notes[0]) + known, icon=":material/check:")
    if any(PEOPLE_TABLE_HINT in note for note in notes) and not session.dataset.about:
        st.info("Some files held no readings, and were skipped. If one is a table of people, add it in the box below.")


def import_report(session: Session) -> None:
    fresh = just_imported(session)
    notes = fresh[0][1:] if fresh else session.dataset.notes
    if session.presenting or not notes:
        return
    doubts = sum(map(needs_attention, notes))
    badge = f" :orange-badge[{doubts} to check]" if doubts else ""
    unread = bool(fresh) and any(note.startswith(NOT_READ) for note in notes)
    with st.expander(f"What was read and dropped{badge}", unread):
        ranked = sorted(notes, key=needs_attention, reverse=True)
        signs = {True: ":orange[:material/warning:] ", False: ""}
        st.markdown(bullets(signs[needs_attention(note)] + plain(note) for note in ranked))
        if choices := session.dataset.reading_choices:
            st.caption(f"Stored with the dataset, and part of any proposal: {plain(' '.join(choices))}")


def damaged_datasets(session: Session) -> None:
    for damaged in session.runs.datasets.damaged():
        with messages(session), st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(plain(damaged.message), icon=":material/warning:")
            with st.popover("Delete it", disabled=session.presenting):
                st.write("This erases what is left of the dataset. Your own files are not touched.")
                if st.button("Delete for good", type="primary", key=f"delete_{damaged.hash}"):
                    session.runs.delete_dataset(damaged.hash)
                    st.rerun()


@st.dialog("Rename the dataset")
def _rename(session: Session) -> None:
    with st.form("rename", border=False), messages(session):
        name = st.text_input("Name", session.dataset.name, max_chars=DATASET_NAME_LENGTH)
        if st.form_submit_button("Save", type="primary"):
            session.runs.datasets.rename(session.dataset.hash, name)
            st.rerun()


@st.dialog("Delete the dataset?")
def _delete(session: Session) -> None:
    st.markdown(
        f"This erases the readings of **{plain(session.dataset.name)}** from the workspace, with every cached run "
        "made from them. It cannot be undone."
    )
    st.caption("Your own files are not touched. Releases already made, and the budget they spent, stay on record.")
    with messages(session), st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            session.runs.delete_dataset(session.dataset.hash)
            choose_dataset(sample_dataset(session.runs))
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
