"""Telling the steward, before anything is spent, that the data lacks what a question needs. No mechanism calls this."""

from typing import Protocol

from ..data.readings import About
from ..errors import InputError
from ..signals.measure import Measure
from ..text import remedy
from .request import Request


class Data(Protocol):
    @property
    def about(self) -> About: ...

    @property
    def has_activity(self) -> bool: ...


def lack(measure: Measure, data: Data, *, clock_unknown: bool) -> str | None:
    """Why this data cannot give a measure, and the remedy."""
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
    held = {column for own in data.about.values() for column in own}
    for column in request.grouping.columns:
        if not any(map(column.is_named, held)):
            how = remedy(command="with --about", page="on the Data page")
            raise InputError(f"Nobody has a value for '{column.name}'. Add a table of people with that column {how}.")


def checked_without_noise(request: Request) -> list[str]:
    """What recipients learn from the fact that `check_answerable` let something out."""
    facts = []
    if request.needs_activity:
        facts.append("at least one person has activity data")
    if request.grouping.columns:
        facts.append("at least one person has a value in each declared column")
    if any(measure.needs_clock for measure in request.measures):
        facts.append("everyone's time zone is known")
    return [f"That {', and that '.join(facts)}: this is checked without noise."] if facts else []
