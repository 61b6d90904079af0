"""Heart rate: its daily figures, and the measures of a person that rest on them."""

from functools import partial

import numpy as np

from ..arrays import Floats, ratio
from .measure import Measure, averaged
from .minutes import Minutes, count, known_mean
from .signal import MinuteSignal

DAY_SHAPE = "day_shape"
_RATES = (30, 220)
_CHANGES = (-190, 190)
_PARTS_OF_DAY = {"night_rate": 0, "morning_rate": 6, "afternoon_rate": 12, "evening_rate": 18}  # each one's first hour


def _above_days_mean(first_hour: int, days: Minutes) -> Floats:
    return days.daily_mean_between(first_hour, first_hour + 6) - days.daily_mean


def _part_of_day(name: str, usual: float) -> Measure:
    first_hour = _PARTS_OF_DAY[name]
    hours = f"{first_hour:02d}:00 to {first_hour + 6:02d}:00"
    return averaged(
        name=name,
        label=f"Day's shape, {hours}",
        question=f"How far above the day's mean is the heart rate from {hours}?",
        definition=f"A day's mean heart rate from {hours}, less that of the whole day.",
        unit="bpm",
        range=_CHANGES,
        usual=(usual, 4),
        matters=3,
        needs_clock=True,
        may_be_undefined=True,
        part_of=DAY_SHAPE,
        within=2,
    )


_MEASURES = (
    averaged(
        name="minutes",
        label="Tachycardia minutes",
        question="For how many minutes a day is the heart rate above the threshold?",
        definition="The number of minutes in a day whose mean heart rate is above the threshold.",
        unit="min",
        range=(0, 1440),
        usual=(90, 90),
        skewed=True,
        matters=30,
        within=5,
        within_share=0.2,
    ),
    averaged(
        name="mean_rate",
        label="Mean rate",
        question="What is the average heart rate over a day?",
        definition="The mean heart rate over the minutes of a day that were worn.",
        unit="bpm",
        range=_RATES,
        usual=(77, 8),
        matters=5,
        within=3,
    ),
    averaged(
        name="resting_rate",
        label="Resting rate",
        question="How low does the heart rate settle (a day's 5th percentile)?",
        definition="The 5th percentile of a day's minute means of heart rate.",
        unit="bpm",
        range=_RATES,
        usual=(61, 8),
        matters=5,
        within=3,
    ),
    averaged(
        name="peak_rate",
        label="Peak rate",
        question="How high does the heart rate go (a day's 99th percentile)?",
        definition="The 99th percentile of a day's minute means of heart rate.",
        unit="bpm",
        range=_RATES,
        usual=(118, 11),
        matters=10,
        within=5,
    ),
    averaged(
        name="episodes",
        label="Number of episodes a day",
        question="How often a day does the heart rate rise above the threshold?",
        definition="The number of unbroken stretches of minutes above the threshold in a day.",
        unit="episodes",
        range=(0, 720),
        usual=(16, 12),
        skewed=True,
        matters=5,
        within=2,
        within_share=0.25,
    ),
    Measure(
        name="episode_length",
        label="Length of episodes",
        question="How long does an episode above the threshold last?",
        definition="All of a person's minutes above the threshold, divided by all their episodes.",
        unit="min",
        range=(1, 1440),
        usual=(5, 2.5),
        skewed=True,
        matters=2,
        figures=("minutes", "episodes"),
        of=lambda days: ratio(days.total(days["minutes"]), days.total(days["episodes"])),
        may_be_undefined=True,
        within=1,
        within_share=0.25,
    ),
    averaged(
        name="night_day",
        label="Night-day difference",
        question="How much higher is the heart rate by day (09:00 to 21:00) than at night (00:00 to 06:00)?",
        definition="A day's mean heart rate from 09:00 to 21:00, less that from 00:00 to 06:00.",
        unit="bpm",
        range=_CHANGES,
        usual=(15, 7),
        matters=5,
        needs_clock=True,
        may_be_undefined=True,
        within=3,
    ),
    averaged(
        name="sustained_episodes",
        label="Sustained episodes a day",
        question="How often a day does an episode last 15 minutes or more?",
        definition="The number of unbroken stretches of 15 minutes or more above the threshold in a day.",
        unit="episodes",
        range=(0, 90),
        usual=(1.3, 1.5),
        skewed=True,
        matters=1,
        within=0.3,
        within_share=0.25,
    ),
    averaged(
        name="slow_minutes",
        label="Minutes below 50 bpm",
        question="For how many minutes a day is the heart rate below 50 bpm?",
        definition="The number of minutes in a day whose mean heart rate is below 50 bpm.",
        unit="min",
        range=(0, 1440),
        usual=(20, 50),
        skewed=True,
        matters=30,
        within=5,
        within_share=0.2,
    ),
    averaged(
        name="minute_variation",
        label="Minute-to-minute variation",
        question="How much does the heart rate change from one minute to the next?",
        definition="The mean absolute change in heart rate between neighbouring minutes that were both worn.",
        unit="bpm",
        range=(0, 190),
        usual=(3, 0.8),
        matters=0.5,
        may_be_undefined=True,
        within=0.5,
    ),
    Measure(
        name="day_variation",
        label="Day-to-day variation",
        question="How much does the mean rate differ from one day to another (its standard deviation)?",
        definition="The standard deviation of a person's daily mean heart rates.",
        unit="bpm",
        range=(0, 135),
        usual=(4, 2),
        skewed=True,
        matters=1,
        figures=("mean_rate",),
        of=lambda days: days.deviation(days["mean_rate"]),
        may_be_undefined=True,
        within=1,
    ),
    _part_of_day("night_rate", usual=-10),
    _part_of_day("morning_rate", usual=1),
    _part_of_day("afternoon_rate", usual=6),
    _part_of_day("evening_rate", usual=3),
    averaged(
        name="wear_minutes",
        label="Wear time",
        question="For how many minutes of a valid day is the device worn?",
        definition="The number of minutes in a day that the device was worn.",
        unit="min",
        range=(0, 1440),
        usual=(1200, 200),
        matters=30,
        within=30,
    ),
)

HEART_RATE = MinuteSignal(
    label="heart rate",
    unit="bpm",
    range=_RATES,
    valid_day="the device was worn for enough minutes",
    measures=_MEASURES,
    figures={
        "minutes": lambda days: count(days.above),
        "mean_rate": lambda days: days.daily_mean,
        "resting_rate": lambda days: days.daily_percentile(5),
        "peak_rate": lambda days: days.daily_percentile(99),
        "episodes": lambda days: days.daily_episodes(),
        "night_day": lambda days: days.daily_mean_between(9, 21) - days.daily_mean_between(0, 6),
        "sustained_episodes": lambda days: days.daily_episodes(shortest=15),
        "slow_minutes": lambda days: count(days.rates < 50),
        "minute_variation": lambda days: known_mean(np.abs(np.diff(days.rates))),
        "wear_minutes": lambda days: days.worn,
        **{name: partial(_above_days_mean, hour) for name, hour in _PARTS_OF_DAY.items()},
    },
)
