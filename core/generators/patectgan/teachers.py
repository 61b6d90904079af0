"""The teachers: the only part of PATE-CTGAN that sees private rates."""

import math

import torch
from torch import Tensor

from ...privacy.randomness import Randomness
from ..base import Rows
from ..gan.layers import sum_by
from ..gan.learner import Learner
from ..gan.wear import Wear
from .panels import WINDOWS, Panels

# Few, since a teacher has one vote on a question however many of its rows bear on it.
ROWS_A_TEACHER = 0.5
BANDS_IN_USE = 3  # about as many share a panel's rows


class Teachers:
    """Dealt their rows and trained afresh in every round, against the generator as it then is."""

    def __init__(self, rows: Rows, panels: Panels, wear: Wear, learner: Learner, randomness: Randomness) -> None:
        self._panels, self._learner, self._randomness = panels, learner, randomness
        self._conditions, self._rates = learner.private_columns(rows)
        self._first_question = panels.of_condition.index_select(0, self._conditions) * panels.bands
        self._in_a_panel = math.ceil(wear.density * WINDOWS[0] / BANDS_IN_USE / ROWS_A_TEACHER)
        self._in_a_cell = math.ceil(learner.detail.rows_a_cell / ROWS_A_TEACHER)

    def tally(self) -> tuple[Tensor, Tensor]:
        """The exact sums of the votes on the bands, and on the cells. Private until noise is added."""
        panels, detail = self._panels, self._learner.detail
        twins = self._learner.twins(self._conditions)
        higher = (self._rates - twins).sign_()
        # A row bears on the band that lies midway between it and its twin.
        band = torch.bucketize(twins.lerp_(self._rates, 0.5), panels.edges[1:-1])
        on_bands = self._votes(self._first_question + band, higher, panels.size * panels.bands, self._in_a_panel)
        on_cells = self._votes(detail.cells(self._conditions), higher, detail.size, self._in_a_cell)
        return panels.pooled(on_bands.view(-1, panels.bands)), on_cells

    def _votes(self, question: Tensor, higher: Tensor, questions: int, teachers: int) -> Tensor:
        seat = self._learner.indices(self._randomness.assign(len(question), teachers))
        return teacher_votes(question, seat, higher, questions=questions, teachers=teachers).sum(1).long()


def teacher_votes(question: Tensor, seat: Tensor, higher: Tensor, *, questions: int, teachers: int) -> Tensor:
    """Trains every teacher at once, and returns their votes as (questions, teachers).

    Private row i belongs to teacher `seat[i]` and bears on `question[i]` alone. `higher[i]` is 1 if its rate is above
    its generated twin's, -1 if below, else 0.

    With so few rows, a teacher is the simplest discriminator: one slope for each question, fitted in closed form as
    the sum of its rows' `higher`. It votes 1 if a higher rate would look more real there, -1 if a lower would, and
    else 0. The slope is a whole number that a row moves by at most 1, so a vote cannot jump from -1 to 1.
    """
    return sum_by(question * teachers + seat, higher, questions * teachers).sign_().view(questions, teachers)
