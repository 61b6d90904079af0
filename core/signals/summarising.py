"""From readings to the table of person-days. A row follows from that person's readings of that day alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..data.curves import TACHYCARDIA_BPM, Curve, day_curves
from ..data.daily import figure_names, has_any
from ..data.person_days import PersonDays
from ..data.readings import Readings
from ..privacy.domain import Domain
from .minutes import Minutes
from .registry import MINUTE_FIGURES

_DAYS_AT_ONCE = 256  # bounds the memory of the minute-by-minute tables
_DOMAIN = Domain()


def summarise(
    readings: Readings,
    figures: Iterable[str] = MINUTE_FIGURES,
    threshold: float = TACHYCARDIA_BPM,
    domain: Domain = _DOMAIN,
) -> PersonDays:
    """The days that have any of these figures, which are computed from heart rates or were loaded by the day.

    Minute means are cut to the domain's bounds. Only one person's curves are held at a time.
    """
    wanted = list(figures) or ["wear_minutes", *figure_names(readings.daily)]  # facts alone: any day will do
    names = [name for name in wanted if name in MINUTE_FIGURES]
    edges = np.searchsorted(readings.person, np.arange(len(readings.ids) + 1)).tolist()

    wearers = np.flatnonzero(np.diff(edges)).tolist() if names else []
    spans = [edges[place : place + 2] for place in wearers]

    def own_days(start: int, end: int) -> PersonDays:
        own = Readings(("",), np.zeros(end - start, np.int32), readings.second[start:end], readings.rate[start:end])
        curves = day_curves(replace(own, activity=readings.where(slice(start, end)).activity))[""]
        # A NaN would pass through clipping and void every bound.
        cut = {day: replace(curve, rate=domain.clip(np.nan_to_num(curve.rate))) for day, curve in curves.items()}
        return summarise_curves([cut], names, threshold)

    table = PersonDays.concat([summarise_curves([], names, threshold), *(own_days(*span) for span in spans)])
    table = replace(table, ids=tuple(readings.ids[place] for place in wearers))
    parts = [table]
    if (daily := readings.daily) and (loaded := [name for name in wanted if name in daily.figures]):
        parts.append(replace(daily, figures={name: daily[name] for name in loaded}).where(has_any(daily, loaded)))
    table = PersonDays.joined(readings.ids, parts)
    table = replace(table, figures={name: table.column(name) for name in wanted})
    return replace(table, about=[readings.about.get(name, {}) for name in readings.ids])


def summarise_curves(people: Sequence[Mapping[int, Curve]], figures: Iterable[str], threshold: float) -> PersonDays:
    """The table of person-days for these people, each given as their curves by day."""
    curves = [curve for own in people for curve in own.values()]
    columns: dict[str, Floats] = {name: np.empty(len(curves)) for name in figures}
    for first in range(0, len(curves), _DAYS_AT_ONCE):
        some = slice(first, first + _DAYS_AT_ONCE)
        for name, values in figures_of(Minutes.of(curves[some], threshold), columns).items():
            columns[name][some] = values
    person = np.repeat(np.arange(len(people), dtype=np.int32), list(map(len, people)))
    return PersonDays.unnamed(len(people), person, np.array([day for own in people for day in own], np.int64), columns)


def figures_of(minutes: Minutes, figures: Iterable[str]) -> dict[str, Floats]:
    return {name: np.asarray(MINUTE_FIGURES[name](minutes), float) for name in figures}
