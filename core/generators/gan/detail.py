"""The minute-by-minute part of both GANs: short cells of each person's day, and the generator's shift for each minute.

The networks' time features are 10 minutes apart. Beside them stands a linear critic with one slope for each cell:
does a higher rate look more real there? It is fitted anew at each step, so its slopes are that step's noisy sums.
Everything here follows from ε and the noisy wear time. A larger ε buys shorter cells.
"""

import numpy as np
import torch
from torch import Tensor

from ..base import Plan
from .wear import Wear

DETAIL_SHARE = 0.5  # of the squared sensitivity, and so of the training's budget
# A cell's signal is its rows × ε. These were tuned on days that the benchmark does not report.
WANTED_SIGNAL = 30.0
LONGEST_CELL = 15  # minutes
HALF_TRUSTED_SIGNAL = 8.0  # with this much, a shift is pulled halfway back to 0
REACH = 0.16  # in logits: how far off a cell is taken to be when all of its rows point the same way
PACE = 2.5
SETTLING = 0.18  # of the steps; keeps the first few from overshooting


class Detail:
    def __init__(self, plan: Plan, wear: Wear, shifts: Tensor) -> None:
        """`shifts` are the generator's, by condition."""
        people, minutes = wear.counts.shape
        signal = plan.epsilon * wear.density
        length = int(np.clip(round(WANTED_SIGNAL / signal), 1, LONGEST_CELL))
        self.rows_a_cell = wear.density * length
        self.size = ((minutes + length - 2) // length + 1) * people
        self._decay = (HALF_TRUSTED_SIGNAL / (signal * length)) ** 2
        self._shifts, self._done = shifts, 0
        # The cells move on by a minute at each step, so that their edges leave no mark.
        blocks = (np.arange(minutes) + np.arange(length)[:, None]) // length
        cells = (blocks[:, :, None] * people + np.arange(people)).reshape(length, -1)
        rows = np.stack([np.bincount(each, wear.counts.T.ravel(), self.size) for each in cells])
        self._cells = torch.as_tensor(cells, device=shifts.device)
        # The floor keeps a nearly empty cell's noise from throwing its minutes about.
        self._reaches = shifts.new_tensor(REACH / rows.clip(min=self.rows_a_cell / 2))

    def cells(self, conditions: Tensor) -> Tensor:
        """The cell that each condition is in at this step."""
        return self._cells[self._done % len(self._cells)].index_select(0, conditions)

    def step(self, slopes: Tensor, steps: int) -> None:
        """Up the critic's slopes, which count a cell's rows. Steps shrink as 1 / t, so their noise averages out."""
        turn = self._done % len(self._cells)
        wanted = (slopes * self._reaches[turn]).index_select(0, self._cells[turn])
        rate = PACE / (self._done + PACE + SETTLING * steps) / (1 + self._decay)
        self._shifts.mul_(1 - rate * self._decay).add_(wanted, alpha=rate)
        self._done += 1
