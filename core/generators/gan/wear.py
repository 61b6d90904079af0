"""Who has how many rows, and when: all that the GANs learn outside their networks. It holds no rates."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Ints
from ...privacy.randomness import Randomness
from ..base import Parameters, Rows
from ..stretches import in_stretches

_TOTALS_SHARE = 0.25
_SHORTEST_BLOCK = 5  # minutes
_BLOCK_OVER_NOISE = 7  # an average block holds this many times the noise's scale
_MOST_READINGS_A_MINUTE = 120  # keeps the output finite when the noise is huge


@dataclass(frozen=True, eq=False)
class Wear:
    """Noisy counts of when people wore the device. Using them costs no further ε."""

    counts: Ints  # rows to make, by person and minute

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def worn(self) -> tuple[Ints, Ints]:
        """The person and the minute of every minute that has a row."""
        person, minute = np.nonzero(self.counts)
        return person, minute

    @property
    def density(self) -> float:
        """Rows in a minute that has any."""
        return self.total / len(self.worn[0])


def measure_wear(rows: Rows, params: Parameters, epsilon: float, randomness: Randomness) -> Wear:
    """Spends `epsilon`, with no δ. Everyone on the roster gets at least one row."""
    minutes = params.domain.minutes
    most = 1 if params.unit.row_is_minute else _MOST_READINGS_A_MINUTE
    # Sensitivity: a row is in one person's total, so 1. Budget: a quarter of `epsilon`.
    totals = np.bincount(rows.person, minlength=params.people)
    totals = randomness.laplace_counts(totals, 1 / (_TOTALS_SHARE * epsilon)).clip(1, most * minutes)

    scale = 1 / ((1 - _TOTALS_SHARE) * epsilon)
    wanted = _BLOCK_OVER_NOISE * scale * minutes * params.people / max(1, int(totals.sum()))
    blocks = math.ceil(minutes / max(_SHORTEST_BLOCK, wanted))
    block_of = np.arange(minutes) * blocks // minutes
    # Sensitivity: a row is in one block of one person, so 1. Budget: the rest of `epsilon`.
    counts = np.bincount(rows.person * blocks + block_of[rows.minute], minlength=params.people * blocks)
    noisy = randomness.laplace_counts(counts, scale).reshape(params.people, blocks)

    density = (_without_phantoms(noisy, scale) / np.bincount(block_of))[:, block_of]
    running = density.cumsum(axis=1)
    running *= totals[:, None] / running[:, -1:]
    made = np.diff(running.round().astype(np.int64), axis=1, prepend=0).clip(max=most)
    if params.unit.row_is_minute:
        made = np.stack([in_stretches(*day) for day in zip(made, np.diff(running, prepend=0), strict=True)])
    return Wear(made)


def _without_phantoms(noisy: Ints, scale: float) -> Ints:
    """Empties the blocks that noise alone explains. Wear comes in stretches, so neighbours count as evidence."""
    clear = np.pad(noisy > 3 * scale, ((0, 0), (1, 1)))
    neighbours = clear[:, :-2].astype(np.int64) + clear[:, 2:]
    keep = noisy > scale * np.array([6, 3, 1])[neighbours]
    keep[np.arange(len(noisy)), noisy.argmax(axis=1)] = True
    return np.where(keep, noisy.clip(min=1), 0)
