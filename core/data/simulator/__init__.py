"""Simulated wearers, for the sample, demonstrations and tests. No generator uses this model."""

import numpy as np

from ...errors import InputError
from ..activity import activity_of
from ..clock import SECONDS_A_DAY, parse_day
from ..readings import Readings
from .device import device_readings, worn_minutes
from .heart import minute_rates
from .people import DIAGNOSES, DIAGNOSIS_BPM, Person, Schedule, draw_person, facts_about

__all__ = ["DIAGNOSIS_BPM", "FIRST_DAY", "Person", "Schedule", "simulate", "simulated_people"]

FIRST_DAY = parse_day("2024-03-04")


def simulated_people(*, people: int, days: int, seed: int) -> dict[str, Person]:
    """The truth behind `simulate` with the same arguments, by id. Person n does not depend on how many there are."""
    if people < 1 or days < 1 or seed < 0:
        raise InputError("The simulator needs at least one person, at least one day and a seed of 0 or more.")
    return {
        f"sim-{number + 1}": draw_person(number, days, np.random.default_rng([seed, number, 0]))
        for number in range(people)
    }


def simulate(
    *, people: int, days: int, seed: int, per_minute: bool = False, groups: bool = False, activity: bool = False
) -> Readings:
    """Whole-number readings every 5 to 15 seconds from FIRST_DAY on or, with `per_minute`, one a minute.

    `groups` gives each person a diagnosis and a sex, and sets the two diagnoses DIAGNOSIS_BPM apart.
    """
    roster = simulated_people(people=people, days=days, seed=seed)
    about = {name: facts_about(number) for number, name in enumerate(roster)} if groups else {}
    seconds, rates, states = [], [], []
    for number, (name, person) in enumerate(roster.items()):
        rng = np.random.default_rng([seed, number, 1])
        (curve, moving), worn = minute_rates(person, rng), worn_minutes(person, rng)
        if groups:
            curve += DIAGNOSIS_BPM * (DIAGNOSES.index(about[name]["Diagnosis"]) - 0.5)
        second, rate = (np.flatnonzero(worn) * 60, curve[worn]) if per_minute else device_readings(curve, worn, rng)
        seconds.append(FIRST_DAY * SECONDS_A_DAY + second)
        rates.append(np.round(rate))
        if activity:
            minute = np.flatnonzero(worn)
            states.append(activity_of(minute, moving[worn])[np.searchsorted(minute, second // 60)])
    owner = np.repeat(np.arange(people), [len(rate) for rate in rates])
    known = np.concatenate(states) if activity else None
    return Readings.of(list(roster), owner, np.concatenate(seconds), np.concatenate(rates), known, about)
