"""The charts and the gauges, as an individual and a group both have them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.charts.figure import Figure
from core.charts.gauge import HEIGHT, WIDTH, gauge
from core.generators.synthesis import Synthesis
from core.runs.spec import RunSpec

from ..widgets.charts import draw


@dataclass(frozen=True)
class Made:
    """A finished trial. It may be an earlier one than the controls describe."""

    spec: RunSpec
    synthesis: Synthesis


@dataclass(frozen=True)
class Gauge:
    title: str
    value: float
    sentence: str
    help: str
    marks: Mapping[str, float] = field(default_factory=dict)


def chart_and_gauges() -> Sequence[DeltaGenerator]:
    """The columns for the chart and for the gauges. On a narrow screen, the page's style stacks them."""
    return st.container(key="chart_and_gauges").columns((65, 35), gap="medium")


def draw_charts(charts: Mapping[str, Figure]) -> None:
    """Draw the charts. Each one's key is its description for screen readers."""
    for name, chart in charts.items():
        draw(chart, alt=name, key=name)


def draw_gauges(gauges: Sequence[Gauge]) -> None:
    with st.container(gap="xsmall"):
        for each in gauges:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                draw(gauge(each.value, each.marks), alt=f"{each.title}: {each.value:.2f}", width=WIDTH, height=HEIGHT)
                with st.container(gap=None):
                    st.markdown(f"**{each.title}**", help=each.help)
                    st.markdown(each.sentence)
