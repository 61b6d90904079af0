"""GPX tracks, with the heart rate in any vendor's extension of a point."""

from ..files.source import Source
from ..options import ReadOptions
from ..parsing.xml_documents import points, root_name
from ..reader import Part, Reader, part_from_entries
from .workout import as_workout


def _rate(point: dict[str, str]) -> str | None:
    return next((text for path, text in point.items() if path.endswith(("/hr", "/heartrate", "/heart_rate"))), None)


def _read(source: Source, options: ReadOptions) -> list[Part]:
    entries = ((None, point.get("time"), _rate(point)) for point in points(source, {"trkpt", "wpt", "rtept"}))
    return [as_workout(part_from_entries("GPX track", source, entries, options))]


READER = Reader(lambda source: root_name(source) == "gpx", _read)
