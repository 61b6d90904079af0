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
from ..study.current import NEW, CurrentStudy, choose_study, current_study
from ..widgets.text import bullets, plain
from .criteria import criteria_inputs

_UNITS = {unit: unit.phrase.capitalize() for unit in reversed(Unit)}


def open_study(session: Session) -> CurrentStudy | None:
    """The study or draft that is open, if it is about the dataset in use."""
    with suppress(PulseveilError):  # Compare works without the ledger
        current = current_study(session)
        if current.key != NEW and (own := current.dataset()) and own.hash == session.dataset.hash:
            return current
    return None


def study_needs(current: CurrentStudy) -> Needs:
    return Needs(current.unit, current.terms.criteria)


def show_study_needs(current: CurrentStudy) -> None:
    sentences = current.terms.criteria.sentences(current.unit).values()
    st.markdown(f"**The needs of {plain(current.name)}**")
    st.markdown(bullets([f"It protects {current.unit.phrase}", *map(plain, sentences)]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.page_link(page_file("request"), label="Change them", icon=":material/edit:")
        st.button("Compare without the study", type="tertiary", on_click=choose_study, args=(NEW,))


def needs_inputs(needs: Needs, keep: Callable[[Needs], None], across: int) -> None:
    """Draw the controls for the unit and the criteria. `keep` is called with the new needs after a change."""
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
