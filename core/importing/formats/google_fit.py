"""Google Fit's data points from Takeout: nanoseconds in UTC."""

from ..files.source import Source
from ..options import ReadOptions
from ..parsing.json_documents import at, is_json, items, records
from ..problems import OtherDataError
from ..reader import Part, Reader, part_from_entries

_TYPE = "com.google.heart_rate.bpm"
_OTHER = "It holds another Google Fit measurement. Load the files with heart_rate.bpm in their names."


def _read(source: Source, options: ReadOptions) -> list[Part]:
    if _TYPE not in source.head_text:
        raise OtherDataError(_OTHER)
    entries = (
        (None, at(point, "startTimeNanos"), at(value, "value", "fpVal"))
        for record in records(source)
        for point in items(record, "Data Points")
        if at(point, "dataTypeName") == _TYPE
        for value in items(point, "fitValue")[:1]
    )
    part = part_from_entries("Google Fit", source, entries, options)
    if not len(part.rate):
        raise OtherDataError(_OTHER)
    return [part]


READER = Reader(lambda source: is_json(source, "Data Points"), _read)
