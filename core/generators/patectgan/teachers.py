"""The teachers: the only part of PATE-CTGAN that sees private rates."""

import math

import torch
from torch import Tensor

from ..base import Rows
from ..gan.layers import sum_by
from ..gan.learner import Learner
from ..gan.lockstep import joined
from .panels import WINDOWS, Panels

# Few, since a teacher has one vote on a question however many of its rows bear on it.
ROWS_A_TEACHER = 0.5
BANDS_IN_USE = 3  # about as many share a panel's rows


class Teachers:
    """Dealt their rows and trained afresh in every round, against the generator as it then is."""

    def __init__(self, rows: Rows, panels: Panels, learner: Learner) -> None:
        self._panels, self._learner, self._lockstep, self._rows = panels, learner, learner.lockstep, len(rows)
        self._conditions, self._rates = learner.private_columns(rows)
        self._first_question = panels.of_condition.index_select(0, self._conditions) * panels.bands
        self._in_a_panel = [
            math.ceil(run.wear.density * WINDOWS[0] / BANDS_IN_USE / ROWS_A_TEACHER) for run in self._lockstep.runs
        ]
        self._in_a_cell = [math.ceil(rows / ROWS_A_TEACHER) for rows in learner.detail.rows_a_cell]

    def tally(self) -> tuple[Tensor, list[Tensor]]:
        """Each run's exact sums of the votes on the bands, and on its cells. Private until noise is added."""
        panels, detail, runs = self._panels, self._learner.detail, len(self._lockstep)
        twins = self._learner.twins(self._conditions, [self._rows] * runs)
        higher = (self._rates - twins).sign_()
        # A row bears on the band that lies midway between it and its twin.
        band = torch.bucketize(twins.lerp_(self._rates, 0.5), panels.edges[1:-1])
        on_bands = self._votes(self._first_question + band, higher, panels.size * panels.bands, self._in_a_panel)
        on_cells = self._votes(detail.cells(self._conditions), higher, runs * detail.size, self._in_a_cell)
        own_cells = [each[:size] for each, size in zip(self._lockstep.by_run(on_cells), detail.sizes, strict=True)]
        return panels.pooled(on_bands.view(-1, panels.bands)), own_cells

    def _votes(self, question: Tensor, higher: Tensor, questions: int, teachers: list[int]) -> Tensor:
        """A run with fewer `teachers` than another leaves seats empty, and an empty seat votes 0."""
        seats = [run.randomness.assign(self._rows, own) for run, own in zip(self._lockstep.runs, teachers, strict=True)]
        seat = self._lockstep.indices(joined(seats))
        return teacher_votes(question, seat, higher, questions=questions, teachers=max(teachers)).sum(1).long()


def teacher_votes(question: Tensor, seat: Tensor, higher: Tensor, *, questions: int, teachers: int) -> Tensor:
    """Trains every teacher at once, and returns their votes as (questions, teachers).

    Private row i belongs to teacher `seat[i]` and bears on `question[i]` alone. `higher[i]` is 1 if its rate is above
    its generated twin's, -1 if below, else 0.

    With so few rows, a teacher is the simplest discriminator: one slope for each question, fitted in closed form as
    the sum of its rows' `higher`. It votes 1 if a higher rate would look more real there, -1 if a lower would, and
    else 0. The slope is a whole number that a row moves by at most 1, so a vote cannot jump from -1 to 1.
    """
    return sum_by(question * teachers + seat, higher, questions * teachers).sign_().view(questions, teachers)
