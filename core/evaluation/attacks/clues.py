"""Clues: tables that say how well each known person (a row) fits each unnamed day (a column)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular
from scipy.spatial.distance import cdist

from ...arrays import Floats, Ints
from ...data.clock import MINUTES_A_DAY
from .times import minutes_apart, typical_times
from .traits import SLOT_MINUTES, Traits

# The traits that each attack may look at. Those under "extra" serve the combined attack alone.
_TRAITS = {
    "routine": ("shape", "outline", "events"),
    "level": ("spread", "resting", "mean"),
    "count": ("count",),
    "wear": ("worn", "hours"),
    "extra": ("texture", "rates"),
}
_POOLED = ("spread", "count", "hours", "texture", "rates")


@dataclass(frozen=True, eq=False)
class Background:
    """The days that the attacker knows, sorted by `owner`, which counts the people from 0."""

    traits: Traits
    owner: Ints

    @property
    def people(self) -> int:
        return int(self.owner[-1]) + 1

    def mean_by_person(self, values: Floats) -> Floats:
        days = np.bincount(self.owner)
        return np.add.reduceat(values, np.cumsum(days) - days) / days[:, None]


def gather_clues(background: Background, lineup: Traits) -> dict[str, Floats]:
    """For each linking attack, its clues as (clue, person, day). The line-up comes with no ids."""
    found = {
        attack: [clue for name in names for clue in _fits(background, background.traits[name], lineup[name])]
        for attack, names in _TRAITS.items()
    }
    found["habits"] = _habits(typical_times(background.traits["times"], background.owner, background.people), lineup)
    pooled = [np.hstack([traits[name] for name in _POOLED]) for traits in (background.traits, lineup)]
    found["extra"] += _fits(background, *pooled)
    clues = {attack: standardised(np.array(tables)) for attack, tables in found.items()}
    clues["combined"] = np.concatenate(list(clues.values()))
    del clues["extra"]
    return clues


def standardised(clues: Floats) -> Floats:
    """Remove what a person or a day scores against everyone, and bring all clues to one scale."""
    clues = clues - clues.mean(axis=1, keepdims=True)
    clues -= clues.mean(axis=2, keepdims=True)
    size = clues.std(axis=(1, 2), keepdims=True)
    return np.divide(clues, size, out=np.zeros(clues.shape), where=size > 1e-7)


def _fits(background: Background, known: Floats, unnamed: Floats) -> list[Floats]:
    """Score how well each day fits each person in three ways, since generators preserve different things."""
    usual = background.mean_by_person(known)
    whiten = _whitener(known - usual[background.owner], known.var(axis=0))
    size = known.shape[1]
    to_usual = cdist(usual @ whiten, unnamed @ whiten, "sqeuclidean") / size
    to_days = cdist(known @ whiten, unnamed @ whiten, "sqeuclidean") / size
    return [
        # Indifferent to a shift or a shrinking that the generator applies to everyone.
        usual @ unnamed.T,
        # Discounts whatever varies from one day of a person to the next.
        -np.log1p(to_usual),
        # Finds people with several kinds of day: one close match among their days is enough.
        np.log(background.mean_by_person((0.5 + to_days) ** -(2 + np.sqrt(size)))),
    ]


def _whitener(residuals: Floats, overall_variance: Floats) -> Floats:
    """Maps a trait to units of day-to-day variation. The fewer the days, the less their covariance is trusted."""
    days, size = residuals.shape
    covariance = residuals.T @ residuals / days
    doubt = size / (size + 2 * days)
    floor = doubt * np.diag(covariance) + 0.002 * overall_variance + 1e-4 * overall_variance.mean() + 1e-9
    factor = np.linalg.cholesky((1 - doubt) * covariance + np.diag(floor))
    return solve_triangular(factor, np.eye(size), lower=True, check_finite=False).T


def _habits(typical: Floats, lineup: Traits) -> list[Floats]:
    """From three times a person and nothing else: when they usually wake, go to sleep and work out."""
    apart = minutes_apart(typical.T[:, :, None], lineup["times"].T[:, None, :])
    closeness = np.nan_to_num(1 / (1 + (apart / 60) ** 2))
    slots = np.arange(SLOT_MINUTES / 2, MINUTES_A_DAY, SLOT_MINUTES)
    wake, sleep, workout = typical.T[:, :, None]
    up = (slots - wake) % MINUTES_A_DAY < (sleep - wake) % MINUTES_A_DAY
    training = np.nan_to_num(np.exp(-((minutes_apart(slots, workout) / 60) ** 2)))
    return [*closeness, up @ lineup["awake"].T, training @ lineup["effort"].T]
