"""The minute-by-minute part of both GANs: short cells of each person's day, and the generator's shift for each minute.

The networks' time features are 10 minutes apart. Beside them stands a linear critic with one slope for each cell:
does a higher rate look more real there? It is fitted anew at each step, so its slopes are that step's noisy sums.
Everything here follows from ε and the noisy wear time. A larger ε buys shorter cells.
"""

import numpy as np
from torch import Tensor

from .lockstep import Lockstep

DETAIL_SHARE = 0.5  # of the squared sensitivity, and so of the training's budget
# A cell's signal is its rows × ε. These were tuned on days that the benchmark does not report.
WANTED_SIGNAL = 30.0
LONGEST_CELL = 15  # minutes
HALF_TRUSTED_SIGNAL = 8.0  # with this much, a shift is pulled halfway back to 0
REACH = 0.16  # in logits: how far off a cell is taken to be when all of its rows point the same way
PACE = 2.5
SETTLING = 0.18  # of the steps; keeps the first few from overshooting


class Detail:
    def __init__(self, lockstep: Lockstep, shifts: Tensor) -> None:
        """`shifts` are the generator's, by run and condition."""
        people, minutes = lockstep.params.people, lockstep.params.domain.minutes
        density = np.array([run.wear.density for run in lockstep.runs])
        signal = lockstep.params.epsilon * density
        lengths = (WANTED_SIGNAL / signal).round().clip(1, LONGEST_CELL).astype(np.int64)
        decay = (HALF_TRUSTED_SIGNAL / (signal * lengths)) ** 2
        self.rows_a_cell = density * lengths
        self.sizes = ((minutes + lengths - 2) // lengths + 1) * people  # each run's cells
        self.size = int(self.sizes.max())  # the room that every run gets; its own cells come first
        cells, reaches = [], []
        for number, (run, length) in enumerate(zip(lockstep.runs, lengths, strict=True)):
            # The cells move on by a minute at each step, so that their edges leave no mark.
            for turn in range(length):
                own = lockstep.condition(np.arange(people), (np.arange(minutes)[:, None] + turn) // length).ravel()
                # The floor keeps a nearly empty cell's noise from throwing its minutes about.
                rows = np.bincount(own, run.wear.counts.T.ravel()).clip(min=self.rows_a_cell[number] / 2)
                cells.append(number * self.size + own)
                reaches.append(REACH / rows[own] / (1 + decay[number]))
        self._cells, self._reaches = lockstep.indices(np.stack(cells)), lockstep.floats(np.stack(reaches))
        self._lengths, self._first_turns = lockstep.indices(lengths), lockstep.indices(lengths.cumsum() - lengths)
        self._decay, self._shifts, self._done = lockstep.column(decay / (1 + decay)), shifts, 0
        self._turn()

    def cells(self, conditions: Tensor) -> Tensor:
        """The cell that each condition is in at this step, numbered through all runs."""
        return self._cell_of.index_select(0, conditions)

    def step(self, slopes: Tensor, steps: int) -> None:
        """Up the critic's slopes, which count a cell's rows. Steps shrink as 1 / t, so their noise averages out."""
        wanted = slopes.flatten().index_select(0, self._cell_of).view_as(self._shifts).mul_(self._reach)
        rate = PACE / (self._done + PACE + SETTLING * steps)
        self._shifts.addcmul_(self._shifts, self._decay, value=-rate).add_(wanted, alpha=rate)
        self._done += 1
        self._turn()

    def _turn(self) -> None:
        turns = self._first_turns + self._done % self._lengths
        self._cell_of, self._reach = self._cells.index_select(0, turns).view(-1), self._reaches.index_select(0, turns)
