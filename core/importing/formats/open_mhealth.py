"""Open mHealth heart-rate data points, with or without their header."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..files.source import Source
from ..options import ReadOptions
from ..parsing.json_documents import at, is_json, items, records
from ..problems import OtherDataError
from ..reader import Part, Reader, part_from_entries


def _read(source: Source, options: ReadOptions) -> list[Part]:
    dropped: Counter[str] = Counter()
    part = part_from_entries("Open mHealth", source, _entries(source, dropped), options)
    if not len(part.rate):
        raise OtherDataError("It holds no Open mHealth data point with a heart_rate reading.")
    part.times = part.times.zero_offset_as_utc(part.person)
    part.dropped = dropped
    return [part]


def _entries(source: Source, dropped: Counter[str]) -> Iterator[tuple[Any, Any, Any]]:
    for record in records(source):
        for point in items(record, "body") or items(record, "data") or [record]:
            body = at(point, "body") or point
            if at(body, "heart_rate") is None or at(body, "descriptive_statistic") not in (None, "average"):
                dropped["of other measurements"] += 1
                continue
            frame = at(body, "effective_time_frame")
            interval = at(frame, "time_interval")
            times = (
                at(frame, "date_time"),
                *(at(interval, key) for key in ("start_date_time", "end_date_time", "date")),
            )
            yield at(point, "header", "user_id"), next(filter(None, times), None), at(body, "heart_rate", "value")


READER = Reader(lambda source: is_json(source, "effective_time_frame") or is_json(source, "schema_id"), _read)
