"""What all lessons share."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

import streamlit as st

from ..widgets.slides import slide

T = TypeVar("T")

EPSILONS = (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0)
_DRAW = "lesson_draw"
lesson = partial(slide, left_share=43)


def stops(label: str, options: Sequence[T], default: T, shown: str = "{:,g}") -> T:
    return st.select_slider(label, options, default, format_func=shown.format)


def draw_again() -> int:
    """A button for fresh noise. Returns the seed."""
    clicked = st.button("Draw new noise", icon=":material/casino:", size="small")
    st.session_state[_DRAW] = st.session_state.get(_DRAW, 1) + clicked
    return int(st.session_state[_DRAW])


def finding(words: str) -> None:
    """Say what the chart shows at the present settings."""
    st.container(border=True).markdown(words)
