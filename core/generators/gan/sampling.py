"""Drawing a table from a trained generator. Post-processing: nothing here sees private data."""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints
from ..base import Rows
from ..levels import spread_in_minutes, wandering_levels
from .wear import Wear

# The generator learns single rows. Drawn independently, a minute's rows would average its peaks away, so they
# share this much of their latent variance.
SHARED_IN_A_MINUTE = 0.95
# The more it has learnt of single minutes, the more of the spread that is left lies within them.
HALF_SHARED_SIGNAL = 22.0  # rows a minute × ε
HEIGHT_LATENT = 1.0  # minutes are alike if their rates this far up are
_CHUNK = 65_536


def sample_rows(
    rates_of: Callable[[Ints, Ints, Floats], Floats], wear: Wear, epsilon: float, public: np.random.Generator
) -> Rows:
    """`rates_of` maps people, minutes and standard normal latents to rates."""
    person, minute = wear.worn
    repeats = wear.counts[person, minute]

    def in_chunks(*columns: np.ndarray) -> Floats:
        parts = (slice(start, start + _CHUNK) for start in range(0, len(columns[0]), _CHUNK))
        return np.concatenate([rates_of(*(column[part] for column in columns)) for part in parts])

    height = in_chunks(person, minute, np.full(len(person), HEIGHT_LATENT))
    ends = np.flatnonzero(np.diff(person)) + 1
    days = zip(np.split(minute, ends), np.split(height, ends), strict=True)
    levels = np.concatenate([wandering_levels(*day, public) for day in days])
    in_a_minute = SHARED_IN_A_MINUTE / (1 + (epsilon * wear.density / HALF_SHARED_SIGNAL) ** 2)
    shared = np.where(repeats > 1, in_a_minute, 1.0)  # a minute's only row is its mean already
    person, minute, levels, shared = (np.repeat(column, repeats) for column in (person, minute, levels, shared))
    latent = np.sqrt(shared) * levels + np.sqrt(1 - shared) * spread_in_minutes(repeats, public)
    return Rows.one_day(person, minute, in_chunks(person, minute, latent))
