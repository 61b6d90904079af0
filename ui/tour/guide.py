"""Moving through the tour, and having each step ready before it is reached."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.runs.jobs import Job, Priority, State
from core.runs.task import Task

from ..shell import choices
from ..shell.data_in_use import sample_dataset
from ..shell.session import Session
from ..widgets.jobs import live, progress_row
from ..widgets.text import plain
from . import days, verdict
from .plan import Tour


@dataclass(frozen=True)
class Step:
    name: str
    show: Callable[[Tour], None]
    tasks: Callable[[Tour], list[Task]] = lambda _: []


STEPS = {
    1: Step("A raw day", days.raw_day),
    2: Step("Plain noise", days.plain_noise, Tour.noise_tasks),
    3: Step("New people", days.new_people, Tour.patients_tasks),
    4: Step("An attack", verdict.attack, Tour.attack_tasks),
    5: Step("The answer", verdict.answer, Tour.patients_tasks),
    6: Step("Your decision", verdict.decision),
}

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


def show_tour(session: Session) -> None:
    tour = Tour(session.runs, sample_dataset(session.runs))
    number = _chosen_step()
    step = STEPS[number]
    tasks = step.tasks(tour)

    def request(retry: bool = False) -> None:
        session.runs.want(session.owner("tour"), tasks, Priority.SOON, retry=retry)

    def show(jobs: list[Job]) -> None:
        if all(job.state is State.DONE for job in jobs):
            with st.container(key=f"step_{number}"):
                step.show(tour)
        elif any(job.active for job in jobs):
            parts = session.runs.jobs([part for task in tasks for part in (*task.needs, task)])
            progress_row(parts, "Making this step", None, lambda: session.runs.queue.cancel(tasks), key="tour")
        else:
            st.warning(plain(next((job.message for job in jobs if job.message), "This step's runs were stopped.")))
            st.button("Retry", type="primary", icon=":material/play_arrow:", on_click=request, args=(True,))

    request()
    live(session, tasks, show)
    # The other steps are made while this one is being told. They come last, since the group takes seconds to simulate.
    later = [task for other in STEPS.values() for task in other.tasks(tour)]
    session.runs.want(session.owner("tour-ahead"), list({task.key: task for task in later}.values()), Priority.SOON)


def _chosen_step() -> int:
    """Page Up and Page Down are what a presenter's remote control sends."""

    def move(by: int) -> None:
        st.session_state["step"] = min(max(st.session_state["step"] + by, 1), len(STEPS))

    with st.container(horizontal=True, vertical_alignment="center"):
        number = st.segmented_control(
            "Step",
            STEPS,
            format_func=lambda number: STEPS[number].name,
            required=True,
            label_visibility="collapsed",
            default=1,
            **choices.own_view("step"),
        )
        st.space("stretch")
        button = partial(st.button, size="small", on_click=move)
        button("Back", shortcut="PageUp", key="PageUp", disabled=number == 1, args=(-1,))
        button("Next", shortcut="PageDown", key="PageDown", disabled=number == len(STEPS), args=(1,), type="primary")
        st.html(_REMOTE_CONTROL, unsafe_allow_javascript=True, width="content")
    return number
