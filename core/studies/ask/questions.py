"""Noisy answers to a few fixed questions about the group. Pure ε-DP (δ = 0), by OpenDP's discrete Laplace.

Each question is one vector of whole numbers, summed over units, that gets noise once and all of ε.
- A mean: a unit with the value v adds round(WEIGHT × (v - low) / (high - low)) to the first entry and the rest of
  WEIGHT to the second. Under `person`, v is the person's own mean over all their days, clipped.
- The histogram: a unit spreads WEIGHT over the bins, in proportion to its minutes in each.
  In both, a unit adds exactly WEIGHT, so the L1 sensitivity is WEIGHT. The answer is an entry's share of the noisy
  total: the number of units is never used without noise.
- Tachycardia minutes under `minute` or `reading`: the count of minutes above the threshold. One minute or reading
  more changes one minute's mean, so the sensitivity is 1. The divisor is the roster, which these units leave public.
"""

import math
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...data.cadence import filled
from ...data.curves import TACHYCARDIA_BPM, minute_means, worn_minutes
from ...data.readings import Readings, run_starts
from ...errors import InputError
from ...generators.setting import checked_epsilon
from ...privacy.domain import Domain, bin_of
from ...privacy.guarantee import Unit
from ...privacy.randomness import Randomness
from .intervals import noise_margin, share_interval

WEIGHT = 100_000
MINUTES_CAP = 400  # a person's daily average counts as at most this
_DOMAIN = Domain()
_EDGES = np.array([_DOMAIN.min_bpm, 50, 60, 70, 80, 90, 100, 110, 120, 140, _DOMAIN.max_bpm])

MINUTES, MEAN_RATE, HISTOGRAM = "tachycardia-minutes", "mean-rate", "histogram"
UNDERCOUNT = (
    "Some of these days were recorded less often than once a minute. This answer counts only minutes that have a "
    "reading, so it will be too low. A study with the unit person counts the time between readings too."
)
QUESTIONS = {  # each one's wording, and the unit of its answer
    MINUTES: ("Tachycardia minutes a person a day", "min"),
    MEAN_RATE: ("Mean rate", "bpm"),
    HISTOGRAM: ("Histogram of rates", "%"),
}


@dataclass(frozen=True, kw_only=True)
class Question:
    name: str
    epsilon: float
    unit: Unit
    threshold: float = TACHYCARDIA_BPM

    def __post_init__(self) -> None:
        if self.name not in QUESTIONS:
            raise InputError(f"There is no question '{self.name}'. Choose from: {', '.join(QUESTIONS)}.")
        checked_epsilon(self.epsilon)
        if not _DOMAIN.min_bpm <= self.threshold <= _DOMAIN.max_bpm:
            raise InputError(f"The threshold cannot be {self.threshold:g}. Choose from 30 to 220 bpm.")

    @property
    def is_count(self) -> bool:
        return self.name == MINUTES and self.unit is not Unit.PERSON

    @property
    def labels(self) -> list[str]:
        if self.name == HISTOGRAM:
            inner = [f"over {low:g} to {high:g} bpm" for low, high in pairwise(_EDGES[1:-1])]
            return [f"up to {_EDGES[1]:g} bpm", *inner, f"over {_EDGES[-2]:g} bpm"]
        return [QUESTIONS[self.name][0] + (f" (above {self.threshold:g} bpm)" if self.name == MINUTES else "")]

    @property
    def span(self) -> tuple[float, float]:
        """What shares of 0 and 1 stand for."""
        return {MINUTES: (0.0, MINUTES_CAP), MEAN_RATE: (_DOMAIN.min_bpm, _DOMAIN.max_bpm)}.get(self.name, (0.0, 100.0))

    def to_json(self) -> dict[str, Any]:
        threshold = {"threshold": float(self.threshold)} if self.name == MINUTES else {}
        return {"question": self.name, "epsilon": float(self.epsilon), "unit": self.unit.value, **threshold}


@dataclass(frozen=True)
class Estimate:
    label: str
    value: float
    low: float  # with `high`, a 95% interval for the noise alone
    high: float

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def _rows(readings: Readings, question: Question) -> Readings:
    """Filling in the minutes between sparse readings repeats a reading, which only the unit `person` can afford."""
    if question.unit is Unit.PERSON:
        return worn_minutes(readings)
    return readings if question.unit is Unit.READING and question.name != MINUTES else minute_means(readings)


def skips_minutes(readings: Readings) -> bool:
    """Whether a count of recorded minutes falls short of the time that they stand for. For the steward alone."""
    recorded = minute_means(readings)
    return len(filled(recorded)) > len(recorded)


def totals(readings: Readings, question: Question) -> Ints:
    """The private vector. Under `minute` and `reading`, the readings cover one day a person."""
    rows = _rows(readings, question)
    if question.is_count:
        return np.array([np.count_nonzero(rows.rate > question.threshold)], np.int64)
    if question.name != HISTOGRAM:
        low, high = question.span
        shares = (np.clip(_values(rows, question), low, high) - low) / (high - low)
        first = int(np.round(WEIGHT * shares).astype(np.int64).sum())
        return np.array([first, WEIGHT * len(shares) - first], np.int64)
    bins, rate_bin = len(_EDGES) - 1, bin_of(rows.rate, _EDGES)
    if question.unit is not Unit.PERSON:
        return WEIGHT * np.bincount(rate_bin, minlength=bins)
    counts = np.bincount(rows.person.astype(np.int64) * bins + rate_bin, minlength=len(rows.ids) * bins)
    running = counts.reshape(-1, bins).cumsum(axis=1)
    running = running[running[:, -1] > 0]
    return np.diff(WEIGHT * running // running[:, -1:], prepend=0, axis=1).sum(axis=0)


def answer(private: Ints, question: Question, roster: int, randomness: Randomness) -> list[Estimate]:
    # Sensitivity: 1 for the count, else WEIGHT. Budget: all of ε. The scale is rounded up, so ε is never exceeded.
    scale = math.nextafter((1 if question.is_count else WEIGHT) / question.epsilon, math.inf)
    noisy, margin = randomness.laplace_counts(private, scale).tolist(), noise_margin(scale)
    if question.is_count:
        bounds = (min(max((noisy[0] + step) / roster, 0.0), 1440.0) for step in (0, -margin, margin))
        return [Estimate(question.labels[0], *bounds)]
    low, high = question.span
    return [
        Estimate(label, *(low + (high - low) * share for share in share_interval(noisy, place, margin)))
        for place, label in enumerate(question.labels)
    ]


def exact_values(readings: Readings, question: Question, roster: int) -> Floats:
    """What an answer estimates, with no noise and no cap on a person's minutes. For the steward alone."""
    if question.name == MINUTES and question.unit is Unit.PERSON:
        values = _values(_rows(readings, question), question)
        return np.array([values.mean() if len(values) else 0.0])
    private = totals(readings, question)
    if question.is_count:
        return private / roster
    low, high = question.span
    return low + (high - low) * private[: len(question.labels)] / max(private.sum(), 1)


def _values(rows: Readings, question: Question) -> Floats:
    """One value for each unit that has readings."""
    rates = _DOMAIN.clip(rows.rate)
    if question.unit is not Unit.PERSON:
        return rates
    people = len(rows.ids)
    if question.name == MINUTES:
        sums = np.bincount(rows.person[rows.rate > question.threshold], minlength=people)
        sizes = np.bincount(rows.person[run_starts(rows.person, rows.day)], minlength=people)
    else:
        sums, sizes = np.bincount(rows.person, rates, people), np.bincount(rows.person, minlength=people)
    return sums[sizes > 0] / sizes[sizes > 0]
