"""Range queries over minute x rate, grouped into grids. A grid's ranges are disjoint, so one row moves one count."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints

BLOCK_MINUTES = (1, 2, 3, 5, 10, 15, 20, 30, 60, 120, 240)
BINS_A_BAND = (1, 2, 3, 4, 8)


@dataclass(frozen=True, eq=False)
class Grid:
    """The day cut into equal blocks, and the rate bins joined into bands."""

    block: int  # minutes
    bands: Floats  # bins x bands, with a single 1 in each row

    def answers(self, histogram: Floats | Ints) -> Floats:
        """Blocks x bands, from minutes x bins."""
        return _by_block(histogram, self.block) @ self.bands


class Workload:
    """Every grid that may be chosen. It depends on the day's length and the bin edges alone."""

    def __init__(self, minutes: int, edges: Floats, threshold: float) -> None:
        self._blocks = sorted({block for block in (*BLOCK_MINUTES, minutes) if minutes % block == 0})
        # Bins count from the threshold, so that every grid with more than one band has an edge there.
        bins = np.arange(len(edges) - 1) - np.searchsorted(edges, threshold)
        groupings = [bins // size for size in BINS_A_BAND] + [bins >= 0, bins * 0]
        self._bands = [(group[:, None] == np.unique(group)).astype(float) for group in groupings]
        self.grids = [Grid(block, bands) for block in self._blocks for bands in self._bands]
        self.sizes = np.array([minutes // grid.block * grid.bands.shape[1] for grid in self.grids])
        self.rates = Grid(minutes, self._bands[0])
        self.either_side = Grid(minutes, self._bands[-2])  # of the threshold

    def errors(self, counts: Ints, model: Floats) -> Floats:
        """Each grid's summed absolute error. One row more or fewer in `counts` moves each by at most 1."""
        difference = counts - model
        by_block = (_by_block(difference, block) for block in self._blocks)
        return np.array([np.abs(blocks @ bands).sum() for blocks in by_block for bands in self._bands])


def _by_block(histogram: Floats | Ints, block: int) -> Floats:
    return np.ones(block) @ histogram.reshape(-1, block, histogram.shape[1])
