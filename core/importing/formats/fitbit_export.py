"""Fitbit's account export, `heart_rate-DATE.json` and `steps-DATE.json`. Times are MM/DD/YY in UTC, unsaid."""

from ..files.source import Source
from ..options import MONTH_FIRST, ReadOptions
from ..parsing.json_documents import at, is_json, records
from ..problems import OtherDataError
from ..reader import Part, Reader, Signal, part_from_entries
from ..tables.column_names import words


def _has_rates(source: Source) -> bool:
    """Whether it holds readings. The resting_heart_rate files have `dateTime` and `value` too, but no `bpm`."""
    return is_json(source, "dateTime", "value", "bpm")


def _has_steps(source: Source) -> bool:
    """Calories, distance and altitude have the same layout, so only the name tells."""
    return "steps" in words(source.name) and is_json(source, "dateTime", "value")


def _read(source: Source, options: ReadOptions) -> list[Part]:
    no_rates = None if _has_rates(source) else OtherDataError("It holds steps. Load the heart_rate files with it.")
    if no_rates and not options.activity:
        raise no_rates
    keys = ("value",) if no_rates else ("value", "bpm")
    entries = ((None, at(entry, "dateTime"), at(entry, *keys)) for entry in records(source))
    part = part_from_entries("Fitbit account export", source, entries, ReadOptions(), usual_order=MONTH_FIRST)
    part.times = part.times.known_as_utc()
    if no_rates:
        part.signal, part.mean_over, part.lacks_rates, part.only_movement = Signal.STEPS, 60, no_rates, True
    return [part]


READER = Reader(lambda source: _has_rates(source) or _has_steps(source), _read)
