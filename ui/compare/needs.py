"""What a comparison is held to: the terms of the open study or, without one, needs that are stored with it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from core.comparisons.needs import Needs
from core.errors import PulseveilError
from core.privacy.units import Unit

from ..shell import choices
from ..shell.navigation import page_file
from ..shell.session import Session
from ..study.place import NEW, Place, choose_study, current_place
from ..widgets.text import bullets, plain
from .criteria import criteria_inputs

_UNITS = {unit: unit.phrase.capitalize() for unit in reversed(Unit)}


def open_study(session: Session) -> Place | None:
    """The study or draft that is open, if it is about the dataset in use."""
    with suppress(PulseveilError):  # Compare works without the ledger
        place = current_place(session)
        if place.key != NEW and (own := place.dataset()) and own.hash == session.dataset.hash:
            return place
    return None


def study_needs(place: Place) -> Needs:
    return Needs(place.unit, place.terms.criteria)


def show_study_needs(place: Place) -> None:
    sentences = place.terms.criteria.sentences(place.unit).values()
    st.markdown(f"**The needs of {plain(place.name)}**")
    st.markdown(bullets([f"It protects {place.unit.phrase}", *map(plain, sentences)]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(page_file("request"), label="Change them", icon=":material/edit:")
        st.button("Compare without the study", type="tertiary", on_click=choose_study, args=(NEW,))


def needs_inputs(needs: Needs, keep: Callable[[Needs], None], across: int) -> None:
    """`keep` stores a change."""
    st.selectbox(
        "What must be protected",
        _UNITS,
        list(_UNITS).index(needs.unit),
        _UNITS.__getitem__,
        help="For outside recipients, start from one whole person. ε of different units is never ranked.",
        **choices.showing("needed_unit", needs.unit, lambda unit: keep(replace(needs, unit=unit))),
    )
    with st.expander("Criteria"):
        shown = needs.criteria.for_unit(needs.unit)
        if (typed := criteria_inputs(shown, needs.unit, f"compare{shown}", across)) and typed != shown:
            keep(replace(needs, criteria=typed))
            st.rerun()
