"""From a fitted histogram to rows. This is post-processing: nothing here sees private data.

Independent draws would lose tachycardia, because a minute's mean averages their spread away. Real readings of one
minute are alike, so here they share a level, which wanders from minute to minute.
"""

import numpy as np
from scipy.special import ndtr

from ...arrays import Floats, Ints
from ..levels import spread_in_minutes, wandering_levels
from ..stretches import in_stretches

# These were tuned on days other than the benchmark day.
WITHIN_MINUTE_BPM = 7.0  # this much of a minute's spread is put down to its readings and their bins
THINNEST_MINUTE = 0.5  # of a typical minute's rows


def sample_day(
    histogram: Floats, total: int, edges: Floats, one_a_minute: bool, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """The minutes and rates of about `total` rows."""
    mass = histogram.sum(axis=1, dtype=np.float64)
    counts = _worn_minutes(mass, total, rng) if one_a_minute else _readings_a_minute(mass, total, rng)
    minute = np.repeat(np.arange(len(mass)), counts)

    shares = histogram / mass[:, None]
    centres = (edges[1:] + edges[:-1]) / 2
    mean = shares @ centres
    variance = np.maximum(shares @ centres**2 - mean**2, 0)
    within = 0.0 if one_a_minute else (WITHIN_MINUTE_BPM**2 / np.maximum(variance, WITHIN_MINUTE_BPM**2))[minute]
    # Both parts are standard normal, so each row still follows its minute's distribution.
    worn = np.flatnonzero(counts)
    # Neighbours in time count as alike, which steadies each half hour's mean.
    levels = np.repeat(wandering_levels(worn, worn, rng), counts[worn])
    quantile = ndtr(np.sqrt(1 - within) * levels + np.sqrt(within) * spread_in_minutes(counts, rng))

    # One interpolation inverts every minute's distribution: minute m's runs from 2m to 2m + 1.
    below = np.cumsum(np.c_[2.0 * np.arange(len(mass)), shares], axis=1)
    return minute, np.interp(2 * minute + quantile, below.ravel(), np.tile(edges, len(mass))).round(2)


def _worn_minutes(mass: Floats, total: int, rng: np.random.Generator) -> Ints:
    """1 or 0 for each minute. What a full minute cannot hold goes to the others in proportion."""
    if total >= len(mass):
        return np.ones(len(mass), np.int64)
    # With the k heaviest minutes full, the rest need this factor; the largest is the one that fits.
    rest = np.cumsum(np.sort(mass))[::-1]
    factor = np.max((total - np.arange(len(mass))) / rest)
    return in_stretches(np.minimum(_rounded(np.minimum(mass * factor, 1), rng), 1), mass * factor)


def _readings_a_minute(mass: Floats, total: int, rng: np.random.Generator) -> Ints:
    """Thin minutes are pooled into fewer, fuller ones: else each stray reading would count as a whole minute."""
    thinnest = THINNEST_MINUTE * (mass @ mass) / mass.sum()
    pooled = _rounded(np.minimum(mass / thinnest, 1), rng) * np.maximum(mass, thinnest)
    return _rounded(pooled * total / pooled.sum(), rng)


def _rounded(expected: Floats, rng: np.random.Generator) -> Ints:
    """Unbiased whole numbers whose running sum stays within 1 of the expected one."""
    return np.diff(np.floor(np.cumsum(expected) + rng.random()), prepend=0).astype(np.int64)
