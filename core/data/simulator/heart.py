"""A simulated heart, minute by minute: it follows the schedule with some lag, and wanders."""

import numpy as np

from ...arrays import Flags, Floats
from ..clock import MINUTES_A_DAY
from .people import Person

LOWEST_BPM, HIGHEST_BPM = 38, 195


def minute_rates(person: Person, rng: np.random.Generator) -> tuple[Floats, Flags]:
    """For every minute of all the person's days: the rate, and whether they are walking or working out."""
    shape = (len(person.days), MINUTES_A_DAY)
    demand, unrest = np.full(shape, person.resting_bpm), np.full(shape, 0.45)
    moving = np.zeros(shape, bool)
    for day, schedule in enumerate(person.days):
        awake = slice(schedule.wake, schedule.sleep)
        sitting, walks = person.awake_bpm + rng.normal(0, 1.5), _walks(person, rng)[awake]
        demand[day, awake], unrest[day, awake], moving[day, awake] = sitting + walks, 1, walks > 0
        if schedule.workout is not None:
            workout = slice(schedule.workout, schedule.workout + schedule.workout_minutes)
            demand[day, workout], moving[day, workout] = person.workout_bpm + rng.normal(0, 4), True
    drift, flutter = (_wander(demand.size, memory, rng) for memory in (40, 1.2))
    rates = _lagged(demand.ravel(), 1.5) + unrest.ravel() * (3.5 * drift + 4.2 * flutter)
    return np.clip(rates, LOWEST_BPM, HIGHEST_BPM), moving.ravel()


def _walks(person: Person, rng: np.random.Generator) -> Floats:
    """What stairs, errands and the like add to the rate over one day."""
    count = rng.poisson(24 * person.walks_an_hour)
    starts, lengths = rng.integers(0, MINUTES_A_DAY, count), rng.geometric(1 / 6, count)
    lift = np.zeros(MINUTES_A_DAY)
    for start, length, height in zip(starts, lengths, rng.uniform(8, 30, count), strict=True):
        lift[start : start + length] = height
    return lift


def _lagged(values: Floats, minutes: float) -> Floats:
    """An exponential moving average with this time constant."""
    weights = np.exp(-np.arange(round(6 * minutes)) / minutes)
    return np.convolve(np.pad(values, (len(weights) - 1, 0), "edge"), weights / weights.sum(), "valid")


def _wander(size: int, minutes: float, rng: np.random.Generator) -> Floats:
    """Noise of variance 1 that forgets its past with this time constant."""
    weights = np.exp(-np.arange(round(4 * minutes)) / minutes)
    return np.convolve(rng.standard_normal(size + len(weights) - 1), weights / np.linalg.norm(weights), "valid")
