"""Noisy answers to a few fixed questions about the group. Pure ε-DP (δ = 0), by OpenDP's discrete Laplace.

Each question is one vector, summed over units, that gets noise once and all of ε.
- A mean: a unit with the value v adds (v - low) / (high - low) to the first entry and the rest of 1 to the second.
  Under `person`, v is the person's measure, clipped.
- The histogram: a unit spreads 1 over the bins, in proportion to its rows in each.
  In both, the answer is an entry's share of the noisy total: the number of units is never used without noise.
- Tachycardia minutes under a unit smaller than a person: the count of minutes above the threshold, which one unit moves
  by at most its `most_minutes`. The divisor is the roster, which these units leave public.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...data.cadence import filled
from ...data.curves import TACHYCARDIA_BPM, day_curves, minute_means
from ...data.readings import Readings, run_starts
from ...errors import InputError
from ...generators.setting import Setting, checked_epsilon
from ...measures.days import known_mean
from ...measures.people import measure_people
from ...measures.registry import DAY_SHAPE, MEASURES
from ...privacy.domain import Domain, bin_of
from ...privacy.randomness import Randomness
from ...privacy.sums import STEPS, bounded_total, with_laplace
from ...privacy.units import Unit
from ...questions.questions import Questions
from ..ledger.contents import NoisyValue, StoredQuery
from .intervals import noise_margin, share_interval

MINUTES_CAP = MEASURES["minutes"].bounds[1]  # a person's daily average counts as at most this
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
class Query:
    name: str  # one of QUESTIONS, or measures separated by commas
    epsilon: float
    unit: Unit
    threshold: float = TACHYCARDIA_BPM
    pairs: str = ""  # these three as `Questions.of` takes them
    bounds: str = ""
    groups: str = ""

    def __post_init__(self) -> None:
        checked_epsilon(self.epsilon)
        if not _DOMAIN.min_bpm <= self.threshold <= _DOMAIN.max_bpm:
            raise InputError(f"The threshold cannot be {self.threshold:g}. Choose from 30 to 220 bpm.")
        if self.is_fixed:
            return
        if self.name not in QUESTIONS and not {*self.name.replace(" ", "").split(",")} & {*MEASURES, DAY_SHAPE}:
            raise InputError(f"There is no question '{self.name}'. Choose from: {', '.join([*QUESTIONS, *MEASURES])}.")
        if not self.unit.covers_person or self.name == HISTOGRAM:
            raise InputError(
                "Measures and groups are of whole people, so they need a study whose unit is person. In any study, "
                f"ask for one of these, without groups: {', '.join(QUESTIONS)}."
            )
        assert self.setting  # refuses what cannot be measured

    @classmethod
    def of(cls, setting: Setting) -> "Query":
        """The estimates that a release with this setting would come with."""
        if not setting.questions:
            raise InputError(f"{setting.generator.name} takes no questions, so it has no estimates. Propose patients.")
        keep, pairs, bounds, groups = setting.questions.to_options().values()
        more = {"pairs": pairs, "bounds": bounds, "groups": groups}
        return cls(name=keep, epsilon=setting.epsilon, unit=setting.unit, threshold=setting.questions.threshold, **more)

    @property
    def is_fixed(self) -> bool:
        """Whether this module answers it. All others take the one noisy sum of `patients`."""
        return self.name in QUESTIONS and not (self.pairs or self.bounds or self.groups)

    @property
    def setting(self) -> Setting:
        keep = {MINUTES: "minutes", MEAN_RATE: "mean_rate"}.get(self.name, self.name)
        more = {name: getattr(self, name) for name in ("threshold", "pairs", "bounds", "groups")}
        return Setting.of("patients", self.epsilon, options={"keep": keep, **more})

    @property
    def questions(self) -> Questions | None:
        return None if self.is_fixed else self.setting.questions

    @property
    def is_count(self) -> bool:
        return self.name == MINUTES and not self.unit.covers_person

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

    def to_json(self) -> StoredQuery:
        stored: StoredQuery = {"question": self.name, "epsilon": float(self.epsilon), "unit": self.unit.value}
        if questions := self.questions:
            keep, pairs, bounds, groups = questions.to_options().values()
            stored["question"], stored["threshold"] = keep, float(self.threshold)
            return {**stored, "pairs": pairs, "bounds": bounds, "groups": groups}
        return {**stored, "threshold": float(self.threshold)} if self.name == MINUTES else stored


def skips_minutes(readings: Readings) -> bool:
    """Whether a count of recorded minutes falls short of the time that they stand for. For the steward alone."""
    recorded = minute_means(readings)
    return len(filled(recorded)) > len(recorded)


def totals(readings: Readings, query: Query) -> Ints:
    """The private vector. Under `minute` and `reading`, the readings cover one day a person."""
    if query.is_count:
        return np.array([np.count_nonzero(minute_means(readings).rate > query.threshold)], np.int64)
    if query.name == HISTOGRAM:
        return bounded_total(_unit_means(readings, query.unit, _in_bins), len(query.labels))
    low, high = query.span
    share = np.clip((_values(readings, query) - low) / (high - low), 0, 1)
    return bounded_total([np.column_stack([share, 1 - share])], 2)


def answer(private: Ints, query: Query, roster: int, randomness: Randomness) -> list[NoisyValue]:
    # Sensitivity: the minutes that a unit can change for the count, else STEPS. Budget: all of ε.
    steps = (query.is_count and query.unit.most_minutes) or STEPS
    noisy = (with_laplace(private, query.epsilon, randomness, steps).total * steps).tolist()
    margin = noise_margin(steps / query.epsilon)
    if query.is_count:
        rows = [[min(max((noisy[0] + step) / roster, 0.0), 1440.0) for step in (0, -margin, margin)]]
    else:
        (least, most), places = query.span, range(len(query.labels))
        rows = [[least + (most - least) * share for share in share_interval(noisy, each, margin)] for each in places]
    return [
        NoisyValue(label=label, value=value, low=low, high=high)
        for label, (value, low, high) in zip(query.labels, rows, strict=True)
    ]


def exact_values(readings: Readings, query: Query, roster: int) -> Floats:
    """What an answer estimates, with no noise and no cap on a person's minutes. For the steward alone."""
    if query.is_count:
        return totals(readings, query) / roster
    if query.name == HISTOGRAM:
        private = totals(readings, query)
        return 100 * private / max(private.sum(), 1)
    return np.nan_to_num([known_mean(_values(readings, query))])


def _values(readings: Readings, query: Query) -> Floats:
    """One value for each unit that has readings."""
    if query.unit.covers_person:
        name = "minutes" if query.name == MINUTES else "mean_rate"
        return measure_people(day_curves(readings), query.threshold, [name])[name]
    return np.concatenate([np.zeros(0), *_unit_means(readings, query.unit, _DOMAIN.clip)])


def _unit_means(readings: Readings, unit: Unit, of_rates: Callable[[Floats], Floats]) -> Iterator[Floats]:
    """A row for each unit: the mean of something over its rows. One person at a time, to bound the memory."""
    rows = unit.rows(readings)
    for span in pairwise([*run_starts(rows.person), len(rows)]):
        own = rows.where(slice(*span))
        starts = run_starts(unit.owners(own))
        yield (np.add.reduceat(of_rates(own.rate), starts).T / np.diff(starts, append=len(own))).T


def _in_bins(rates: Floats) -> Floats:
    return np.eye(len(_EDGES) - 1)[bin_of(rates, _EDGES)]
