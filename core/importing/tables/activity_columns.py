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
        r"(?:n|num|numberof)?(?:steps?|schritte)(?:count|value|taken|delta)?(?:count|steps|n)?(?:(?:per)?min(?:ute)?)?"
    ),
    Signal.METS: re.compile(r"mets?(?:x?10|level|value)?"),
    Signal.INTENSITY: re.compile(r"(?:activity)?intensity(?:level|03)?"),
}
_LEVELS = {"sedentary": "0", "false": "0"} | dict.fromkeys(
    ("light", "lightly", "moderate", "moderately", "fairly", "very", "vigorous", "true"), "1"
)
_OF_TOTALS = {"duration", "hour", "hourly", "daily", "activitylogs"}


def activity_named(name: str) -> Signal | None:
    """The kind of activity that a column's name says, also behind a prefix as in RADAR-base's `value.steps`."""
    names = (named.compact(name), named.compact(name.rpartition(".")[2]))
    return next((signal for signal, pattern in _NAMES.items() if any(map(pattern.fullmatch, names))), None)


def activity_columns(header: Header) -> dict[Signal, int]:
    """The first column of each kind. `Active` counts only in our own layout: elsewhere it may mean enrolled."""
    ours = any(map(named.names_unix_minutes, header.names))
    signals = [
        Signal.ACTIVE if ours and named.compact(name) == "active" else activity_named(name) for name in header.names
    ]
    return {signal: signals.index(signal) for signal in Signal if signal in signals}


def holds_totals(header: Header, file_name: str) -> bool:
    """Whether the table is a log of workouts, or has steps by the hour or the day."""
    return any(_OF_TOTALS.intersection(named.words(name)) for name in (*header.names, file_name))


def activity_values(cells: pa.StringArray) -> Floats:
    return numbers(rewritten(cells, lambda cell: _LEVELS.get(next(iter(named.words(cell)), ""), cell)))
