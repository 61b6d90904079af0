"""Slides, for the lessons, the tour and a proposal: a claim on the left, the picture on the right."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..shell import choices

# Streamlit ignores a button's shortcut while a switch or a slider has the focus.
_REMOTE_CONTROL = """<script>
window.tourRemote ??= event => {
    const button = /^Page(Up|Down)$/.test(event.key) && document.querySelector(`.st-key-${event.key} button`);
    if (button && event.target.matches("input")) {
        event.preventDefault();
        event.stopPropagation();
        button.click();
    }
};
window.addEventListener("keydown", window.tourRemote, true);
</script>"""


def slide(claim: str, words: str, *, left_share: int = 38) -> tuple[DeltaGenerator, DeltaGenerator]:
    left, right = st.columns([left_share, 100 - left_share], gap="medium")
    left.header(claim, anchor=False)
    left.markdown(words)
    return left, right


def chosen_step(names: Mapping[int, str], close: Callable[[], None] | None = None) -> int:
    """Draw the steps and return the chosen one, from 1. Page Up and Page Down serve a presenter's remote."""

    def move(by: int) -> None:
        st.session_state["step"] = min(max(st.session_state["step"] + by, 1), len(names))

    with st.container(horizontal=True, vertical_alignment="center"):
        number = st.segmented_control(
            "Step",
            names,
            format_func=names.__getitem__,
            required=True,
            label_visibility="collapsed",
            default=1,
            **choices.own_view("step"),
        )
        st.space("stretch")
        button = partial(st.button, size="small", on_click=move)
        button("Back", shortcut="PageUp", key="PageUp", disabled=number == 1, args=(-1,))
        button("Next", shortcut="PageDown", key="PageDown", disabled=number == len(names), args=(1,), type="primary")
        if close:
            st.button("Close", size="small", on_click=close)
        st.html(_REMOTE_CONTROL, unsafe_allow_javascript=True, width="content")
    return number
