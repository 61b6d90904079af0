"""Simulated wearers, for the sample, demonstrations and tests. No generator uses this model."""

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ..activity import activity_of
from ..clock import MINUTES_A_DAY, SECONDS_A_DAY, day_text, parse_day
from ..readings import Readings
from .device import device_readings, worn_minutes
from .heart import minute_rates
from .people import (
    BPM_A_BMI,
    BPM_A_YEAR,
    DIAGNOSES,
    DIAGNOSIS_BPM,
    TREATMENT_BPM,
    Person,
    Schedule,
    draw_person,
    facts_about,
)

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

    `groups` gives each person a diagnosis, a sex, an age, a BMI and a start of treatment, with known effects.
    """
    roster = simulated_people(people=people, days=days, seed=seed)
    about, seconds, rates, states = {}, [], [], []
    for number, (name, person) in enumerate(roster.items()):
        rng = np.random.default_rng([seed, number, 1])
        (curve, moving), worn = minute_rates(person, rng), worn_minutes(person, rng)
        if groups:
            about[name], effects = _facts(number, days, np.random.default_rng([seed, number, 2]))
            curve += np.repeat(effects, MINUTES_A_DAY)
        second, rate = (np.flatnonzero(worn) * 60, curve[worn]) if per_minute else device_readings(curve, worn, rng)
        seconds.append(FIRST_DAY * SECONDS_A_DAY + second)
        rates.append(np.round(rate))
        if activity:
            minute = np.flatnonzero(worn)
            states.append(activity_of(minute, moving[worn])[np.searchsorted(minute, second // 60)])
    owner = np.repeat(np.arange(people), [len(rate) for rate in rates])
    known = np.concatenate(states) if activity else None
    return Readings.of(list(roster), owner, np.concatenate(seconds), np.concatenate(rates), known, about)


def _facts(number: int, days: int, rng: np.random.Generator) -> tuple[dict[str, str], Floats]:
    """What is known of a person, and what it adds to their rate on each day."""
    facts, start = facts_about(number), days // 2 + int(rng.integers(2))
    age, bmi = int(rng.integers(20, 76)), round(float(np.clip(26 * rng.lognormal(0, 0.17), 16, 48)), 1)
    ill, treated = DIAGNOSES.index(facts["Diagnosis"]), np.arange(days) >= start
    effects = DIAGNOSIS_BPM * (ill - 0.5) + BPM_A_YEAR * (age - 48) + BPM_A_BMI * (bmi - 26)
    facts |= {"Age": str(age), "BMI": f"{bmi:g}", "Start": day_text(FIRST_DAY + start)}
    return facts, effects + ill * TREATMENT_BPM * (treated - treated.mean())  # the week's mean stays as it is
