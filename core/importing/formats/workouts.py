"""Recorded workouts as XML, and what they share with FIT. A lap's average and maximum are not readings."""

import numpy as np

from ..files.source import Source
from ..options import ReadOptions
from ..parsing.xml_documents import points, root_name
from ..problems import OtherDataError
from ..reader import Part, Reader, part_from_entries

_NO_READING = 255
# By root element: the format, its points, and how the path of a point's rate ends (GPX: any vendor's).
_FORMATS = {
    "TrainingCenterDatabase": ("TCX workout", {"trackpoint"}, ("heartratebpm/value", "heartratebpm")),
    "gpx": ("GPX track", {"trkpt", "wpt", "rtept"}, ("/hr", "/heartrate", "/heart_rate")),
}


def _read(source: Source, options: ReadOptions) -> list[Part]:
    name, tags, endings = _FORMATS[root_name(source)]
    entries = (
        (None, point.get("time"), next((text for path, text in point.items() if path.endswith(endings)), None))
        for point in points(source, tags)
    )
    return [as_workout(part_from_entries(name, source, entries, options))]


def as_workout(part: Part) -> Part:
    """Apply the rules of workout files: times are UTC unless they say otherwise, and a rate of 255 is no reading."""
    if np.isnan(part.rate).all():
        raise OtherDataError(f"The {part.format} was recorded without heart rate.")
    part.rate = np.where(part.rate == _NO_READING, np.nan, part.rate)
    part.times = part.times.known_as_utc().zero_offset_as_utc()
    part.named_by_device = True
    return part


READER = Reader(lambda source: root_name(source) in _FORMATS, _read)
