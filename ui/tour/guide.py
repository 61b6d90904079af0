"""Moving through the tour, and having each step ready before it is reached."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from core.runs.jobs import Job, Priority, State
from core.runs.task import Task

from ..shell.data_in_use import sample_dataset
from ..shell.session import Session
from ..widgets.jobs import live, progress_row
from ..widgets.slides import chosen_step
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


def show_tour(session: Session) -> None:
    tour = Tour(session.runs, sample_dataset(session.runs))
    number = chosen_step({number: step.name for number, step in STEPS.items()})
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
