"""Which teachers sit together, what they are asked, and how their votes are pooled. It holds no private value."""

import math

import numpy as np
import torch
from torch import Tensor

from ..gan.discriminator import RUNG_EDGES
from ..gan.layers import sum_by
from ..gan.lockstep import Lockstep

WINDOWS = (10, 60, 1440)  # minutes. Teachers sit in the first; wider tallies measure rare rates with less noise
RUNGS_A_BAND = 2


class Panels:
    """A panel for each window of each person's day, with a question for each band of rates: too low, or too high?"""

    def __init__(self, lockstep: Lockstep) -> None:
        people, minutes, self._by_run = lockstep.params.people, lockstep.params.domain.minutes, lockstep.by_run
        self.edges = lockstep.floats(RUNG_EDGES[::RUNGS_A_BAND])
        self.bands = len(self.edges) - 1
        starts = np.arange(0, minutes, WINDOWS[0])
        self.of_condition = lockstep.stretches(np.arange(minutes) // WINDOWS[0], len(starts))
        # A panel's questions are put at the first and the last minute of its window, in turn.
        self.ends = [lockstep.stretches(end, minutes) for end in (starts, (starts + WINDOWS[0]).clip(max=minutes) - 1)]
        self.size = len(lockstep) * len(starts) * people  # of all runs
        a_day = {window: math.ceil(minutes / window) for window in WINDOWS}
        self._a_run = [count * people for count in a_day.values()]
        self._pools = [
            (lockstep.stretches(starts // window, count), len(lockstep) * count * people)
            for window, count in a_day.items()
        ]

    def pooled(self, votes: Tensor) -> Tensor:
        """From (panels, bands) to each run's tallies of every width, stacked. A vote is in one tally of each width."""
        return torch.cat([self._by_run(sum_by(pool, votes, size)) for pool, size in self._pools], dim=1)

    def reconciled(self, noisy: Tensor) -> Tensor:
        """Back to (panels, bands). Where a wide tally differs from the sum of its parts, the parts mostly give way."""
        estimate, *wider = (tallies.flatten(0, 1) for tallies in noisy.float().split(self._a_run, dim=1))
        for tallies, (pool, size) in zip(wider, self._pools[1:], strict=True):
            parts = self.size / size
            estimate = estimate + ((tallies - sum_by(pool, estimate, size)) / (parts + 1)).index_select(0, pool)
        return estimate
