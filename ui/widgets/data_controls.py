"""Choosing the dataset, the people and the day, from the heading of any page."""

from collections import Counter

import streamlit as st

from core.data.days import VALID_DAY_MINUTES
from core.text import counted

from ..shell import choices
from ..shell.session import AUTOMATIC_DAY, EVERYONE, HASH_IN_URL, Session, choose_dataset
from .text import plain


def data_menu(session: Session) -> None:
    """A button that says which data is in use, and opens the controls that change it."""
    parts = [session.dataset_label(session.dataset)]
    if session.people:
        parts.append(f"{len(session.people)} of {len(session.dataset.people)} people")
    if session.day_option.isdecimal():
        parts.append(f"day {session.day_option}")
    elif session.day_option != AUTOMATIC_DAY:
        parts.append("one date" if session.concealing else session.day_option)
    with st.popover(plain(" · ".join(parts)), icon=":material/database:", key="data_menu"):
        dataset_control(session)
        people_control(session)
        if session.days:
            day_control(session)
        min_minutes_control()


def dataset_control(session: Session) -> None:
    datasets = {dataset.hash[:HASH_IN_URL]: dataset for dataset in session.runs.datasets.all()}
    labels = {key: session.dataset_label(dataset) for key, dataset in datasets.items()}
    uses = Counter(labels.values())  # a list box tells its options apart by their labels
    labels = {key: label if uses[label] == 1 else f"{label} ({key[:4]})" for key, label in labels.items()}
    choices.pick("Dataset", "data", labels, on_pick=lambda key: choose_dataset(datasets[key]))


def people_control(session: Session) -> None:
    labels = {code: session.label(name) for code, name in session.ids.items()}
    chosen = [session.codes[name] for name in session.people]
    bound = choices.bound(
        "people",
        chosen,
        encode=lambda codes: ",".join(codes) or EVERYONE,
        scope=choices.scope_of(labels),
        keyword="default",
    )
    st.multiselect("People", labels, format_func=labels.__getitem__, placeholder=f"Everyone ({len(labels):,})", **bound)


def day_control(session: Session) -> None:
    wearers = Counter(summary.day for days in session.days.values() for summary in days)
    labels = {}
    for choice, (day, study_day) in session.day_options.items():
        if day is None:
            labels[choice] = f"Each person's day {study_day}" if study_day else "Automatic"
        elif not session.concealing:  # a date alone can name a participant
            labels[choice] = f"{choice} ({counted(wearers[day], 'person', 'people')})"
        elif choice == session.day_option:
            labels[choice] = "The date chosen earlier"
    meaning = (
        "People rarely share dates, so each person's Nth valid day can be lined up instead. Automatic takes "
        "everyone's first valid day, or all valid days for a generator that makes new people."
    )
    choices.pick("Day", "day", labels, help=meaning)


def min_minutes_control() -> None:
    meaning = "Shorter days are passed over, unless you name the date or it is a person's only day."
    choices.number("Minutes that make a day valid", "min_minutes", VALID_DAY_MINUTES, 0, 1440, step=60, help=meaning)


def day_notice(session: Session) -> None:
    """Warn if none of the chosen people has the chosen day. The choice is kept for when one of them does."""
    if choices.get("day") not in (None, session.day_option):
        st.info(
            "None of the chosen people has the day that was chosen, so **Day** is now Automatic. "
            "Choose another behind the dataset button.",
            icon=":material/event_busy:",
        )
