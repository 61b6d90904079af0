"""The line beside the chart: what the job is doing, and what to do next."""

import streamlit as st

from core.generators.synthesis import Synthesis
from core.runs.jobs import Job
from core.runs.spec import RunSpec
from core.text import duration

from ..shell.session import Session
from ..widgets.jobs import progress_row, start_row
from ..widgets.text import plain
from .requests import start_run

PINNED = "pinned_run"


def unfinished_status(session: Session, spec: RunSpec, job: Job) -> None:
    expected = spec.expected_seconds(session.dataset)
    if job.active:
        left = job.seconds_left(expected)
        progress_row([job], "Synthesising", left, lambda: session.runs.queue.cancel([spec.task]), key="explore")
        return
    start_row(
        session,
        job,
        lambda: start_run(session, spec),
        cancelled="This run was cancelled. Start it again, or change a setting.",
        waiting=f"This run takes about {duration(expected)} on a CPU. The page stays usable meanwhile.",
        key="explore",
    )


def finished_status(spec: RunSpec, synthesis: Synthesis, pinned: RunSpec | None, *, can_pin: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        made = f"Trial made on {plain(synthesis.device)} in {max(synthesis.seconds, 0.01):.2f} s."
        st.caption(f"{made} Pinned: {pinned.title}." if pinned else made, width="content")
        if pinned:
            st.button("Unpin", icon=":material/keep_off:", size="small", on_click=_pin, args=(None,))
        if can_pin and pinned != spec:
            st.button(
                "Pin",
                icon=":material/keep:",
                size="small",
                help="Keep this result on the chart and the gauges, to compare the next one against it.",
                on_click=_pin,
                args=(spec,),
            )


def _pin(spec: RunSpec | None) -> None:
    st.session_state[PINNED] = spec
