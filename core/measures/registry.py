"""Every measure. A new one is one entry. Its figures come from the physiology of adults, and from no dataset."""

import numpy as np

from ..data.activity import ACTIVE, AT_REST
from ..errors import InputError
from .days import count, known_mean, ratio
from .measure import Measure

DAY_SHAPE = "day_shape"


def _part_of_day(name: str, first_hour: int, usual: float) -> Measure:
    hours = f"{first_hour:02d}:00 to {first_hour + 6:02d}:00"
    return Measure(
        name=f"{name}_rate",
        label=f"Day's shape, {hours}",
        question=f"How far above the day's mean is the heart rate from {hours}?",
        unit="bpm",
        bounds=(usual - 15, usual + 15),
        usual=(usual, 4),
        of=lambda days: days.person_mean(days.daily_mean_between(first_hour, first_hour + 6) - days.daily_mean),
        may_be_undefined=True,
        part_of=DAY_SHAPE,
        within=2,
    )


_ALL = (
    Measure(
        name="minutes",
        label="Tachycardia minutes",
        question="For how many minutes a day is the heart rate above the threshold?",
        unit="min",
        bounds=(0, 400),
        usual=(90, 90),
        of=lambda days: days.person_mean(count(days.above)),
        within=5,
        within_share=0.2,
    ),
    Measure(
        name="mean_rate",
        label="Mean rate",
        question="What is the average heart rate over a day?",
        unit="bpm",
        bounds=(55, 105),
        usual=(77, 8),
        of=lambda days: days.person_mean(days.daily_mean),
        within=3,
    ),
    Measure(
        name="resting_rate",
        label="Resting rate",
        question="How low does the heart rate settle (a day's 5th percentile)?",
        unit="bpm",
        bounds=(40, 90),
        usual=(61, 8),
        of=lambda days: days.person_mean(days.daily_percentile(5)),
        within=3,
    ),
    Measure(
        name="peak_rate",
        label="Peak rate",
        question="How high does the heart rate go (a day's 99th percentile)?",
        unit="bpm",
        bounds=(90, 160),
        usual=(118, 11),
        of=lambda days: days.person_mean(days.daily_percentile(99)),
        within=5,
    ),
    Measure(
        name="episodes",
        label="Number of episodes a day",
        question="How often a day does the heart rate rise above the threshold?",
        unit="episodes",
        bounds=(0, 50),
        usual=(16, 12),
        of=lambda days: days.person_mean(days.daily_episodes()),
        within=2,
        within_share=0.25,
    ),
    Measure(
        name="episode_length",
        label="Length of episodes",
        question="How long does an episode above the threshold last?",
        unit="min",
        bounds=(1, 15),
        usual=(5, 2.5),
        of=lambda days: ratio(days.person_sum(count(days.above)), days.person_sum(days.daily_episodes())),
        may_be_undefined=True,
        within=1,
        within_share=0.25,
    ),
    Measure(
        name="night_day",
        label="Night-day difference",
        question="How much higher is the heart rate by day (09:00 to 21:00) than at night (00:00 to 06:00)?",
        unit="bpm",
        bounds=(-5, 35),
        usual=(15, 7),
        of=lambda days: days.person_mean(days.daily_mean_between(9, 21) - days.daily_mean_between(0, 6)),
        may_be_undefined=True,
        within=3,
    ),
    Measure(
        name="sustained_episodes",
        label="Sustained episodes a day",
        question="How often a day does an episode last 15 minutes or more?",
        unit="episodes",
        bounds=(0, 8),
        usual=(1.3, 1.5),
        of=lambda days: days.person_mean(days.daily_episodes(shortest=15)),
        within=0.3,
        within_share=0.25,
    ),
    Measure(
        name="slow_minutes",
        label="Minutes below 50 bpm",
        question="For how many minutes a day is the heart rate below 50 bpm?",
        unit="min",
        bounds=(0, 300),
        usual=(20, 50),
        of=lambda days: days.person_mean(count(days.rates < 50)),
        within=5,
        within_share=0.2,
    ),
    Measure(
        name="minute_variation",
        label="Minute-to-minute variation",
        question="How much does the heart rate change from one minute to the next?",
        unit="bpm",
        bounds=(0, 7),
        usual=(3, 0.8),
        of=lambda days: days.person_mean(known_mean(np.abs(np.diff(days.rates)))),
        may_be_undefined=True,
        within=0.5,
    ),
    Measure(
        name="day_variation",
        label="Day-to-day variation",
        question="How much does the mean rate differ from one day to another (its standard deviation)?",
        unit="bpm",
        bounds=(0, 12),
        usual=(4, 2),
        of=lambda days: days.person_deviation(days.daily_mean),
        may_be_undefined=True,
        within=1,
    ),
    _part_of_day("night", 0, usual=-10),
    _part_of_day("morning", 6, usual=1),
    _part_of_day("afternoon", 12, usual=6),
    _part_of_day("evening", 18, usual=3),
    Measure(
        name="wear_minutes",
        label="Wear time",
        question="For how many minutes of a valid day is the device worn?",
        unit="min",
        bounds=(600, 1440),
        usual=(1200, 200),
        of=lambda days: days.person_mean(count(~np.isnan(days.rates))),
        within=30,
    ),
    Measure(
        name="rest_minutes",
        label="Tachycardia minutes at rest",
        question="For how many minutes a day is the heart rate above the threshold at rest?",
        unit="min",
        bounds=(0, 60),
        usual=(6, 10),
        of=lambda days: days.person_mean(days.daily_with_activity(days.above & (days.activity == AT_REST))),
        may_be_undefined=True,
        needs_activity=True,
        within=2,
        within_share=0.2,
    ),
    Measure(
        name="active_minutes",
        label="Active minutes",
        question="For how many minutes a day do people move?",
        unit="min",
        bounds=(0, 600),
        usual=(270, 110),
        of=lambda days: days.person_mean(days.daily_with_activity(days.activity == ACTIVE)),
        may_be_undefined=True,
        needs_activity=True,
        within=15,
        within_share=0.15,
    ),
    Measure(
        name="still_rate",
        label="Resting rate while still",
        question="What is the average heart rate at rest?",
        unit="bpm",
        bounds=(45, 100),
        usual=(69, 8),
        of=lambda days: days.person_mean(known_mean(np.where(days.activity == AT_REST, days.rates, np.nan))),
        may_be_undefined=True,
        needs_activity=True,
        within=3,
    ),
)

MEASURES = {measure.name: measure for measure in _ALL}


def find_measure(name: str) -> Measure:
    if name not in MEASURES:
        raise InputError(f"There is no measure '{name}'. Choose from: {', '.join(MEASURES)}.")
    return MEASURES[name]
