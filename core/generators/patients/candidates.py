"""Made-up people with widely varied hearts and habits. Public: nothing here depends on the steward's data.

A candidate is a row of scores, one for each trait of the model of a day, and the chance numbers that settle all else.
So the same candidate always lives the same days.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit, ndtri

from ...arrays import Flags, Floats, Ints
from ...data.clock import MINUTES_A_DAY
from ...data.days import VALID_DAY_MINUTES
from .day_model import DayModel, Traits
from .strips import LOOP, after, make_strips, window

TRAITS = len(Traits._fields)
_LOOPS = 11  # the strips on which a candidate has a place
_CHANCES = 11  # numbers a day
_LOWEST_BPM = 30
_STRAINED_BPM = 150  # a heart rises half as readily beyond this
_SITTING = 0.3  # standard deviations of exertion, at an activeness of 1


@dataclass(frozen=True, eq=False)
class Candidates:
    scores: Floats  # by person and trait; standard normal among adults in general. Past TRAITS, by daily figure
    places: Ints  # by person and strip: where their first day begins
    chances: Floats  # by person, day and use; uniform. One day more than they live, since a night spans two
    daily_chances: Floats  # by person, day and daily figure; standard normal

    @classmethod
    def of(cls, scores: Floats, days: int, rng: np.random.Generator) -> "Candidates":
        chances = rng.uniform(1e-6, 1 - 1e-6, (len(scores), days + 1, _CHANCES))
        places = rng.integers(LOOP, size=(len(scores), _LOOPS))
        return cls(scores, places, chances, rng.standard_normal((len(scores), days, scores.shape[1] - TRAITS)))

    @property
    def days(self) -> int:
        return self.chances.shape[1] - 1

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, chosen: Ints | slice) -> "Candidates":
        return Candidates(self.scores[chosen], self.places[chosen], self.chances[chosen], self.daily_chances[chosen])

    def attended(self, model: DayModel, *, every_day: bool) -> tuple[Ints, Ints]:
        """The person and the day of each valid day."""
        odds = model.traits(self.scores[:, :TRAITS]).attendance_odds
        person, day = np.nonzero(_attended(self.chances[:, :-1, 0], odds) | every_day)
        return person, day


class Lives:
    """Some candidates' valid days. Every table has a row for each such day, and a column for each minute."""

    def __init__(self, candidates: Candidates, model: DayModel, minutes: int, *, every_day: bool) -> None:
        self._minutes, self._constants, self._strips = minutes, model.constants, make_strips(model.constants)
        self.people = len(candidates)
        _, *chances = np.moveaxis(candidates.chances, 2, 0)
        self.person, self.day = candidates.attended(model, every_day=every_day)
        self._own = own = model.traits(candidates.scores[self.person, :TRAITS])
        # Each day's windows follow on from the day before's, so nothing jumps at midnight.
        self._places = iter((candidates.places[self.person].T + self.day * MINUTES_A_DAY) % LOOP)

        # What belongs to a night has two rows: the night that ends on the day, and the one that begins on it.
        wake, bed, night_off, off, on = (each[self.person, [self.day, self.day + 1]] for each in chances[:5])
        self._chances = [each[self.person, self.day] for each in chances[5:]]
        usual_wake = np.clip(own.wake, 180, 720) + np.array([[0], [MINUTES_A_DAY]])
        self._wake = usual_wake + model.constants.wake_spread * np.clip(ndtri(wake), -2.5, 2.5)
        self._bed = usual_wake - np.minimum(own.sleep, 660) + model.constants.bed_spread * ndtri(bed)
        self._bed = np.minimum(self._bed, self._wake - 120)

        taken_off = logit(night_off) < np.log(own.night_off_odds)
        self.worn = self._worn(
            self._bed + model.constants.off_before_bed * np.log(off),
            np.where(taken_off, self._wake - model.constants.on_after_waking * np.log(on), -np.inf),
        )
        self._awake = self._between_nights(self._strips.rising, self._strips.settling)
        self._exertion, self._exercise = self._exerted(), self._exercised()
        self.rates = self._rates()  # whole bpm, in the minutes not worn too

    @cached_property
    def moving(self) -> Flags:
        exerted = self._exertion > _column(_SITTING - np.log(self._own.activeness * self._own.stepping))
        return (exerted & (self._awake > 0.5)) | (self._exercise > 0.3)

    def _worn(self, off: Floats, on: Floats) -> Flags:
        minute = np.arange(self._minutes, dtype=np.float32)
        worn = self._next(self._strips.breaks) > _column(self._own.breaks)
        worn &= self._next(self._strips.dropouts) > _column(self._own.dropouts)
        for night in range(2):
            worn &= (minute < _column(off[night])) | (minute >= _column(on[night]))
        # A day that would be too short to count is worn for long enough from waking on.
        enough = min(VALID_DAY_MINUTES, self._minutes)
        short = np.count_nonzero(worn, axis=1) < enough
        first = _column(np.clip(self._wake[0, short], 0, self._minutes - enough).round())
        worn[short] |= (first <= minute) & (minute < first + enough)
        return worn

    def _exerted(self) -> Floats:
        """In standard deviations. Spells of all lengths add up, so bouts cluster on plateaus, with dips between."""
        own, strips = self._own, self._strips
        plateaus = own.irregularity * own.plateaus
        exertion = self._next(strips.bouts)
        exertion += self._next(strips.short_bouts, own.short_bouts)
        exertion += self._next(strips.long_bouts, own.long_bouts)
        exertion += self._next(strips.plateaus, plateaus)
        exertion /= _column(np.sqrt(1 + own.short_bouts**2 + own.long_bouts**2 + plateaus**2))
        return exertion

    def _exercised(self) -> Floats:
        """About 1 during a day's exercise."""
        own, (happens, when, length, _, _) = self._own, self._chances
        first, last = self._wake[0] + 20, np.minimum(self._bed[1], MINUTES_A_DAY) - 150
        begin = first + (last - first) * expit(np.log(own.exercise_lateness) + ndtri(when))
        begin[logit(happens) > np.log(own.exercise_odds)] = np.inf
        end = begin + own.exercise_minutes * np.exp(0.4 * ndtri(length))
        return self._after(self._strips.starting, begin) - self._after(self._strips.recovering, end)

    def _rates(self) -> Floats:
        own, strips, constants = self._own, self._strips, self._constants
        *_, vigour, liveliness = own.irregularity * ndtri(self._chances)
        sitting = _SITTING - np.log(own.activeness) - constants.activeness_spread * liveliness
        effort = np.maximum(self._exertion - _column(sitting), 0)
        effort /= 1 + effort / constants.effort_limit
        sway, flutter = self._exertion * _column(own.sway), self._next(strips.flutter)

        by_day = _column(own.lift) + sway + effort * _column(own.effort)
        by_day += flutter * (1 + constants.flutter_with_effort * effort) * _column(own.flutter)
        by_night = constants.night_sway * sway + flutter * _column(own.night_flutter)
        by_night += self._next(strips.stirring, own.stirring)
        rates = by_night + self._awake * (by_day - by_night)

        rise = _column(own.exercise_rise * np.exp(0.25 * vigour))
        rates += self._exercise * rise * (1 + constants.exercise_unsteadiness * flutter)
        rates += self._between_nights(strips.warming, strips.cooling) * _column(own.warming)
        rates += self._around(9) * _column(own.morning) + self._around(20) * _column(own.evening)
        rates += self._next(strips.surges, own.surges)
        rates += self._next(strips.drift, own.irregularity * own.drift)
        np.maximum(rates, constants.below_floor * rates, out=rates)
        rates[:, 1:] -= np.diff(rates) * _column(own.blur / (1 + own.blur))
        rates += self._next(strips.day_swing, own.irregularity * own.day_swing)
        rates *= _column(own.response)
        rates += _column(_LOWEST_BPM + own.floor)
        return np.rint(np.minimum(rates, (rates + _STRAINED_BPM) / 2))

    def _next(self, loop: Floats, size: Floats | None = None) -> Floats:
        """Uses up one of each candidate's places."""
        values = window(loop, next(self._places), self._minutes)
        if size is not None:
            values *= _column(size)
        return values

    def _after(self, ramp: Floats, event: Floats) -> Floats:
        return after(ramp, event, self._minutes)

    def _between_nights(self, up: Floats, down: Floats) -> Floats:
        """0 in the night, and 1 in the day."""
        return 1 - self._after(down, self._bed[0]) + self._after(up, self._wake[0]) - self._after(down, self._bed[1])

    def _around(self, hour: int) -> Floats:
        """1 at this hour, and half of that three hours from it."""
        turn = 2 * np.pi * (np.arange(self._minutes, dtype=np.float32) - 60 * hour) / MINUTES_A_DAY
        return ((1 + np.cos(turn)) / 2) ** 4


def _attended(chances: Floats, odds: Floats) -> Flags:
    """Which days each person has: always the first and one more, so that their days can differ."""
    later = chances[:, 1:]
    attended = (logit(later) < np.log(odds)[:, None]) | (later == later.min(axis=1, keepdims=True, initial=1))
    return np.column_stack([np.ones(len(chances), bool), attended])


def _column(values: Floats) -> Floats:
    return values[:, None].astype(np.float32)
