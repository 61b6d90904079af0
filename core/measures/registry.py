"""Every measure. A new one is one entry. Bounds come from the physiology of adults, and from no dataset."""

from ..errors import InputError
from .days import count, ratio
from .measure import Measure

_ALL = (
    Measure(
        name="minutes",
        label="Tachycardia minutes",
        question="For how many minutes a day is the heart rate above the threshold?",
        unit="min",
        bounds=(0, 400),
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
        of=lambda days: days.person_mean(days.daily_mean),
        within=3,
    ),
    Measure(
        name="resting_rate",
        label="Resting rate",
        question="How low does the heart rate settle (a day's 5th percentile)?",
        unit="bpm",
        bounds=(40, 90),
        of=lambda days: days.person_mean(days.daily_percentile(5)),
        within=3,
    ),
    Measure(
        name="episodes",
        label="Number of episodes a day",
        question="How often a day does the heart rate rise above the threshold?",
        unit="episodes",
        bounds=(0, 50),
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
        of=lambda days: days.person_mean(days.daily_mean_between(9, 21) - days.daily_mean_between(0, 6)),
        may_be_undefined=True,
        within=3,
    ),
)

MEASURES = {measure.name: measure for measure in _ALL}


def find_measure(name: str) -> Measure:
    if name not in MEASURES:
        raise InputError(f"There is no measure '{name}'. Choose from: {', '.join(MEASURES)}.")
    return MEASURES[name]
