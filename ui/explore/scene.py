"""What Explore draws for one position of its controls, apart from where on the page it goes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import streamlit as st

from core.charts.figure import Figure
from core.charts.gauge import HEIGHT, WIDTH, gauge
from core.generators.synthesis import Synthesis
from core.runs.spec import RunSpec

from ..shell.session import Session
from ..widgets.charts import draw

CHART_SHARES = (65, 35)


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


@dataclass(frozen=True)
class Scene:
    charts: Mapping[str, Figure]  # each under what it shows, in words
    gauges: Sequence[Gauge] = ()  # privacy first

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return {**self.charts, **{each.title: gauge(each.value, each.marks) for each in self.gauges}}

    def draw_charts(self, session: Session) -> None:
        for name, chart in self.charts.items():
            draw(_listening(chart, session, name), alt=name, key=name)

    def draw_gauges(self, session: Session, attack: Callable[[], None]) -> None:
        """`attack` draws the routine attack's result, which belongs beside the privacy gauge."""
        with st.container(gap="xsmall"):
            for each in self.gauges:
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    dial = _listening(self.figures[each.title], session, each.title)
                    draw(dial, alt=f"{each.title}: {each.value:.2f}", width=WIDTH, height=HEIGHT)
                    with st.container(gap=None):
                        st.markdown(f"**{each.title}**", help=each.help)
                        st.markdown(each.sentence)
                if each is self.gauges[0]:
                    with st.container():  # even when empty, so that the gauges below keep their places
                        attack()


def table_address(session: Session, figure: str, table: str) -> str:
    """With the scope in it, tables that were sent before presenter mode began fit no chart."""
    return f"{figure}/{table}/{session.scope}"


def _listening(figure: Figure, session: Session, name: str) -> Figure:
    """The figure takes new rows from the event that `switching.js` sends."""
    rows = {table: f"event.detail['{table_address(session, name, table)}']" for table in figure.tables}
    update = " + ".join(f"({given} ? setdata('{table}', {given}) : 0)" for table, given in rows.items())
    listener = {"name": "switched", "value": 0, "on": [{"events": "window:sceneswitch", "update": update}]}
    return Figure(figure.layout | {"params": [*figure.layout.get("params", ()), listener]}, figure.tables)
