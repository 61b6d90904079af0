"""Keeping the page on the study's own dataset. Another one takes a deliberate click."""

from contextlib import suppress

import streamlit as st

from core.data.datasets import Dataset
from core.errors import InputError
from core.studies.study_data import study_dataset, study_hashes, use_dataset

from ..shell import choices
from ..shell.data_in_use import dataset_was_chosen
from ..shell.session import HASH_IN_URL, choose_dataset
from ..widgets.text import plain
from .desk import Desk

_OPEN_STUDY = "study_whose_data_is_shown"


def follow_study_data(desk: Desk) -> None:
    """Show the study's data in a tab that chose none, has another study's, or has it from before a withdrawal."""
    switched = st.session_state.get(_OPEN_STUDY, desk.study.id) != desk.study.id
    st.session_state[_OPEN_STUDY] = desk.study.id
    own = None
    with suppress(InputError):  # the steps that need damaged data say so, and the others stay open
        own = study_dataset(desk.ledger, desk.study)
    if own is None or own.hash == desk.session.dataset.hash:
        return
    if switched or not dataset_was_chosen() or desk.session.dataset.hash in study_hashes(desk.ledger, desk.study):
        day = choices.get("day")
        choose_dataset(own)
        choices.put(day=day)
        st.rerun()


def on_study_data(desk: Desk) -> bool:
    """True if the heading's dataset is the study's. Otherwise the page asks which one the study is about."""
    own, shown = study_dataset(desk.ledger, desk.study), desk.session.dataset
    if own and own.hash == shown.hash:
        return True
    if own:
        st.warning(f"This study uses **{_named(desk, own)}**, but the menu at the top right shows other data.")
    else:
        st.info(
            "This study has no data. Choose it in the menu at the top right, or load it on the Data page.",
            icon=":material/database:",
        )
    with st.container(horizontal=True):
        if own:
            st.button("Go back to the study's data", type="primary", on_click=choose_dataset, args=(own,))
        st.button(
            f"Use {_named(desk, shown)} for this study",
            type="secondary" if own or shown.simulated else "primary",
            on_click=use_dataset,
            args=(desk.ledger, desk.study, shown),
            key=f"use_{desk.study.id}_{shown.hash[:HASH_IN_URL]}",
        )
    return False


def _named(desk: Desk, dataset: Dataset) -> str:
    name = desk.session.dataset_label(dataset)
    return plain(name) + " (simulated)" * (dataset.simulated and "simulated" not in name)
