"""Choosing the columns of daily tables. What is not chosen is never stored."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.errors import InputError
from core.importing.daily.parts import Offer
from core.importing.importer import ReadOptions
from core.signals.own import NONE
from core.signals.summaries import SUMMARIES

from ..widgets.text import plain


def ask_daily_columns(offers: Sequence[Offer], options: ReadOptions) -> ReadOptions | None:
    """Ask which columns to keep. Returns the options with that choice, or None while it is incomplete."""
    st.subheader("Which daily columns should be kept?", anchor=False)
    st.caption("Well-known columns are proposed. Those that you do not choose are never stored.")
    numbers = list(dict.fromkeys(column for offer in offers for column in offer.numbers))
    scope, declarations, used = hash(tuple(numbers)), [], set()
    for signal, cell in zip(SUMMARIES, st.columns(2) + st.columns(2), strict=False):
        name = signal.measures[0].name
        proposed = list(
            dict.fromkeys(column for offer in offers for column, its in offer.chosen.items() if its == name)
        )
        chosen = cell.multiselect(signal.label, numbers, proposed, key=f"daily_{name}_{scope}", placeholder="Not kept")
        used.update(chosen)
        if chosen != proposed:
            declarations += [f"{name}={column}" for column in (*chosen, NONE)]
    repeating = list(dict.fromkeys(column for offer in offers for column in offer.facts))
    left, right = st.columns(2)
    others = left.multiselect(
        "Other measures", [each for each in numbers if each not in used], key=f"daily_own_{scope}", placeholder="None"
    )
    wear = right.selectbox(
        "Minutes worn",
        numbers,
        None,
        key=f"daily_wear_{scope}",
        placeholder="No such column",
        help="A day then counts only if it has the minutes that make a day valid.",
    )
    own = [_own_measure(column, f"{column}_{scope}") for column in others]
    facts: list[str] = []
    if repeating:
        label = "Facts about people, to make groups from"
        facts = st.multiselect(label, repeating, key=f"daily_facts_{scope}", placeholder="Such as sex or diagnosis")
    if not all(own):
        return None
    try:
        return replace(options, daily=(*declarations, *own), wear_column=(wear,) if wear else (), facts=tuple(facts))
    except InputError as error:
        st.error(plain(error.message))
        return None


def _own_measure(column: str, key: str) -> str:
    """Ask for a custom measure's name and range. The range is published, so it is never taken from the data."""
    widest = "The widest that a day's value can be. It is published, so give round limits, not your table's own."
    name, low, high, unit, matters = st.columns([4, 3, 3, 3, 4], vertical_alignment="bottom")
    typed = [
        name.text_input(f"Name for {plain(column)}", key=f"name_{key}", placeholder="Such as mvpa"),
        low.text_input("Lowest", key=f"low_{key}", help=widest),
        high.text_input("Highest", key=f"high_{key}", help=widest),
        unit.text_input("Unit", key=f"unit_{key}", placeholder="Optional"),
        matters.text_input("Difference that matters", key=f"matters_{key}", placeholder="Optional"),
    ]
    return f"{typed[0]}={':'.join([column, *typed[1:]])}" if all(map(str.strip, typed[:3])) else ""
