"""An intraday response of Fitbit's Web API: the date once, then times of day on the wearer's clock."""

from typing import Any

from ...data.numbers import number
from ...errors import InputError
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.cells import as_text
from ..parsing.json_documents import at, is_json, items, records
from ..problems import OtherDataError
from ..reader import Part, Reader, part_from_entries

_INTRADAY = "activities-heart-intraday"


def _read(source: Source, options: ReadOptions) -> list[Part]:
    parts = [_part(response, source) for response in records(source) if at(response, _INTRADAY)]
    if not parts:
        raise OtherDataError("It holds Fitbit's daily summaries and no readings. Request the intraday series.")
    return parts


def _part(response: Any, source: Source) -> Part:
    days = [as_text(at(day, "dateTime")) for day in items(response, "activities-heart")]
    if not days:
        raise InputError("There is no usable time: the response has no date in activities-heart. Request it again.")
    entries, day, previous = [], 0, ""
    for sample in items(response, _INTRADAY, "dataset"):
        clock = as_text(at(sample, "time"))
        # A request may span midnight. The clock then falls back by far more than the autumn's hour.
        day += number(previous[:2]) - number(clock[:2]) > 1
        previous = clock or previous
        entries.append((None, f"{days[day]} {clock}" if day < len(days) else "", at(sample, "value")))
    part = part_from_entries("Fitbit Web API", source, entries, ReadOptions())
    minutes = number(as_text(at(response, _INTRADAY, "datasetInterval")))
    if at(response, _INTRADAY, "datasetType") == "minute" and minutes in (1, 5, 15):
        part.mean_over = int(minutes) * 60
    return part


READER = Reader(lambda source: is_json(source, "activities-heart") or is_json(source, _INTRADAY), _read)
