"""Fitbit's account export, `heart_rate-DATE.json`. Its times are MM/DD/YY and in UTC, though it says neither."""

from ..files.source import Source
from ..options import MONTH_FIRST, ReadOptions
from ..parsing.json_documents import at, is_json, records
from ..reader import Part, Reader, part_from_entries


def _read(source: Source, options: ReadOptions) -> list[Part]:
    entries = ((None, at(entry, "dateTime"), at(entry, "value", "bpm")) for entry in records(source))
    part = part_from_entries("Fitbit account export", source, entries, ReadOptions(), usual_order=MONTH_FIRST)
    part.times = part.times.known_as_utc()
    return [part]


# The export's resting_heart_rate files have `dateTime` and `value` too, but no `bpm`.
READER = Reader(lambda source: is_json(source, "dateTime", "value", "bpm"), _read)
