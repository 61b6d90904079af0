"""Google Fit's data points from Takeout: nanoseconds in UTC."""

from collections.abc import Iterator
from typing import Any

from ..activity import by_minute
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.cells import as_text, texts
from ..parsing.json_documents import at, is_json, items, records
from ..parsing.time_cells import read_times
from ..problems import OtherDataError
from ..reader import Part, Reader, Signal, part_from_entries

_RATE, _STEPS = "com.google.heart_rate.bpm", "com.google.step_count.delta"
_OTHER = "It holds another Google Fit measurement. Load the files with heart_rate.bpm in their names."


def _points(source: Source, kind: str) -> Iterator[tuple[Any, Any]]:
    """Each point and its value. Daily resting rates have the readings' type, and differ in their source alone."""
    for record in records(source):
        for point in items(record, "Data Points"):
            origin = as_text(at(record, "Data Source")) + as_text(at(point, "originDataSourceId"))
            if at(point, "dataTypeName") == kind and "resting" not in origin.lower():
                for value in items(point, "fitValue")[:1]:
                    yield point, at(value, "value", "fpVal" if kind == _RATE else "intVal")


def _read(source: Source, options: ReadOptions) -> list[Part]:
    kind = _RATE if _RATE in source.head_text else _STEPS
    wanted = kind == _RATE or (options.activity and _STEPS in source.head_text)
    points = list(_points(source, kind)) if wanted else []
    if not points:
        raise OtherDataError(_OTHER)
    entries = ((None, at(point, "startTimeNanos"), value) for point, value in points)
    part = part_from_entries("Google Fit", source, entries, options)
    if kind == _STEPS:
        part.signal, part.only_movement, part.lacks_rates = Signal.STEPS, True, OtherDataError(_OTHER)
        ends = read_times(texts(as_text(at(point, "endTimeNanos")) for point, _ in points))
        part = by_minute(part, ends.second - part.times.second, source)
    return [part]


READER = Reader(lambda source: is_json(source, "Data Points"), _read)
