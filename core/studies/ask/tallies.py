"""Noisy answers about all rates together: their histogram and, under a unit smaller than a person, their mean.

Privacy: pure ε-DP (δ = 0), by OpenDP's discrete Laplace. Each is one vector, summed over units, that gets noise once
and all of ε.
- The mean: a unit with the rate v adds (v - low) / (high - low) to the first entry and the rest of 1 to the second.
  The bounds are those of any heart, so nothing is clipped.
- The histogram: a unit spreads 1 over the bins, in proportion to its rows in each.
In both, the answer is an entry's share of the noisy total: the number of units is never used without noise.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...data.readings import Readings, run_starts
from ...generators.setting import checked_epsilon
from ...privacy.domain import Domain, bin_of
from ...privacy.randomness import Randomness
from ...privacy.sums import STEPS, bounded_total, with_laplace
from ...privacy.units import Unit
from ..ledger.contents import NoisyValue
from .intervals import noise_margin, share_interval

_DOMAIN = Domain()
_EDGES = np.array([_DOMAIN.min_bpm, 50, 60, 70, 80, 90, 100, 110, 120, 140, _DOMAIN.max_bpm])
MEAN_RATE, HISTOGRAM = "mean-rate", "histogram"


@dataclass(frozen=True)
class Tally:
    name: str  # MEAN_RATE or HISTOGRAM
    epsilon: float
    unit: Unit
    delta: float = 0.0

    def __post_init__(self) -> None:
        checked_epsilon(self.epsilon)

    @property
    def measured_in(self) -> str:
        return "%" if self.name == HISTOGRAM else "bpm"

    @property
    def labels(self) -> list[str]:
        if self.name == MEAN_RATE:
            return [f"Mean rate of all {'minutes with a reading' if self.unit.row_is_minute else 'readings'}"]
        inner = [f"over {low:g} to {high:g} bpm" for low, high in pairwise(_EDGES[1:-1])]
        return [f"up to {_EDGES[1]:g} bpm", *inner, f"over {_EDGES[-2]:g} bpm"]

    def totals(self, readings: Readings) -> Ints:
        """The private vector. Under `minute` and `reading`, the readings cover one day a person."""
        of_rates, size = (_in_bins, len(_EDGES) - 1) if self.name == HISTOGRAM else (_between_bounds, 2)
        return bounded_total(_unit_means(readings, self.unit, of_rates), size)

    def answer(self, private: Ints, randomness: Randomness) -> list[NoisyValue]:
        # Sensitivity: STEPS in L1. Budget: all of ε.
        noisy = (with_laplace(private, self.epsilon, randomness).total * STEPS).tolist()
        margin = noise_margin(STEPS / self.epsilon)
        least, most = (0.0, 100.0) if self.name == HISTOGRAM else (_DOMAIN.min_bpm, _DOMAIN.max_bpm)
        found = []
        for place, label in enumerate(self.labels):
            value, low, high = (least + (most - least) * share for share in share_interval(noisy, place, margin))
            found.append(NoisyValue(label=label, value=value, low=low, high=high))
        return found


def _unit_means(readings: Readings, unit: Unit, of_rates: Callable[[Floats], Floats]) -> Iterator[Floats]:
    """A row for each unit: the mean of something over its rows. One person at a time, to bound the memory."""
    rows = unit.rows(readings)
    for span in pairwise([*run_starts(rows.person), len(rows)]):
        own = rows.where(slice(*span))
        starts = run_starts(unit.owners(own))
        yield (np.add.reduceat(of_rates(own.rate), starts).T / np.diff(starts, append=len(own))).T


def _in_bins(rates: Floats) -> Floats:
    return np.eye(len(_EDGES) - 1)[bin_of(rates, _EDGES)]


def _between_bounds(rates: Floats) -> Floats:
    share = (_DOMAIN.clip(rates) - _DOMAIN.min_bpm) / _DOMAIN.width
    return np.column_stack([share, 1 - share])
