"""Rounds of noisy votes, and the student that learns from them."""

import math
from collections.abc import Iterator

from torch import Tensor

from ..base import Rows
from ..gan.detail import DETAIL_SHARE
from ..gan.discriminator import Discriminator
from ..gan.learner import Learner
from .panels import WINDOWS, Panels
from .teachers import Teachers

STEPS_A_ROUND = 2
_ROWS_A_VOTE = 1.5  # a teacher has one vote, however many rows
_LEARNING_RATE = 1.0


def train(learner: Learner, rows: Rows) -> Iterator[None]:
    lockstep = learner.lockstep
    steps = int(lockstep.params.options["steps"])
    rounds = math.ceil(steps / STEPS_A_ROUND)
    # Sensitivity: in each round a row moves one tally of each width, and one cell's tally, by at most 1 each.
    # Budget: a run's `noise` is for all the rounds together; the cells get DETAIL_SHARE of its ρ, the panels the rest.
    panel_noise = math.sqrt(rounds * len(WINDOWS) / (1 - DETAIL_SHARE))
    cell_noise = math.sqrt(rounds / DETAIL_SHARE)
    panels = Panels(lockstep)
    teachers = Teachers(rows, panels, learner)
    student = Discriminator(lockstep)
    step_sizes = lockstep.column(_LEARNING_RATE * lockstep.params.people / run.wear.total for run in lockstep.runs)
    for step in range(steps):
        round_number, step_in_round = divmod(step, STEPS_A_ROUND)
        if step_in_round == 0:
            on_bands, on_cells = teachers.tally()
            verdicts = panels.reconciled(lockstep.add_gaussian(on_bands, panel_noise, whole=True))
            learner.detail.step(lockstep.add_gaussian(on_cells, cell_noise, whole=True) * _ROWS_A_VOTE, rounds)
            lesson = _lesson(student, panels, panels.ends[round_number % 2], verdicts)
        student.ascend(lesson, step_sizes)
        learner.step(student)
        yield


def _lesson(student: Discriminator, panels: Panels, conditions: Tensor, verdicts: Tensor) -> Tensor:
    """The gradient that makes the student favour the top of a band where the teachers do, and its bottom elsewhere."""
    top, bottom = panels.edges[1:].repeat(panels.size), panels.edges[:-1].repeat(panels.size)
    return student.gradient(
        student.compare(conditions.repeat_interleave(panels.bands), top, bottom), verdicts.flatten()
    )
