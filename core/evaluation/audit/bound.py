"""From outputs on two neighbouring datasets to a lower bound on ε."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, ndtri

from ...arrays import Flags, Floats, Ints
from ...privacy.accounting import gaussian_epsilon

TAIL = 0.025  # for each of two rates, so that both limits hold together with 95% confidence
_PLAIN_SHIFT = 50.0  # standard deviations; far beyond what any number of trials can show
_CHOOSING_TAIL = 0.001  # sterner, so that a lucky extreme among hundreds of thresholds is not preferred


@dataclass(frozen=True, eq=False)
class Rule:
    """Fires when a weighted sum of an output's statistics exceeds a threshold."""

    statistic: int | None  # the one statistic that it reads, or None for a blend
    weights: Floats
    threshold: float
    suspects_canary: bool  # whether it is expected to fire more often with the canary, or without
    promise: float  # the bound that it gave on the runs that it was chosen on

    def fires(self, statistics: Floats) -> Flags:
        return statistics @ self.weights > self.threshold


def epsilon_bound(hits: Ints | int, false_alarms: Ints | int, runs: int, delta: float, tail: float = TAIL) -> Floats:
    """(ε, δ)-DP demands P(hit) <= exp(ε) P(false alarm) + δ. Clopper-Pearson limits stand in for the two rates."""
    counts = np.arange(1, runs + 1)
    least = np.r_[0.0, betaincinv(counts, runs - counts + 1, tail)]
    most = 1 - least[::-1]
    return np.log(np.maximum(least[hits] - delta, 1e-300) / most[false_alarms])


def gaussian_bound(without: Floats, with_canary: Floats, delta: float) -> float:
    """A lower bound on ε from how far the canary shifts a statistic whose noise is Gaussian.

    Gaussian noise spends its ε in events about as rare as δ, which no count of thousands of runs meets. The shift, in
    standard deviations, fixes those tails too, provided that they are Gaussian.
    """
    spread = max(without.std(ddof=1), with_canary.std(ddof=1))
    if not delta:
        return 0.0
    # Discrete noise that is far too small is always 0, and leaves no spread: the worst case, not a pass.
    shift = min((with_canary.mean() - without.mean()) / max(spread, 1e-9), _PLAIN_SHIFT)
    least = shift + ndtri(2 * TAIL) * np.sqrt((2 + shift**2 / 2) / len(without))
    return gaussian_epsilon(1 / least, delta) if least > 0 else 0.0


def choose_rule(without: Floats, with_canary: Floats, delta: float) -> Rule:
    """The rule that best tells two equally many sets of (run, statistic) apart."""
    runs, size = without.shape
    directions = np.vstack([np.eye(size), _discriminant(without, with_canary)])
    directions = np.vstack([directions, -directions])
    outside, inside = (np.sort(directions @ statistics.T) for statistics in (without, with_canary))
    values = np.sort(np.hstack([outside, inside]))
    thresholds = (values[:, :-1] + values[:, 1:]) / 2
    fired = np.array(
        [
            [runs - np.searchsorted(row, cuts, side="right") for row, cuts in zip(side, thresholds, strict=True)]
            for side in (outside, inside)
        ]
    )
    bounds = epsilon_bound(fired, fired[::-1], runs, delta, _CHOOSING_TAIL)
    # A threshold within rounding error of a value that occurs could fall on either side of it in later runs.
    bounds[:, np.diff(values) < 1e-9] = -np.inf
    side, direction, cut = np.unravel_index(np.argmax(bounds), bounds.shape)
    statistic = int(direction) % (size + 1)
    return Rule(
        statistic if statistic < size else None,
        directions[direction],
        float(thresholds[direction, cut]),
        suspects_canary=bool(side),
        promise=float(bounds[side, direction, cut]),
    )


def _discriminant(without: Floats, with_canary: Floats) -> Floats:
    """Fisher's direction, which adds up a leak that is spread over several statistics."""
    scale = np.vstack([without, with_canary]).std(axis=0) + 1e-6
    within = np.vstack([side - side.mean(axis=0) for side in (without, with_canary)]) / scale
    covariance = within.T @ within / len(within) + 0.05 * np.eye(len(scale))
    return np.linalg.solve(covariance, (with_canary.mean(axis=0) - without.mean(axis=0)) / scale) / scale
