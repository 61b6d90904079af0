"""Made-up people with widely varied hearts and habits. Public: nothing here depends on any data.

A candidate is a row of traits, each standard normal among adults in general, and a few numbers a day that pick that
day's details. A day is put together from windows on long, ready-made strips, which is what makes it cheap.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, ndtr, ndtri

from ...arrays import Flags, Floats, Ints
from ...data.clock import MINUTES_A_DAY
from ...privacy.domain import Domain

TRAITS = 19
_DETAILS = 12
_STRIP = 2**15
_BOUTS_AN_HOUR = np.geomspace(0.5, 6, 7)
_BOUT_MINUTES = np.geomspace(1.5, 24, 7)


@dataclass(frozen=True, eq=False)
class Candidates:
    traits: Floats  # by person and trait
    details: Floats  # by person, day and detail; uniform

    @classmethod
    def of(cls, traits: Floats, days: int, rng: np.random.Generator) -> "Candidates":
        return cls(traits, rng.uniform(1e-6, 1 - 1e-6, (len(traits), days, _DETAILS)))

    def __len__(self) -> int:
        return len(self.traits)

    def __getitem__(self, chosen: Ints | slice) -> "Candidates":
        return Candidates(self.traits[chosen], self.details[chosen])


def live(candidates: Candidates, domain: Domain) -> tuple[Floats, Flags]:
    """The rate, and whether the person moves, by person, day and minute."""
    trait, chance = iter(candidates.traits.T[:, :, None]), iter(np.moveaxis(candidates.details, 2, 0))
    strips, minutes = _strips(), domain.minutes

    def times(usual: float, spread: float) -> Floats:
        """A positive trait."""
        return usual * np.exp(spread * next(trait))

    def anywhere(length: int = _STRIP) -> Ints:
        return (next(chance) * (length - MINUTES_A_DAY)).astype(np.int64)

    def window(strip: np.ndarray, start: Ints) -> np.ndarray:
        # What `sliding_window_view` gives, without its checks, which take longer than the copying.
        return np.ndarray((len(strip) - minutes + 1, minutes), strip.dtype, strip, strides=2 * strip.strides)[start]

    def after(strip: Floats, minute: Floats) -> Floats:
        """0 until this minute of the day, then rising to 1."""
        return window(strip, 2 * MINUTES_A_DAY - np.clip(minute, -MINUTES_A_DAY, 2 * MINUTES_A_DAY).astype(np.int64))

    def size(values: Floats) -> Floats:
        return values[:, :, None].astype(np.float32)

    wake = 420 + 65 * next(trait) + 30 * ndtri(next(chance))
    bed = wake + 985 + 45 * next(trait) + 35 * ndtri(next(chance))
    awake = 1 - after(strips.settling, bed - MINUTES_A_DAY) + after(strips.rising, wake) - after(strips.settling, bed)

    kind = _grade(next(trait), _BOUTS_AN_HOUR) * len(_BOUT_MINUTES) + _grade(next(trait), _BOUT_MINUTES)
    bouts = kind * _STRIP + anywhere()
    effort = window(strips.effort, bouts) * size(times(17, 0.3))

    begin = wake + 30 + (bed - wake - 150) * ndtr(next(trait) + 0.5 * ndtri(next(chance)))
    end = begin + times(28, 0.5) * (0.6 + 0.8 * next(chance)) * (next(chance) < ndtr(0.8 * next(trait) - 0.3))
    exercise = after(strips.rising, begin) - after(strips.rising, end)

    unrest = 0.4 + 0.6 * awake
    rates = awake * (effort + size(times(9, 0.45))) + exercise * size(times(32, 0.3))
    rates += unrest * window(strips.flutter, anywhere(len(strips.flutter))) * size(times(3.4, 0.25))
    rates += unrest * window(strips.drift, anywhere(len(strips.drift))) * size(times(4, 0.3))
    # Stress, caffeine or an arrhythmia: the rate rises although the person is still.
    rates += window(strips.surges, anywhere(len(strips.surges))) * size(times(7, 0.6))
    # Days differ in level. A person's own days are centred, so that a few of them show the person's true level.
    today = ndtri(next(chance))
    level = 38 + times(26, 0.26) + times(2.6, 0.5) * (today - today.mean(axis=1, keepdims=True))
    clock = 2 * np.pi * np.arange(minutes, dtype=np.float32) / MINUTES_A_DAY
    rates += size(level) + (size(2 * next(trait)) * np.cos(clock) + size(2 * next(trait) - 1) * np.sin(clock))

    # Slight efforts are movement for some people, and not for others.
    moving = (window(strips.movement, bouts) * awake > size(0.45 * expit(1.5 * next(trait)) + 0.1)) | (exercise > 0.3)
    return np.rint(rates, out=rates), moving


def _grade(trait: Floats, grades: Floats) -> Ints:
    return np.clip(np.rint(trait + len(grades) // 2), 0, len(grades) - 1).astype(np.int64)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Strips:
    rising: Floats
    settling: Floats
    movement: Floats  # bouts of differing intensity; one strip for each frequency and length, end to end
    effort: Floats  # the heart's answer to them
    surges: Floats
    flutter: Floats
    drift: Floats


@cache
def _strips() -> _Strips:
    rng = np.random.default_rng(0)
    since = np.maximum(np.arange(-2 * MINUTES_A_DAY, 2 * MINUTES_A_DAY + 1), 0)
    movement = np.concatenate([_bouts(often, long, _STRIP, rng) for often in _BOUTS_AN_HOUR for long in _BOUT_MINUTES])
    strips = {
        "rising": -np.expm1(-since / 3),
        "settling": -np.expm1(-since / 25),
        "movement": movement,
        "effort": 0.75 * _faded(movement, 1, norm=1) + 0.25 * _faded(movement, 12, norm=1),
        "surges": _faded(_bouts(0.2, 6, 8 * _STRIP, rng), 1.5, norm=1),
        # A heart has a floor, so both wander further upwards than downwards.
        "flutter": _faded(rng.gamma(2, 0.5**0.5, 8 * _STRIP) - 2**0.5, 1, norm=2),
        "drift": 2 * np.exp(0.45 * _faded(rng.standard_normal(8 * _STRIP), 45, norm=2)) - 2,
    }
    return _Strips(**{name: strip.astype(np.float32) for name, strip in strips.items()})


def _bouts(an_hour: float, mean_minutes: float, length: int, rng: np.random.Generator) -> Floats:
    """Pauses and bouts in turn. A bout's intensity is about 1."""
    count = int(length * an_hour / 30)
    spans = np.column_stack([rng.geometric(an_hour / 60, count), rng.geometric(1 / mean_minutes, count)])
    intensity = np.column_stack([np.zeros(count), rng.gamma(4, 1 / 4, count)])
    return np.repeat(intensity.ravel(), spans.ravel())[:length]


def _faded(values: Floats, minutes: float, *, norm: int) -> Floats:
    """Lets each value fade with this time constant. Norm 1 keeps the level, and norm 2 the variance of noise."""
    weights = np.exp(-np.arange(round(5 * minutes)) / minutes)
    return np.convolve(values, weights / np.linalg.norm(weights, norm))[: len(values)]
