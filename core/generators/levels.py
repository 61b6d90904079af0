"""Where each minute lies within its modelled spread of rates. Post-processing: nothing here sees private data."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtri

from ..arrays import Floats, Ints

WANDER_MINUTES = 2.0
STRATUM_MINUTES = 16


def wandering_levels(minute: Ints, likeness: Floats | Ints, rng: np.random.Generator) -> Floats:
    """A standard normal value for each of one person's worn minutes, which moves smoothly with time.

    Minutes that are close in `likeness` hold every quantile once between them, so their rates taken together are the
    model's and not luck's.
    """
    path = gaussian_filter1d(rng.standard_normal(minute.max(initial=0) + 1), WANDER_MINUTES, mode="wrap")[minute]
    stratum = np.argsort(np.argsort(-likeness, kind="stable")) // STRATUM_MINUTES
    rank = np.argsort(np.lexsort((path, stratum))) % STRATUM_MINUTES
    return normal_in_stratum(rank, np.bincount(stratum)[stratum], rng)


def normal_in_stratum(rank: Ints, strata: Ints, rng: np.random.Generator) -> Floats:
    return ndtri((rank + rng.uniform(0.001, 0.999, len(rank))) / strata)


def spread_in_minutes(counts: Ints, rng: np.random.Generator) -> Floats:
    """A standard normal value for each row of minutes with this many rows. Each minute's values average about 0."""
    place = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return normal_in_stratum(place, np.repeat(counts, counts), rng)
