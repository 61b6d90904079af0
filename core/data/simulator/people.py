"""Who the simulated people are: their habits, their hearts, and what each of their days held."""

from dataclasses import dataclass

import numpy as np

from ..clock import MINUTES_A_DAY

# The fourth person, and every twelfth after, gets up late and has a fast heart.
LATE_STARTERS_EVERY, FIRST_LATE_STARTER = 12, 3
DIAGNOSES, SEXES = ("Control", "Hyperthyroidism"), ("F", "M")
DIAGNOSIS_BPM = 5.0  # by how much the second diagnosis has the faster heart, at every minute; sex makes no difference
BPM_A_YEAR, BPM_A_BMI = -0.1, 0.3  # what each unit of age and of BMI adds
TREATMENT_BPM = -3.0  # the change from the start of treatment on, with the second diagnosis alone


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """Minutes of the day. Everyone is in bed by midnight, so wake < workout < sleep."""

    wake: int
    sleep: int
    workout: int | None  # when it starts; None on a day of rest
    workout_minutes: int


@dataclass(frozen=True, kw_only=True)
class Person:
    usual: Schedule
    days: tuple[Schedule, ...]
    resting_bpm: float  # asleep
    awake_bpm: float  # sitting
    workout_bpm: float
    walks_an_hour: float
    wears_at_night: bool
    charges_at: int  # the minute of the day at which the device usually comes off


def facts_about(number: int) -> dict[str, str]:
    """Half of the people have each diagnosis and each sex, and so do half of the late starters."""
    dozen = number // LATE_STARTERS_EVERY
    return {"Diagnosis": DIAGNOSES[(number + dozen) % 2], "Sex": SEXES[(number // 2 + dozen // 2) % 2]}


def draw_person(number: int, days: int, rng: np.random.Generator) -> Person:
    late = number % LATE_STARTERS_EVERY == FIRST_LATE_STARTER
    wake = int(rng.integers(640, 700) if late else rng.integers(300, 540))
    sleep = int(np.clip(wake + rng.normal(950, 40), 1260, 1425))
    workout = int(rng.integers(wake + 60, sleep - 150))
    usual = Schedule(wake=wake, sleep=sleep, workout=workout, workout_minutes=int(rng.integers(20, 65)))
    resting = rng.uniform(73, 77) if late else rng.uniform(54, 72)
    workout_chance = rng.uniform(0.65, 1)
    return Person(
        usual=usual,
        resting_bpm=resting,
        awake_bpm=resting + rng.uniform(*((17, 19) if late else (10, 16))),
        workout_bpm=rng.uniform(110, 130),
        walks_an_hour=rng.uniform(1.1, 1.8),
        wears_at_night=rng.random() < 0.75 and not late,
        charges_at=(wake + workout) // 2 - 40 if workout - wake > sleep - workout else (workout + sleep) // 2,
        days=tuple(_vary(usual, workout, workout_chance, rng) for _ in range(days)),
    )


def _vary(usual: Schedule, usual_workout: int, workout_chance: float, rng: np.random.Generator) -> Schedule:
    wake = round(usual.wake + rng.normal(0, 15))
    sleep = min(round(usual.sleep + rng.normal(0, 20)), MINUTES_A_DAY - 1)
    minutes = round(usual.workout_minutes * rng.uniform(0.75, 1.25))
    workout = int(np.clip(usual_workout + rng.normal(0, 15), wake + 10, sleep - minutes - 10))
    if rng.random() >= workout_chance:
        return Schedule(wake=wake, sleep=sleep, workout=None, workout_minutes=0)
    return Schedule(wake=wake, sleep=sleep, workout=workout, workout_minutes=minutes)
