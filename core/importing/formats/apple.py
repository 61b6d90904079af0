"""Apple Health's export.xml, under whatever name.

Real exports run to gigabytes and are often not well-formed: a broken DTD, control characters, an attribute given
twice. An XML parser stops at the first of these, so the flat `Record` tags are scanned for instead.
"""

import re
from collections.abc import Iterator
from datetime import tzinfo

import numpy as np

from ..activity import by_minute
from ..files.source import Source, whole_pieces
from ..options import ReadOptions
from ..parsing.cells import texts
from ..parsing.time_cells import read_times
from ..parsing.times import LOCAL, UTC, Times
from ..parsing.xml_documents import root_name, skip_prolog
from ..parsing.zones import find_zone, offsets_in
from ..problems import OtherDataError
from ..reader import Entry, Part, Reader, Signal, part_from_entries

_TYPE, _STEPS = "HKQuantityTypeIdentifierHeartRate", "HKQuantityTypeIdentifierStepCount"
# The quote rules out ...HeartRateVariabilitySDNN and its like.
_MENTION = re.compile(r"""HKQuantityTypeIdentifier(?:(HeartRate)|StepCount)\s*["']""")
_VALUE = r"""\s*+=\s*+("[^"]*+"|'[^']*+')"""
_OTHER = r"""(?!(?:type|startDate|endDate|value)[\s=])[^\s=<>/]++\s*+=\s*+(?:"[^"]*+"|'[^']*+')"""
_RECORD = re.compile(
    rf"<Record(?:\s*+(?:type{_VALUE}|startDate{_VALUE}|endDate{_VALUE}|value{_VALUE}|{_OTHER}))+\s*+/?>"
)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_NAME = "Apple Health export"
_YEAR = 366 * 86_400
_LONGEST_TAG = 20_000


def _read(source: Source, options: ReadOptions) -> list[Part]:
    warnings: list[str] = []
    steps: list[tuple[str, str, str]] = []
    part = part_from_entries(_NAME, source, _entries(source, warnings, steps), options)
    if not len(part.rate) and not part.dropped:
        raise OtherDataError(" ".join(["The Apple Health export holds no heart-rate records.", *warnings]))
    part.warnings += warnings
    parts = [part, _minutes_with_steps(steps, source, options)] if steps and options.activity else [part]
    for each in parts:
        each.named_by_device = each.stamped_at_export = True
        if zone := find_zone(options.timezone or ""):
            _put_in_zone(each, zone)
    return parts


def _minutes_with_steps(steps: list[tuple[str, str, str]], source: Source, options: ReadOptions) -> Part:
    part = part_from_entries(_NAME, source, ((None, start, count) for start, _, count in steps), options)
    part.signal, part.only_movement = Signal.STEPS, True
    return by_minute(part, read_times(texts(end for _, end, _ in steps)).second - part.times.second, source)


def _put_in_zone(part: Part, zone: tzinfo) -> None:
    """The instants are right, but all are written with the offset of the export's day, the other season's too."""
    times = part.times
    stamped = times.usable & (times.offset < LOCAL)
    if not stamped.any():
        return
    seasons = np.arange(times.second[stamped].min() - _YEAR, times.second[stamped].max() + _YEAR, _YEAR // 12)
    local = stamped & np.isin(times.offset, offsets_in(zone, seasons))
    if (stamped & ~local).any():
        part.warnings.append(f"It has an offset from UTC that {zone} never has. Those times were left as written.")
    in_utc = Times(times.second - times.offset * local, np.where(local, UTC, times.offset))
    part.times, part.stamped_at_export = in_utc.in_zone(zone, local), bool(local.any())


def _entries(source: Source, warnings: list[str], steps: list[tuple[str, str, str]]) -> Iterator[Entry]:
    closed = False
    with source.text() as stream:
        skip_prolog(source, stream)
        for piece in whole_pieces(stream, _before_last_tag):
            text = _COMMENT.sub("", piece) if "<!--" in piece else piece
            closed = closed or "</HealthData" in text
            for mention in _MENTION.finditer(text):
                start = text.rfind("<Record", max(0, mention.start() - _LONGEST_TAG), mention.start())
                record = _RECORD.match(text, start, start + _LONGEST_TAG) if start >= 0 else None
                if record and record.end() > mention.start():
                    kind, time, end, value = (quoted[1:-1] for quoted in record.groups(""))
                    if kind.strip() == _TYPE:
                        yield None, time, value
                    elif kind.strip() == _STEPS:
                        steps.append((time, end, value))
                elif mention[1] and start >= 0 and not record:  # else it is in another tag, such as WorkoutStatistics
                    yield "in damaged records"
    if not closed:
        warnings.append("It is cut short, so later readings may be missing. Export it again to have them all.")


def _before_last_tag(text: str) -> int:
    """A place to cut that is inside no comment and no record."""
    comment, after_comments = text.rfind("<!--"), text.rfind("-->")
    if comment > after_comments:
        return comment
    start = max(after_comments, len(text) - _LONGEST_TAG, 0)
    places = (text.rfind("<Record", start), text.rfind("<", start), len(text))
    return next(place for place in places if place >= 0)


READER = Reader(lambda source: root_name(source) == "HealthData", _read)
