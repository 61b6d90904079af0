"""Keeping the page on the study's own dataset, people and days. Others take a deliberate click."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from core.data.clock import day_text
from core.data.datasets import Dataset
from core.data.days import VALID_DAY_MINUTES
from core.data.pseudonyms import person_codes
from core.data.selection import DayChoice
from core.errors import InputError
from core.studies.study_data import remember_choice, stored_choice

from ..shell import choices
from ..shell.data_in_use import dataset_was_chosen
from ..shell.session import HASH_IN_URL, Session, choose_dataset
from ..widgets.text import plain
from .current import CurrentStudy, choose_study, current_study


def switch_study(session: Session, key: str) -> None:
    """Open another study, on its own data."""
    choose_study(key)
    with suppress(InputError):  # the page reports damage
        if own := current_study(session).dataset():
            _go_back_to(own)


def follow_study_data(current: CurrentStudy) -> None:
    """Move the tab to the study's dataset, people and day, unless the steward chose others on purpose."""
    own, shown = None, current.session.dataset
    with suppress(InputError):  # the steps that need damaged data say so, and the others stay open
        own = current.dataset()
    if own is None:
        return
    if own.hash != shown.hash:
        if not dataset_was_chosen() or current.had(shown):
            _go_back_to(own)
            st.rerun()
        return
    stored = _as_choices(own, stored_choice(current.ledger, current.name, own))
    if missing := {name: value for name, value in stored.items() if value is not None and choices.get(name) is None}:
        choices.put(**missing)
        st.rerun()


def on_study_data(current: CurrentStudy) -> bool:
    """True if the heading shows the study's data. Otherwise the page asks which the study is about."""
    session, own = current.session, current.dataset()
    shown, choice = session.dataset, session.day_choice(all_days=True)
    if own:
        stored = stored_choice(current.ledger, current.name, own)
        if own.hash == shown.hash and _in_order(stored) == _in_order(choice):
            return True
        st.warning(
            f"This study uses **{_named(session, own, stored)}**, but the menu at the top right shows other data."
        )
    else:
        st.info(
            "This study has no data. Choose it in the menu at the top right, or load it on the Data page.",
            icon=":material/database:",
        )
    with st.container(horizontal=True):
        if own:
            st.button("Go back to the study's data", type="primary", on_click=_go_back_to, args=(own,))
        st.button(
            f"Use {_named(session, shown, choice)} for this study",
            type="secondary" if own or shown.simulated else "primary",
            on_click=_use,
            args=(current, shown, choice),
            key=f"use_{current.key}_{shown.hash[:HASH_IN_URL]}_{hash(choice)}",
        )
    return False


def _go_back_to(dataset: Dataset) -> None:
    choose_dataset(dataset)
    choices.put(min_minutes=None)


def _use(current: CurrentStudy, dataset: Dataset, choice: DayChoice) -> None:
    current.use(dataset)
    remember_choice(current.ledger, current.name, dataset, choice)


def _as_choices(dataset: Dataset, choice: DayChoice) -> dict[str, object]:
    """The people and days as values for `choices.put`, with None for each default."""
    codes = person_codes(dataset.hash, dataset.people)
    return {
        "people": ",".join(codes[name] for name in choice.people if name in codes) or None,
        "day": choice.study_day if choice.day is None else day_text(choice.day),
        "min_minutes": None if choice.min_minutes == VALID_DAY_MINUTES else choice.min_minutes,
    }


def _in_order(choice: DayChoice) -> DayChoice:
    return replace(choice, people=tuple(sorted(choice.people)))


def _named(session: Session, dataset: Dataset, choice: DayChoice) -> str:
    name = session.dataset_label(dataset)
    parts = [f"{name} (simulated)" if dataset.simulated and "simulated" not in name else name]
    if choice.people:
        parts.append(f"{len(set(choice.people) & set(dataset.people))} of {len(dataset.people)} people")
    if choice.study_day or choice.day is not None:
        parts.append(f"day {choice.study_day}" if choice.study_day else "one date")
    if choice.min_minutes != VALID_DAY_MINUTES:
        parts.append(f"days of {choice.min_minutes} minutes")
    return plain(", ".join(parts))
