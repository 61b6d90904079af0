"""Realism in a sentence, with its three figures."""

import streamlit as st

from core.evaluation.realism import Realism


def realism_panel(realism: Realism) -> None:
    def pair(raw: float | None, synthetic: float | None, digits: int) -> str:
        return " → ".join("none" if value is None else f"{value:.{digits}f}" for value in (raw, synthetic))

    raw, synthetic = realism.raw, realism.synthetic
    distance = "none" if realism.rate_distance is None else f"{realism.rate_distance:.1f} bpm"
    with st.container(gap=None):
        st.markdown(f"**Realism.** {realism.verdict}")
        st.caption(
            f"Raw → synthetic: likeness to the minute before (autocorrelation) "
            f"{pair(raw.autocorrelation, synthetic.autocorrelation, 2)}; mean step "
            f"{pair(raw.mean_step, synthetic.mean_step, 1)} bpm. Distance between the rate distributions: {distance}."
        )
