"""Which teachers sit together, what they are asked, and how their votes are pooled. It holds no private value."""

import math

import numpy as np
import torch
from torch import Tensor

from ..gan.discriminator import RUNG_EDGES
from ..gan.layers import condition, sum_by

WINDOWS = (10, 60, 1440)  # minutes. Teachers sit in the first; wider tallies measure rare rates with less noise
RUNGS_A_BAND = 2


class Panels:
    """A panel for each window of each person's day, with a question for each band of rates: too low, or too high?"""

    def __init__(self, people: int, minutes: int, device: torch.device) -> None:
        self.edges = torch.tensor(RUNG_EDGES[::RUNGS_A_BAND], dtype=torch.float32, device=device)
        self.bands = len(self.edges) - 1
        person, starts = np.arange(people), np.arange(0, minutes, WINDOWS[0])[:, None]

        def by_time_and_person(times: np.ndarray) -> Tensor:
            return torch.as_tensor(condition(person, times, people).ravel(), device=device)

        self.of_condition = by_time_and_person(np.arange(minutes)[:, None] // WINDOWS[0])
        # A panel's questions are put at the first and the last minute of its window, in turn.
        self.ends = by_time_and_person(starts), by_time_and_person((starts + WINDOWS[0]).clip(max=minutes) - 1)
        self.size = len(starts) * people
        self._pools = [
            (by_time_and_person(starts // window), math.ceil(minutes / window) * people) for window in WINDOWS
        ]

    def pooled(self, votes: Tensor) -> Tensor:
        """From (panels, bands) to the tallies of every width, stacked. A vote is in one tally of each width."""
        return torch.cat([sum_by(pool, votes, size) for pool, size in self._pools])

    def reconciled(self, noisy: Tensor) -> Tensor:
        """Back to (panels, bands). Where a wide tally differs from the sum of its parts, the parts mostly give way."""
        estimate, *wider = noisy.float().split([size for _, size in self._pools])
        for tallies, (pool, size) in zip(wider, self._pools[1:], strict=True):
            parts = self.size / size
            estimate = estimate + ((tallies - sum_by(pool, estimate, size)) / (parts + 1)).index_select(0, pool)
        return estimate
