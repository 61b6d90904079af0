"""The presenter switch. Pages ask `Session.concealing` what they may send."""

import streamlit as st

from . import choices
from .session import Session
from .visitor import Visitor

TYPE_SCALE = 1.15
_WAS_ON = "was_presenting"
_WATCH_SECONDS = 2.0


def follow_presenter_mode(visitor: Visitor) -> None:
    """Switching on reaches all of this user's tabs. Switching off does not, since another may be on the projector."""
    on = choices.chosen_flag("present")
    if on != st.session_state.get(_WAS_ON, False):
        visitor.remember_presenting(on)
    elif visitor.presenting and not on:
        choices.put(present=True)
    st.session_state[_WAS_ON] = choices.chosen_flag("present")


def presenter_switch(session: Session) -> None:
    st.toggle(
        "Presenter",
        help="For a projector: larger type, pseudonyms, and no raw curve or source id of real data.",
        **choices.bound("present", session.presenting, encode=lambda on: on or None),
    )
    if session.presenting:
        # The theme is the same for all visitors, so this cannot live in config.toml.
        st.html(f"<style>html {{ font-size: {st.get_option('theme.baseFontSize') * TYPE_SCALE}px }}</style>")
    else:
        _watch_other_tabs(session.visitor)


@st.fragment(run_every=_WATCH_SECONDS)
def _watch_other_tabs(visitor: Visitor) -> None:
    """Nobody clicks in the tab that is on the projector, so it has to look for itself."""
    if visitor.presenting:
        st.rerun()
