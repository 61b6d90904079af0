"""The mean and spread of each daily figure. These are raw figures, for the steward alone."""

from dataclasses import dataclass

import numpy as np

from ..data.daily import figure_names, worn_enough
from ..data.person_days import PersonDays
from .measure import Measure
from .own import own_measure
from .registry import DAILY_MEASURES


@dataclass(frozen=True)
class Overview:
    measure: Measure
    people: int
    days: int
    mean: float | None  # the mean of the people's own means
    sd: float | None


def daily_measures(daily: PersonDays | None) -> dict[str, Measure]:
    """The daily measures that the data has, the well-known ones first."""
    if not daily:
        return {}
    known = DAILY_MEASURES | {name: own_measure(text) for name, text in daily.declared.items()}
    return {name: measure for name, measure in known.items() if name in figure_names(daily)}


def daily_overview(daily: PersonDays | None, min_minutes: int) -> list[Overview]:
    if not daily:
        return []
    valid, found = worn_enough(daily, min_minutes), []
    for name, measure in daily_measures(daily).items():
        means = measure.of(valid)
        means = means[~np.isnan(means)]
        mean, sd = float(means.mean()) if len(means) else None, float(means.std(ddof=1)) if len(means) > 1 else None
        found.append(Overview(measure, len(means), int(np.count_nonzero(~np.isnan(valid[name]))), mean, sd))
    return found
