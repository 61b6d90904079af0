"""Distributions of rates on either side of the threshold, and the values of a day drawn from them."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Ints
from ..base import Parameters


@dataclass(frozen=True, eq=False)
class RateBins:
    """The public bins. None straddles the threshold."""

    edges: Floats
    above: Flags

    @classmethod
    def of(cls, params: Parameters) -> "RateBins":
        threshold = params.options["threshold"]
        edges = params.domain.rate_edges(threshold)
        return cls(edges, edges[1:] > threshold)

    def __len__(self) -> int:
        return len(self.above)

    @property
    def centres(self) -> Floats:
        return (self.edges[:-1] + self.edges[1:]) / 2

    def shares(self, weights: Floats) -> Floats:
        """Positive weights, scaled to add up to 1 on each side of the threshold."""
        return weights / np.where(self.above, weights[self.above].sum(), weights[~self.above].sum())

    def generic_shares(self) -> Floats:
        """What to expect of adults before seeing any: most minutes near 73 bpm, and a long tail of exertion."""
        bulk = np.exp(-(((self.centres - 73) / 13) ** 2) / 2)
        exertion = 0.05 * np.exp(-np.abs(self.centres - 100) / np.where(self.centres > 100, 16, 8))
        return self.shares((bulk + exertion + 1e-6) * np.diff(self.edges))

    def quantiles(self, weights: Floats, ranks: Floats, *, above: bool) -> Floats:
        """The rates at these ranks, from 0 to 1, on one side of the threshold."""
        side = np.flatnonzero(self.above == above)
        if not len(side):  # the threshold is at or beyond a bound
            return np.full(ranks.shape, self.edges[-1 if above else 0])
        running = np.cumsum(np.r_[0, weights[side]])
        return np.interp(ranks * running[-1], running, self.edges[side[0] : side[-1] + 2])


def day_ranks(counts: Ints, minutes: int) -> tuple[Floats, Flags]:
    """For days with these tachycardia counts, their minutes from the slowest to the fastest.

    Gives each minute's rank, evenly spaced between 0 and 1 on its side of the threshold, and whether it is above.
    """
    place, calm = np.arange(minutes) + 0.5, minutes - counts[:, None]
    above = place > calm
    return np.where(above, place - calm, place) / np.where(above, minutes - calm, calm), above
