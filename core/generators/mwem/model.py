"""One person's synthetic histogram, fitted by multiplicative weights. It only ever sees noisy counts."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import expit

from ...arrays import Floats, Ints
from .grids import Grid

# These were tuned on days other than the benchmark day.
SWEEPS = 8
COOLING = 0.85  # each sweep takes a smaller step, so that counts that disagree are averaged
DAMPING = 0.1  # in noise scales; keeps a count of 0 from emptying a range for good
DOUBT = 3.5  # in noise scales; see `_believed`
PRIOR_WEIGHT = 1.5
FLOOR = 1e-9  # keeps every cell able to grow again, and clear of slow subnormal numbers


@dataclass(frozen=True, eq=False)
class Measurement:
    grid: Grid
    target: Floats
    scale: float
    noisy_sum: int


class Model:
    def __init__(self, minutes: int, bins: int) -> None:
        self._weights = np.ones((minutes, bins))
        self._measurements: list[Measurement] = []
        self._fitted = False

    @property
    def total(self) -> int:
        """The number of rows. Every grid covers them all, so each noisy sum counts by its precision."""
        precisions = [1 / (each.target.size * each.scale**2) for each in self._measurements]
        return max(0, round(np.average([each.noisy_sum for each in self._measurements], weights=precisions)))

    def histogram(self) -> Floats:
        """Minutes x rate bins, every cell above 0."""
        return self._weights

    def observe(self, grid: Grid, noisy: Ints, scale: float) -> None:
        target = np.maximum(noisy, 0).astype(np.float64)
        if self._fitted:
            target *= _believed(noisy / scale, grid.answers(self.histogram()) / scale)
        self._measurements.append(Measurement(grid, target, scale, int(noisy.sum())))

    def fit(self) -> None:
        """Multiply each range's weights by a power of its measured count over its modelled count.

        The published update, exp(error / 2n), takes thousands of passes to move a range that holds few of the n rows.
        """
        weights, total = self._weights, max(self.total, 1)
        self._soften_steps()
        weights *= total / weights.sum()
        # Coarse grids come last: they have the least noise for each row, so they get the last word.
        ordered = sorted(self._measurements, key=lambda each: -each.target.size)
        for sweep in range(SWEEPS):
            for each in ordered:
                blocks, bands = weights.reshape(-1, each.grid.block, weights.shape[1]), each.grid.bands
                damping = DAMPING * each.scale
                ratio = (each.target + damping) / (each.grid.answers(weights) + damping)
                step = 1.0 if each is ordered[-1] else COOLING**sweep
                blocks *= (ratio**step @ bands.T)[:, None]
            np.maximum(weights, FLOOR, out=weights)
            weights *= total / weights.sum()
        self._fitted = True

    def _soften_steps(self) -> None:
        """Average over the shortest block measured so far: a heart does not keep to a grid's edges."""
        block = min(each.grid.block for each in self._measurements)
        if 1 < block < len(self._weights):
            self._weights[:] = uniform_filter1d(self._weights, 2 * (block // 2) + 1, axis=0)


def _believed(count: Floats, expected: Floats) -> Floats:
    """How likely a noisy count is to be more than noise, with both arguments in noise scales.

    Most ranges are empty, and half of those come out above 0. Taken at face value they would scatter false
    tachycardia over the day. Under Laplace noise, the log odds against "empty" grow in step with the count.
    """
    return expit(count + PRIOR_WEIGHT * np.log(expected) - DOUBT)
