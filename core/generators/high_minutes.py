"""Each person's minutes above the threshold: a noisy count, and a sample bent to meet it.

A model of single readings does not say which of them share a minute, so it misses this count at any ε.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from .base import Parameters, Rows

BEND_BPM = 20.0  # minutes further than this from the threshold are never moved, and none by more than half of it
OWN_ERROR_MINUTES = 5.0


def count_high_minutes(rows: Rows, params: Parameters) -> Ints:
    """By person, exact and private. A row is in one minute of one person, so it moves one count by at most 1."""
    minutes, threshold = params.domain.minutes, params.options["threshold"]
    excess = np.bincount(rows.person * minutes + rows.minute, rows.rate - threshold, params.people * minutes)
    return (excess > 0).reshape(params.people, minutes).sum(axis=1)


@dataclass(frozen=True, eq=False)
class HighMinutes:
    """Each person's noisy count of high minutes. Using it costs no further ε."""

    counts: Ints
    variance: float  # of their noise
    params: Parameters

    def bend(self, made: Rows, own_error: float) -> Rows:
        """A sample's own count is taken to be off by `own_error` of itself, and by `OWN_ERROR_MINUTES` more."""
        rate, threshold = made.rate.copy(), self.params.options["threshold"]
        for person in np.unique(made.person):
            own = made.person == person
            rate[own] = bent(made.minute[own], rate[own], threshold, self.counts[person], self.variance, own_error)
        return replace(made, rate=self.params.domain.clip(rate))


def bent(minute: Ints, rate: Floats, threshold: float, noisy: int, variance: float, own_error: float) -> Floats:
    """One day's rates, with the minutes near the threshold moved. The minutes keep their order by mean."""
    _, place, rows = np.unique(minute, return_inverse=True, return_counts=True)
    means = np.bincount(place, rate) / rows
    own = np.count_nonzero(means > threshold)
    trust = 1 / (1 + variance / (own_error * own + OWN_ERROR_MINUTES) ** 2)
    wanted = int(np.clip(round(own + trust * (noisy - own)), 0, len(means)))
    if wanted == own:
        return rate
    ranked = np.r_[means.max() + 1, np.sort(means)[::-1], means.min() - 1]
    cut = np.clip(ranked[wanted : wanted + 2].mean(), threshold - BEND_BPM / 2, threshold + BEND_BPM / 2)
    moves = np.interp(means, [threshold - BEND_BPM, cut, threshold + BEND_BPM], [0, threshold - cut, 0])
    return (rate + moves[place]).round(2)
