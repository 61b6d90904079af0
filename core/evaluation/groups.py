"""Comparing a synthetic group with the real one, where no synthetic person stands for a real person."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.clock import MINUTES_A_DAY
from ..data.curves import Curve, People, day_curves
from ..data.readings import Readings
from ..signals.minutes import known_mean
from ..signals.people import measure_people
from . import metrics
from .realism import Realism, measure_realism
from .scores import Scoring

BLOCKS = MINUTES_A_DAY // metrics.BLOCK_MINUTES


@dataclass(frozen=True, eq=False, kw_only=True)
class Group:
    """Arrays over the day hold one value for each 30-minute block, NaN where nobody wore the device."""

    days: int
    person_minutes: Floats  # each person's mean tachycardia minutes a day, ascending, so in no order of ids
    average_day: Floats  # averaged within each person, then over people

    @property
    def people(self) -> int:
        return len(self.person_minutes)

    @property
    def mean_minutes(self) -> float:
        return float(self.person_minutes.mean()) if self.people else 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupScore:
    raw: Group
    synthetic: Group
    tu: float
    day_error: float | None  # bpm between the two average days: the mean over the blocks that both have
    largest_day_error: float | None  # and the worst block
    realism: Realism

    def to_json(self) -> dict[str, Any]:
        value: dict[str, Any] = {"tu": self.tu}
        for side, group in (("raw", self.raw), ("synthetic", self.synthetic)):
            value |= {
                f"{side}_minutes": group.mean_minutes,
                f"{side}_people": group.people,
                f"{side}_days": group.days,
                f"{side}_minutes_by_person": group.person_minutes.tolist(),
            }
        errors = {"average_day_error": self.day_error, "largest_average_day_error": self.largest_day_error}
        return value | errors | {"realism": self.realism.to_json()}


def score_groups(raw: People, synthetic: People, scoring: Scoring) -> GroupScore:
    real, made = (describe_group(people, scoring.threshold) for people in (raw, synthetic))
    errors = np.abs(real.average_day - made.average_day)
    errors = errors[~np.isnan(errors)]
    return GroupScore(
        raw=real,
        synthetic=made,
        tu=metrics.tachycardia_utility(real.mean_minutes, made.mean_minutes),
        day_error=float(errors.mean()) if len(errors) else None,
        largest_day_error=float(errors.max()) if len(errors) else None,
        realism=measure_realism(_curves(raw), _curves(synthetic)),
    )


def describe_group(people: People, threshold: float) -> Group:
    """Someone on the roster who has no day is not counted."""
    wearers = [list(days.values()) for days in people.values() if days]
    blocks = [np.array([metrics.block_means(curve) for curve in curves]) for curves in wearers]
    usual_days = np.array([known_mean(days.T) for days in blocks]).reshape(-1, BLOCKS)
    return Group(
        days=sum(map(len, wearers)),
        person_minutes=np.sort(measure_people(people, threshold, ["minutes"])["minutes"]),
        average_day=known_mean(usual_days.T),
    )


def first_curve(readings: Readings) -> Curve:
    """One day to plot, of readings that are one person's."""
    return _curves(day_curves(readings))[0]


def _curves(people: People) -> list[Curve]:
    return [curve for days in people.values() for curve in days.values()]
