"""Sending what cannot be undone: a budget, a charge, a decision or a withdrawal.

A form sends all its boxes with the click, so none is acted on with an earlier value. And it is a new form whenever its
study or anything shown with it changes, so a click on an earlier one does nothing.
"""

import hashlib
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

_SENT = "form_sent"


def final_form(name: str, study: object, *shown: object) -> DeltaGenerator:
    """A form that is replaced when `study` (its id) or `shown` changes. Widgets with keys would outlive it."""
    digest = hashlib.sha256(repr(shown).encode()).hexdigest()[:12]
    return st.form(f"{name}_{study}_{digest}", border=False, enter_to_submit=False)


def sent(label: str, **options: Any) -> bool:
    """Draw the form's submit button, and return whether it was clicked."""
    clicked = st.form_submit_button(label, on_click=st.session_state.update, args=({_SENT: True},), **options)
    if clicked:
        st.session_state.pop(_SENT, None)
    return clicked


def sent_too_late() -> bool:
    """At the end of a page: whether a form was sent that is no longer on it."""
    return bool(st.session_state.pop(_SENT, False))
