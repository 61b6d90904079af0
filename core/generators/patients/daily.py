"""New people's daily figures. Post-processing: no real day is seen here.

A candidate has a score for each figure, which sets their level among people, and a chance number for each day. Both
levels and days follow beta distributions over the figure's range, so they are skewed near its ends and never leave it.
"""

import math

import numpy as np
from scipy.special import betaincinv, ndtr

from ...arrays import Flags, Floats, Ints
from ...data.person_days import PersonDays
from ...questions.estimates import Figures
from ...questions.request import Request
from ...signals.measure import Measure
from ...signals.registry import SIGNAL_OF
from ...signals.signal import DailySignal
from .candidates import TRAITS, Candidates

_CARRIED_OVER = 0.2  # the correlation of one day with the next
_OWN_DAILY_SPREAD = 0.8  # of the spread between people, where nothing is known of a measure
_SHIFT = 0.4  # of the spread between people, for each unit of a score
_EDGE = 1e-4  # of the range: how near its ends a level may lie


def scores_needed(request: Request) -> int:
    """The scores of a candidate: traits, daily levels and, for a change, a shift for each level and for the heart."""
    daily = len(request.daily_measures)
    return TRAITS + daily + (daily + 1 if request.variables.changes else 0)


def daily_figures(
    request: Request, known: Figures, candidates: Candidates, person: Ints, day: Ints, is_after: Flags
) -> dict[str, Floats]:
    """For each of the given days. `known` is the estimates of the candidates' group."""
    days, figures = PersonDays.unnamed(len(candidates), person, day, {}), {}
    for place, measure in enumerate(request.daily_measures):
        (low, high), (mean, spread) = measure.range, _among_people(measure, known)
        width, daily_spread = high - low, measure.daily_spread or _OWN_DAILY_SPREAD * spread
        centre, usual = (_inside((each - low) / width) for each in (mean, measure.usual[0] if measure.usual else mean))
        level = _beta(centre, _concentration(centre, spread / width), candidates.scores[:, TRAITS + place])
        if request.variables.changes:
            shift = _SHIFT * spread / width * candidates.scores[:, TRAITS + len(request.daily_measures) + place]
            level = level[person] + shift[person] * (is_after - days.mean(1.0 * is_after)[person])
        else:
            level = level[person]
        chance = _carried(candidates.daily_chances[:, :, place])[person, day]
        chance -= days.mean(chance)[person]  # a week's luck would add to the spread between people
        share = _beta(_inside(level), _concentration(usual, daily_spread / width), chance)
        figures[measure.name] = _as_written(measure, low + width * share, daily_spread)
    return figures


def _among_people(measure: Measure, known: Figures) -> tuple[float, float]:
    """The mean and the spread at which the search for matching people starts."""
    low, high = measure.range
    told = {
        statistic: each.value for (name, statistic), each in known.items() if name == measure.name and not each.vague
    }
    width = (high - low) / 10
    mean, spread = measure.usual or (low + width if measure.skewed else (low + high) / 2, width)
    if (first := told.get("q25")) is not None and (third := told.get("q75")) is not None:
        mean, spread = (first + third) / 2, (third - first) / 1.35
    return told.get("mean") or mean, max(told.get("sd") or spread, _EDGE * (high - low))


def _inside(share: Floats | float) -> Floats:
    return np.clip(np.asarray(share), _EDGE, 1 - _EDGE)


def _concentration(mean: Floats, deviation: float) -> float:
    return max(float(mean * (1 - mean)) / deviation**2 - 1, 0.5)


def _beta(mean: Floats, concentration: float, scores: Floats) -> Floats:
    return np.asarray(betaincinv(mean * concentration, (1 - mean) * concentration, ndtr(np.clip(scores, -7, 7))))


def _carried(chances: Floats) -> Floats:
    """Carry part of each day's chance over to the next day. The values stay standard normal."""
    carried = chances.copy()
    for day in range(1, carried.shape[1]):
        carried[:, day] = _CARRIED_OVER * carried[:, day - 1] + math.sqrt(1 - _CARRIED_OVER**2) * chances[:, day]
    return carried


def _as_written(measure: Measure, values: Floats, daily_spread: float) -> Floats:
    """Rounded, and never the 0 that a device writes for a day not worn."""
    signal, digits = SIGNAL_OF.get(measure.name), max(2 - math.floor(math.log10(daily_spread)), 0)
    if isinstance(signal, DailySignal):
        return np.maximum(np.round(values, 0 if signal.whole else 1), 1)
    return np.clip(np.round(values, digits), *measure.range)
