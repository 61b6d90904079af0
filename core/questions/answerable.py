"""Telling the steward, before anything is spent, that the data lacks what a question needs. No mechanism calls this."""

from typing import Protocol

from ..data.daily import figure_names
from ..data.person_days import PersonDays
from ..data.readings import About
from ..errors import InputError
from ..signals.measure import Measure
from ..signals.own import own_measure
from ..signals.registry import MINUTE_FIGURES
from ..text import remedy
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


def checked_without_noise(request: Request) -> list[str]:
    """What recipients learn from the fact that `check_answerable` let something out."""
    facts = []
    if request.daily_measures:
        facts.append("each measure has a value for at least one person")
    if request.needs_activity:
        facts.append("at least one person has activity data")
    if request.facts:
        facts.append("at least one person has a value in each declared column")
    if any(measure.needs_clock for measure in request.measures):
        facts.append("everyone's time zone is known")
    return [f"That {', and that '.join(facts)}: this is checked without noise."] if facts else []
