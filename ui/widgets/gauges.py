"""A gauge beside its name and one plain sentence."""

from collections.abc import Mapping

import streamlit as st

from core.charts.gauge import HEIGHT, WIDTH, gauge

from .charts import draw


def gauge_row(title: str, value: float, sentence: str, *, help: str, marks: Mapping[str, float] | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        draw(gauge(value, marks), alt=f"{title}: {value:.2f}", width=WIDTH, height=HEIGHT)
        with st.container(gap=None):
            st.markdown(f"**{title}**", help=help)
            st.markdown(sentence)
