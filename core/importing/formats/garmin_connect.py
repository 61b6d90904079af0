"""Garmin Connect's heart rate of a day: pairs of milliseconds in UTC and a rate."""

from typing import Any

import numpy as np

from ..files.source import Source
from ..options import ReadOptions
from ..parsing.cells import as_text, texts
from ..parsing.json_documents import at, is_json, items, one_account, records
from ..parsing.time_text import parse_times
from ..parsing.zones import MAX_OFFSET
from ..reader import Part, Reader, part_from_entries


def _read(source: Source, options: ReadOptions) -> list[Part]:
    return [_day(day, source, options) for day in one_account(records(source), "userProfilePK")]


def _day(day: Any, source: Source, options: ReadOptions) -> Part:
    pairs = (pair for pair in items(day, "heartRateValues") if isinstance(pair, list) and len(pair) >= 2)
    part = part_from_entries("Garmin Connect", source, ((None, pair[0], pair[1]) for pair in pairs), options)
    local, utc = (
        parse_times(texts(as_text(at(day, f"{edge}Timestamp{clock}")) for edge in ("start", "end")))
        for clock in ("Local", "GMT")
    )
    ahead = np.unique((local.second - utc.second)[local.usable & utc.usable])
    if len(ahead) == 1 and abs(ahead[0]) <= MAX_OFFSET:  # on a day when the clocks change, only a zone can tell
        part.times = part.times.ahead_of_utc(np.full(len(part.rate), ahead[0]))
    return part


READER = Reader(lambda source: is_json(source, "heartRateValues"), _read)
