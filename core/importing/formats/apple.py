"""Apple Health's export.xml, under whatever name.

Real exports run to gigabytes and are often not well-formed: a broken DTD, control characters, an attribute given
twice. An XML parser stops at the first of these, so the flat `Record` tags are scanned for instead.
"""

import re
from collections.abc import Iterator
from datetime import tzinfo

import numpy as np

from ..files.source import Source, whole_pieces
from ..options import ReadOptions
from ..parsing.times import LOCAL, UTC, Times
from ..parsing.xml_documents import root_name, skip_prolog
from ..parsing.zones import find_zone, offsets_in
from ..problems import OtherDataError
from ..reader import Entry, Part, Reader, part_from_entries

_TYPE = "HKQuantityTypeIdentifierHeartRate"
_MENTION = re.compile(rf"""{_TYPE}\s*["']""")  # the quote rules out ...HeartRateVariabilitySDNN and its like
_VALUE = r"""\s*+=\s*+("[^"]*+"|'[^']*+')"""
_OTHER = r"""(?!(?:type|startDate|value)[\s=])[^\s=<>/]++\s*+=\s*+(?:"[^"]*+"|'[^']*+')"""
_RECORD = re.compile(rf"<Record(?:\s*+(?:type{_VALUE}|startDate{_VALUE}|value{_VALUE}|{_OTHER}))+\s*+/?>")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_YEAR = 366 * 86_400
_LONGEST_TAG = 20_000


def _read(source: Source, options: ReadOptions) -> list[Part]:
    warnings: list[str] = []
    part = part_from_entries("Apple Health export", source, _entries(source, warnings), options)
    if not len(part.rate) and not part.dropped:
        raise OtherDataError(" ".join(["The Apple Health export holds no heart-rate records.", *warnings]))
    part.named_by_device = part.stamped_at_export = True
    part.warnings += warnings
    if zone := find_zone(options.timezone or ""):
        _put_in_zone(part, zone)
    return [part]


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


def _entries(source: Source, warnings: list[str]) -> Iterator[Entry]:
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
                    kind, time, value = record.groups("")
                    if kind[1:-1].strip() == _TYPE:
                        yield None, time[1:-1], value[1:-1]
                elif start >= 0 and not record:  # otherwise the mention is in another tag, such as WorkoutStatistics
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
