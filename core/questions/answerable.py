"""Telling the steward, before anything is spent, that the data lacks what a question needs. No mechanism calls this."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from ..data.daily import figure_names, has_any
from ..data.person_days import PersonDays
from ..data.readings import About
from ..errors import InputError
from ..signals.measure import Measure
from ..signals.own import own_measure
from ..signals.registry import MINUTE_FIGURES
from ..text import remedy
from .changes import Change
from .request import Request


class Data(Protocol):
    @property
    def about(self) -> About: ...

    @property
    def daily(self) -> PersonDays | None: ...

    @property
    def has_readings(self) -> bool: ...

    @property
    def has_activity(self) -> bool: ...

    @property
    def days_with_readings(self) -> Sequence[tuple[str, int]]: ...


def lack(measure: Measure, data: Data, *, clock_unknown: bool) -> str | None:
    """Why this data cannot give a measure, and the remedy."""
    loaded = figure_names(data.daily)
    holds = f" Its daily measures are: {', '.join(loaded)}." if loaded else ""
    if not data.has_readings and loaded and any(name in MINUTE_FIGURES for name in measure.figures):
        return f"This needs heart-rate readings, and the data has none.{holds}"
    if lacking := [name for name in measure.figures if name not in MINUTE_FIGURES and name not in loaded]:
        how = remedy(command=f"and name its column with --daily {lacking[0]}=COLUMN", page="on the Data page")
        return f"This needs daily figures of {lacking[0]}, and the data has none. Load a table with them {how}.{holds}"
    if measure.needs_activity and not data.has_activity:
        where = remedy(command="among the files", page="on the Data page")
        return f"This needs activity, and the data has none. Add steps, METs or intensity {where}."
    if measure.needs_clock and clock_unknown:
        how = remedy(command="with --timezone", page="when you load the files again")
        return f"This needs the wearers' time of day, and the files are in UTC. State the wearers' zone {how}."
    return None


def check_answerable(request: Request, data: Data, *, clock_unknown: bool) -> None:
    for measure in request.measures:
        if reason := lack(measure, data, clock_unknown=clock_unknown):
            raise InputError(f"{measure.label}: {reason[0].lower()}{reason[1:]}")
    for measure in request.daily_measures:
        if data.daily and (text := data.daily.declared.get(measure.name)) and own_measure(text).range != measure.range:
            low, high = own_measure(text).range
            raise InputError(f"{measure.name} was loaded with the range {low:g} to {high:g}. Ask with the same one.")
    held = {column for own in data.about.values() for column in own}
    for column in request.facts:
        if not any(map(column.is_named, held)):
            how = remedy(command="with --about", page="on the Data page")
            raise InputError(f"Nobody has a value for '{column.name}'. Add a table of people with that column {how}.")
    for change in request.variables.changes:
        if not change.fits_anyone(_days_of(change, data)):
            said = f"{change.measure.label}: nobody has a day in both windows. Check them, and the days chosen."
            if change.event:
                said += f" {change.event.name} must hold dates where the days have dates, and else study days."
            raise InputError(said)


def _days_of(change: Change, data: Data) -> PersonDays:
    """The days on which the change could be measured, with their people's facts. No reading is read."""
    figure = change.base.figures[0]
    if data.daily and figure not in MINUTE_FIGURES:
        days = data.daily.where(has_any(data.daily, [figure]))
    else:
        pairs = data.days_with_readings
        ids, person = np.unique([name for name, _ in pairs], return_inverse=True)
        day = np.array([day for _, day in pairs], np.int64)
        days = PersonDays(tuple(ids.tolist()), person, day, {figure: np.ones(len(day))}, [])
    about = data.about
    return replace(days, about=[about.get(name, {}) for name in days.ids])


def checked_without_noise(request: Request) -> list[str]:
    """Sentences for recipients on what `check_answerable` looked at without noise, and so gives away."""
    facts = []
    if request.daily_measures:
        facts.append("each measure has a value for at least one person")
    if request.needs_activity:
        facts.append("at least one person has activity data")
    if request.facts:
        facts.append("at least one person has a value in each declared column")
    if request.changes:
        facts.append("at least one person has a day in both windows of a change")
    if any(measure.needs_clock for measure in request.measures):
        facts.append("everyone's time zone is known")
    return [f"That {', and that '.join(facts)}: this is checked without noise."] if facts else []
