"""Keeping the page on the study's own dataset. Another one takes a deliberate click."""

from contextlib import suppress

import streamlit as st

from core.data.datasets import Dataset
from core.errors import InputError

from ..shell import choices
from ..shell.data_in_use import dataset_was_chosen
from ..shell.session import HASH_IN_URL, Session, choose_dataset
from ..widgets.text import plain
from .place import Place, choose_study, current_place


def switch_study(session: Session, key: str) -> None:
    """Open another study, on its own data."""
    choose_study(key)
    with suppress(InputError):  # the page reports damage
        if own := current_place(session).dataset():
            choose_dataset(own)


def follow_study_data(place: Place) -> None:
    """Show the study's data in a tab that chose none, or has it from before a withdrawal."""
    own = None
    with suppress(InputError):  # the steps that need damaged data say so, and the others stay open
        own = place.dataset()
    if own is None or own.hash == place.session.dataset.hash:
        return
    if not dataset_was_chosen() or place.had(place.session.dataset):
        day = choices.get("day")
        choose_dataset(own)
        choices.put(day=day)
        st.rerun()


def on_study_data(place: Place) -> bool:
    """True if the heading's dataset is the study's. Otherwise the page asks which one the study is about."""
    own, shown = place.dataset(), place.session.dataset
    if own and own.hash == shown.hash:
        return True
    if own:
        st.warning(f"This study uses **{_named(place, own)}**, but the menu at the top right shows other data.")
    else:
        st.info(
            "This study has no data. Choose it in the menu at the top right, or load it on the Data page.",
            icon=":material/database:",
        )
    with st.container(horizontal=True):
        if own:
            st.button("Go back to the study's data", type="primary", on_click=choose_dataset, args=(own,))
        st.button(
            f"Use {_named(place, shown)} for this study",
            type="secondary" if own or shown.simulated else "primary",
            on_click=place.use,
            args=(shown,),
            key=f"use_{place.key}_{shown.hash[:HASH_IN_URL]}",
        )
    return False


def _named(place: Place, dataset: Dataset) -> str:
    name = place.session.dataset_label(dataset)
    return plain(f"{name} (simulated)" if dataset.simulated and "simulated" not in name else name)
