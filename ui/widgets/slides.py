"""What lessons and the tour's steps look like: a claim and its controls on the left, the picture on the right."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def slide(claim: str, words: str, *, left_share: int = 38) -> tuple[DeltaGenerator, DeltaGenerator]:
    left, right = st.columns([left_share, 100 - left_share], gap="medium")
    left.header(claim, anchor=False)
    left.markdown(words)
    return left, right
