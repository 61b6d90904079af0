"""A table's columns of activity. The header alone decides which they are."""

import re

import pyarrow as pa

from ...arrays import Floats
from ..parsing.cells import numbers, rewritten
from ..reader import Signal
from . import column_names as named
from .header import Header

_NAMES = {
    Signal.STEPS: re.compile(
        r"(?:n|num|numberof)?(?:steps?|schritte)(?:count|value)?(?:count|steps|n)?(?:(?:per)?min(?:ute)?)?"
    ),
    Signal.METS: re.compile(r"mets?(?:x?10|level|value)?"),
    Signal.INTENSITY: re.compile(r"(?:activity)?intensity(?:level|03)?"),
}
_LEVELS = {"sedentary": "0", "false": "0"} | dict.fromkeys(
    ("light", "lightly", "moderate", "moderately", "fairly", "very", "vigorous", "true"), "1"
)
_OF_TOTALS = {"duration", "hour", "hourly", "daily", "activitylogs"}


def activity_columns(header: Header) -> dict[Signal, int]:
    """`Active` counts only in our own layout: elsewhere it may well say who is still enrolled."""
    names = [named.compact(name) for name in header.names]
    ours = {Signal.ACTIVE: re.compile("active")} if any(map(named.names_unix_minutes, header.names)) else {}
    places = {
        signal: [index for index, name in enumerate(names) if pattern.fullmatch(name)]
        for signal, pattern in (ours | _NAMES).items()
    }
    return {signal: found[0] for signal, found in places.items() if found}


def holds_totals(header: Header, file_name: str) -> bool:
    """A log of workouts, or steps by the hour or the day."""
    return any(_OF_TOTALS.intersection(named.words(name)) for name in (*header.names, file_name))


def activity_values(cells: pa.StringArray) -> Floats:
    return numbers(rewritten(cells, lambda cell: _LEVELS.get(next(iter(named.words(cell)), ""), cell)))
