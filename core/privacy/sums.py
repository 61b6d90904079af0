"""Sums over units, with noise. The bound on what one unit adds is enforced here, whatever the caller passes."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .accounting import calibrate_gaussian
from .randomness import Randomness

STEPS = 100_000  # exact noise needs whole numbers, so a contribution of 1 is counted as this many


@dataclass(frozen=True, eq=False)
class NoisySum:
    total: Floats
    deviation: float  # of the noise in each entry


def bounded_total(contributions: Iterable[Floats], size: int, steps: int = STEPS) -> Ints:
    """Adds up tables with a row for each unit, after cutting each row to an L1 norm of 1. The result is private."""
    total = np.zeros(size, np.int64)
    for table in contributions:
        rows = np.nan_to_num(np.atleast_2d(table), posinf=0, neginf=0)
        running = np.cumsum(np.abs(rows), axis=1)
        # Rounding the running sum, and not each entry, cannot push a row over its bound.
        whole = np.round(steps * running / np.maximum(1.0, running[:, -1:])).astype(np.int64)
        total += (np.sign(rows).astype(np.int64) * np.diff(whole, axis=1, prepend=0)).sum(axis=0)
    return total


def with_laplace(total: Ints, epsilon: float, randomness: Randomness, steps: int = STEPS) -> NoisySum:
    """`total` comes from `bounded_total`, with the same `steps`."""
    # Sensitivity: `steps` in L1. Budget: the ε given.
    return NoisySum(randomness.laplace_counts(total, _scale(steps, epsilon)) / steps, math.sqrt(2) / epsilon)


@dataclass(frozen=True)
class Mechanism(ABC):
    """A way to add up one row for each unit, at a cost of ε and δ."""

    epsilon: float
    delta: float = 0.0
    share: float = 1.0  # of what they buy. Only Gaussian sums can split that, which costs less than splitting ε

    @abstractmethod
    def sum(self, rows: Floats, randomness: Randomness) -> Floats:
        """The noisy total of each column."""

    @abstractmethod
    def deviation(self, columns: int) -> float:
        """Of the noise in each total."""

    @abstractmethod
    def misfit(self, noise: Floats) -> Floats:
        """Minus the log-likelihood of each row of noise, up to a constant. An attacker needs it."""


class Cube(Mechanism):
    """Cuts each entry to ±1. For a few dozen entries or fewer, the least noise that we know."""

    def sum(self, rows: Floats, randomness: Randomness) -> Floats:
        whole = np.round(STEPS * np.clip(np.nan_to_num(rows), -1, 1)).astype(np.int64)
        # Sensitivity: STEPS in L∞, by the clipping. Budget: the ε given.
        return randomness.cube_counts(whole.sum(axis=0), _scale(STEPS, self.epsilon)) / STEPS

    def deviation(self, columns: int) -> float:
        return math.sqrt((columns + 1) * (columns + 2) / 3) / self.epsilon

    def misfit(self, noise: Floats) -> Floats:
        return self.epsilon * np.abs(noise).max(axis=-1)


class Diamond(Mechanism):
    """Cuts each row's absolute values to a sum of 1. For a histogram, where the number of bins then costs nothing."""

    def sum(self, rows: Floats, randomness: Randomness) -> Floats:
        return with_laplace(bounded_total([rows], rows.shape[1]), self.epsilon, randomness).total

    def deviation(self, columns: int) -> float:
        return math.sqrt(2) / self.epsilon

    def misfit(self, noise: Floats) -> Floats:
        return self.epsilon * np.abs(noise).sum(axis=-1)


class Ball(Mechanism):
    """Cuts each row to a Euclidean length of 1. For many entries, of which few are large in any one row."""

    def sum(self, rows: Floats, randomness: Randomness) -> Floats:
        rows = np.nan_to_num(rows, posinf=0, neginf=0)
        lengths = np.maximum(np.linalg.norm(rows, axis=1, keepdims=True) * (1 + 1e-9), 1)
        whole = np.trunc(STEPS * rows / lengths).astype(np.int64)  # towards 0, so that no row grows
        # Sensitivity: STEPS in L2, by the scaling.
        # Budget: `share` of the ρ (zCDP) that the accountant allows for ε and δ.
        return randomness.gaussian_counts(whole.sum(axis=0), STEPS * self.deviation(rows.shape[1])) / STEPS

    def deviation(self, columns: int) -> float:
        # ε is rounded down to steps of 2%, so that the accountant's answers can be reused.
        epsilon = 1.02 ** math.floor(math.log(self.epsilon, 1.02) - 1e-9)
        return calibrate_gaussian(epsilon, self.delta).noise / math.sqrt(self.share)

    def misfit(self, noise: Floats) -> Floats:
        return np.square(noise / self.deviation(noise.shape[-1])).sum(axis=-1) / 2


def _scale(sensitivity: int, epsilon: float) -> float:
    """Rounded up, so that ε is never exceeded."""
    return math.nextafter(sensitivity / epsilon, math.inf)
