"""The parameters of the public model of a day. `scripts/fit_day_model.py` fits them, and writes `day_model.json`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...arrays import Floats

MODEL_FILE = Path(__file__).with_name("day_model.json")


class Traits(NamedTuple):
    """What differs between people. Each is positive, and log-normal among adults in general."""

    floor: Floats  # bpm asleep, above the lowest that a heart can keep up
    response: Floats  # multiplies all that lifts the rate: low on beta blockers, high with POTS
    irregularity: Floats  # multiplies all that makes one day unlike another
    day_swing: Floats  # bpm by which the level wanders over days,
    drift: Floats  # and over hours
    lift: Floats  # bpm for being awake,
    warming: Floats  # and more that builds up over the morning and ebbs around bedtime
    morning: Floats  # bpm around 09:00,
    evening: Floats  # and around 20:00
    short_bouts: Floats  # the weight in a person's exertion of spells that last a minute or two,
    long_bouts: Floats  # half an hour,
    plateaus: Floats  # and hours, where those of several minutes weigh 1
    sway: Floats  # bpm for a standard deviation of exertion, up or down,
    effort: Floats  # and more for each one beyond sitting
    activeness: Floats  # how much of the day lies beyond sitting
    stepping: Floats  # how readily exertion comes with steps
    flutter: Floats  # bpm from minute to minute, awake
    night_flutter: Floats
    stirring: Floats  # bpm of a brief arousal from sleep
    surges: Floats  # bpm of stress, caffeine or an arrhythmia: the rate rises although the person is still
    blur: Floats  # the weight of the minute before in a minute's rate: devices smooth, some more than others
    wake: Floats  # the minute of the day
    sleep: Floats  # minutes
    exercise_odds: Floats  # on any day
    exercise_lateness: Floats  # the waking time before it, over that after it
    exercise_minutes: Floats
    exercise_rise: Floats  # bpm
    night_off_odds: Floats  # that the device is taken off for a night
    breaks: Floats  # the share of time in gaps of about an hour, as for charging,
    dropouts: Floats  # and of a few minutes, as when contact is lost
    attendance_odds: Floats  # that a day is valid


class Constants(NamedTuple):
    """What is the same for everyone. Each is positive."""

    bout_lead: float  # minutes over which a change in the rate builds up,
    bout_lag: float  # and fades
    bout_skew: float
    flutter_lead: float
    flutter_lag: float
    flutter_skew: float
    flutter_with_effort: float  # how much its size grows with exertion,
    flutter_gusts: float  # and varies by chance
    gust_minutes: float
    stirring_lead: float
    stirring_lag: float
    effort_limit: float  # standard deviations of exertion, towards which effort levels off
    below_floor: float  # the share of a dip below the floor that the heart follows
    night_sway: float  # the share of `sway` that stays in sleep
    rising_minutes: float
    settling_minutes: float
    warming_minutes: float
    cooling_minutes: float
    wake_spread: float  # minutes, from day to day
    bed_spread: float
    activeness_spread: float  # of its logarithm, from day to day
    exercise_unsteadiness: float  # its rise varies by this share with exertion
    off_before_bed: float  # minutes, on average
    on_after_waking: float


@dataclass(frozen=True, eq=False)
class DayModel:
    usual: Floats  # each trait's median
    spread: Floats  # the standard deviation of its logarithm
    constants: Constants

    def traits(self, scores: Floats) -> Traits:
        """From standard scores, whose last axis is the trait."""
        return Traits(*np.moveaxis(self.usual * np.exp(self.spread * scores), -1, 0))


@cache
def fitted_model() -> DayModel:
    stored = json.loads(MODEL_FILE.read_text(encoding="utf-8"))
    usual, spread = (np.array(Traits(**stored[part])) for part in ("usual", "spread"))
    return DayModel(usual, spread, Constants(**stored["constants"]))
