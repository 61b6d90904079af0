"""Open mHealth heart-rate data points, with or without their header."""

from collections.abc import Iterator

from ..files.source import Source
from ..options import ReadOptions
from ..parsing.json_documents import at, is_json, items, records
from ..problems import OtherDataError
from ..reader import OTHER_MEASUREMENT, Entry, Part, Reader, part_from_entries


def _read(source: Source, options: ReadOptions) -> list[Part]:
    part = part_from_entries("Open mHealth", source, _entries(source), options)
    if not len(part.rate):
        raise OtherDataError("It holds no Open mHealth data point with a heart_rate reading.")
    part.times = part.times.zero_offset_as_utc(part.person)
    return [part]


def _entries(source: Source) -> Iterator[Entry]:
    for record in records(source):
        for point in items(record, "body") or items(record, "data") or [record]:
            body = at(point, "body") or point
            if at(body, "heart_rate") is None or at(body, "descriptive_statistic") not in (None, "average"):
                yield OTHER_MEASUREMENT
                continue
            frame = at(body, "effective_time_frame")
            interval = at(frame, "time_interval")
            times = (at(interval, key) for key in ("start_date_time", "end_date_time", "date"))
            time = at(frame, "date_time") or next(filter(None, times), None)
            yield at(point, "header", "user_id"), time, at(body, "heart_rate", "value")


READER = Reader(lambda source: is_json(source, "effective_time_frame") or is_json(source, "schema_id"), _read)
