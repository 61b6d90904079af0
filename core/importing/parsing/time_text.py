"""Dates and times from text, millions at a time.

A column has few *shapes* once each digit is replaced by 0, such as '0/00/0000 0:00:00 PM'. A regular expression reads
each shape once, and NumPy then picks the digits out of all the cells of that shape.
"""

import calendar
import re
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...data.clock import SECONDS_A_DAY
from .times import BARE_DATE, DATE_ONLY, LOCAL, NO_TIME, UTC, Times
from .zones import MAX_OFFSET

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_NAMES.split(), 1) for size in (3, 4, len(name))}
_DAYS_BEFORE = np.array(
    [
        calendar.timegm((year, month, 1, 0, 0, 0)) // SECONDS_A_DAY
        for year in range(1900, 2201)
        for month in range(1, 13)
    ]
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?"
_DATES = (
    r"(?P<year>0000)[-/.](?P<month>00?)[-/.](?P<day>00?)",
    r"(?P<day>00?)\. ?(?P<month>00?)\. ?(?P<year>0000|00)",  # no country writes dots with the month first
    r"(?P<first>00?)/(?P<next>00?)/(?P<year>0000|00)",
    r"(?P<first>00?)-(?P<next>00?)-(?P<year>0000)",  # not 24-01-31, whose year could be at either end
    r"(?P<day>00?)(?:st|nd|rd|th)?[-./ ]*(?P<name>[a-z]{3,9})[-.,/ ]*(?P<year>0000|00)",
    r"(?P<name>[a-z]{3,9})[-./ ]*(?P<day>00?)(?:st|nd|rd|th)?[-,/ ]+(?P<year>0000|00)",
)
_CLOCK = (
    r"(?P<hour>00?)(?:(?P<mark>[:.])(?P<minute>00)(?:(?P=mark)(?P<second>00)(?:[.,:]0+)?)?|(?= ?[ap]\.? ?m))"
    r"(?: ?(?P<half>[ap])\.? ?m\.?)?"
)
_ZONE = (
    r" ?(?:(?:utc|gmt)?(?P<sign>[+-])(?P<zone_hour>00?):?(?P<zone_minute>00)?(?: ?[\[(].*[\])]| [a-z]{3,5})?"
    r"|(?P<utc>z|utc|gmt)|[a-z]{2,3}t|uhr)?"
)
_COMPACT = r"(?P<year>0000)(?P<month>00)(?P<day>00)(?:[t _]?(?P<hour>00):?(?P<minute>00):?(?P<second>00)?(?:\.0+)?"
_PATTERNS = [
    *(re.compile(rf" *{_WEEKDAY}{date}(?:(?:t|_|:|,? +(?:at )?|,){_CLOCK}{_ZONE})? *", re.I) for date in _DATES),
    re.compile(rf" *{_COMPACT}{_ZONE})? *", re.I),
]
_CLOCK_ALONE = re.compile(rf"(?=00?(?::| ?[ap]|\.00\.)){_CLOCK}{_ZONE}", re.I)
_ZEROS = str.maketrans("123456789", "0" * 9)
_LONGEST = 80


def shape_of(cell: str) -> str:
    return " ".join(cell.split()).translate(_ZEROS)


@lru_cache(maxsize=4096)
def match_shape(shape: str) -> re.Match[str] | None:
    if len(shape) > _LONGEST:
        return None
    matches = (match for pattern in _PATTERNS if (match := pattern.fullmatch(shape)))
    return next((match for match in matches if match.groupdict().get("name", "may").lower() in _MONTHS), None)


def is_clock(cell: str) -> bool:
    return bool(_CLOCK_ALONE.fullmatch(shape_of(cell)[:_LONGEST]))


def parse_times(cells: pa.StringArray, *, bare_dates: bool = False) -> Times:
    """A cell that is no date and time gives NO_TIME, and a date alone gives DATE_ONLY, or BARE_DATE if asked."""
    if not pc.all(pc.ascii_is_printable(cells), min_count=0).as_py():
        cells = pc.replace_substring_regex(pc.utf8_normalize(cells, "NFKC"), r"[\s\x00]+", " ")
    month_first, offset = np.full(len(cells), NO_TIME), np.full(len(cells), LOCAL, np.int32)
    _, bounds, data = cells.buffers()
    if not len(cells) or not data:
        return Times(month_first, offset)
    day_first, open_orders, am_pm = month_first.copy(), set(), False
    text = np.frombuffer(data, np.uint8)
    starts = np.frombuffer(bounds, np.int32)[cells.offset : cells.offset + len(cells)].astype(np.intp)
    digits = text - np.uint8(ord("0"))
    zeroed = pa.py_buffer(text - digits * (digits < 10))
    shapes = pa.Array.from_buffers(pa.binary(), len(cells), [None, bounds, zeroed], offset=cells.offset)
    shapes = shapes.dictionary_encode()
    index = shapes.indices.to_numpy()
    groups = np.split(np.argsort(index, kind="stable"), np.cumsum(np.bincount(index))[:-1])
    for shape, rows in zip(shapes.dictionary.to_pylist(), groups, strict=True):
        if match := match_shape(shape.decode("latin-1")):  # one character a byte, so positions carry over
            fields = _Fields(match, digits, starts[rows])
            month_first[rows], day_first[rows] = fields.seconds(bare_dates)
            offset[rows] = BARE_DATE if bare_dates and "hour" not in fields.found else fields.offset()
            am_pm |= {"first", "half"} <= fields.found.keys()
            open_orders.add("first" in fields.found)
    impossible = (np.abs(offset) > MAX_OFFSET) & (offset < LOCAL)
    month_first[impossible] = day_first[impossible] = NO_TIME
    return Times(month_first, offset, day_first if True in open_orders else None, False in open_orders, am_pm)


class _Fields:
    """The numbers in all the cells of one shape."""

    def __init__(self, match: re.Match[str], digits: Ints, starts: Ints) -> None:
        self.found = {name: text.lower() for name, text in match.groupdict().items() if text}
        self._match, self._digits, self._starts = match, digits, starts

    def __getitem__(self, name: str) -> Ints:
        value: Ints = np.zeros(len(self._starts), np.int32)
        for position in range(*self._match.span(name)) if name in self.found else ():
            value = value * 10 + self._digits[position:].take(self._starts)
        return value

    def seconds(self, bare_dates: bool) -> tuple[Ints, Ints]:
        """With the month first, and with the day first."""
        year, clock = self["year"], self._clock()
        if clock is None and bare_dates:
            clock = np.zeros_like(year)
        if len(self.found["year"]) == 2:
            year = year + np.where(year < 70, 2000, 1900)
        if "first" in self.found:
            first, following = self["first"], self["next"]
            return _seconds(year, first, following, clock), _seconds(year, following, first, clock)
        month = np.full_like(year, _MONTHS[self.found["name"]]) if "name" in self.found else self["month"]
        seconds = _seconds(year, month, self["day"], clock)
        return seconds, seconds

    def _clock(self) -> Ints | None:
        """The second of the day, or -1 where there is no such time."""
        if "hour" not in self.found:
            return None
        hour, minute, second = self["hour"], self["minute"], self["second"]
        if half := self.found.get("half"):
            hour = np.where(hour <= 12, hour % 12 + 12 * (half == "p"), hour if half == "p" else 99)
        clock = hour * 3600 + minute * 60 + np.minimum(second, 59)  # a leap second stays in its minute
        return np.where((minute < 60) & (second <= 60) & (clock <= SECONDS_A_DAY), clock, -1)

    def offset(self) -> Ints | int:
        if "sign" in self.found:
            return (self["zone_hour"] * 3600 + self["zone_minute"] * 60) * (-1 if self.found["sign"] == "-" else 1)
        return UTC if "utc" in self.found else LOCAL


def _seconds(year: Ints, month: Ints, day: Ints, clock: Ints | None) -> Ints:
    real = (year >= 1900) & (year < 2200) & (month >= 1) & (month <= 12) & (day >= 1)
    index = np.where(real, (year - 1900) * 12 + month - 1, 0)
    days = _DAYS_BEFORE[index] + day - 1
    real &= days < _DAYS_BEFORE[index + 1]
    if clock is None:
        return np.where(real, DATE_ONLY, NO_TIME)
    return np.where(real & (clock >= 0), days * SECONDS_A_DAY + clock, NO_TIME)
