"""A summary of each person-day, so that choosing days never needs the readings themselves."""

from dataclasses import dataclass

import numpy as np

from .curves import day_curves
from .readings import Readings, run_starts

VALID_DAY_MINUTES = 600


@dataclass(frozen=True)
class DaySummary:
    id: str
    day: int
    readings: int
    minutes: int
    tachycardia_minutes: int


def summarise_days(readings: Readings) -> list[DaySummary]:
    """A summary of each person-day, ordered by person and then by day."""
    sizes = np.diff(run_starts(readings.person, readings.day), append=len(readings)).tolist()
    curves = [(name, day, curve) for name, days in day_curves(readings).items() for day, curve in days.items()]
    return [
        DaySummary(name, day, size, len(curve), curve.tachycardia_minutes())
        for (name, day, curve), size in zip(curves, sizes, strict=True)
    ]


def days_by_person(summaries: list[DaySummary]) -> dict[str, list[DaySummary]]:
    people: dict[str, list[DaySummary]] = {}
    for summary in summaries:
        people.setdefault(summary.id, []).append(summary)
    return people
