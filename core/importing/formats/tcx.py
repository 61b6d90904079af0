"""Garmin's Training Center XML. A lap's average and maximum are not readings."""

from ..files.source import Source
from ..options import ReadOptions
from ..parsing.xml_documents import points, root_name
from ..reader import Part, Reader, part_from_entries
from .workout import as_workout


def _read(source: Source, options: ReadOptions) -> list[Part]:
    entries = (
        (None, point.get("time"), point.get("heartratebpm/value", point.get("heartratebpm")))
        for point in points(source, {"trackpoint"})
    )
    return [as_workout(part_from_entries("TCX workout", source, entries, options))]


READER = Reader(lambda source: root_name(source) == "TrainingCenterDatabase", _read)
