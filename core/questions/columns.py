"""A column of the table of people, as the steward declares it. Nothing here is ever read off the data."""

import math
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from .. import limits
from ..data.clock import ALIGNED_DAY, parse_day
from ..data.numbers import has_ambiguous_comma, number
from ..errors import InputError

OTHER = "other"  # for whoever fits no category, or has no row
DATES = "date:"
_CUTS = re.compile(r"(?:(?P<range>[^:]*:[^:]*?)[, ]+)?cut:(?P<cuts>.*)", re.I)


@dataclass(frozen=True)
class Range:
    """The values that are possible, both ends included. One outside is missing, not clipped: 999 is no age."""

    low: float
    high: float

    @classmethod
    def parse(cls, name: str, text: str) -> "Range":
        """`18:90`"""
        ends = text.split(":")
        low, high = map(number, ends) if len(ends) == 2 and "," not in text else (math.nan, math.nan)
        if not -math.inf < low < high < math.inf:
            raise InputError(f"Write the range of {name} as its lowest and highest value, like 18:90, without commas.")
        return cls(low, high)

    @property
    def text(self) -> str:
        return f"{_figure(self.low)}:{_figure(self.high)}"

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True)
class Column:
    """It has categories, or cut points and perhaps a range, or a range alone, or it holds dates."""

    name: str
    values: tuple[str, ...] = ()
    cuts: tuple[float, ...] = ()
    range: Range | None = None
    is_date: bool = False

    @classmethod
    def parse(cls, text: str) -> "Column":
        """`Gender=F,M`, `Age=cut:40,60` or `Age=18:90,cut:40,60`. An equals sign in the name follows a backslash."""
        name, *listed = re.split(r"(?<!\\)=", text, maxsplit=1)
        return cls.of(name.replace("\\=", "="), "".join(listed))

    @classmethod
    def covariate(cls, text: str) -> "Column":
        """`Age=18:90` or `Sex=F,M`."""
        column = cls.parse(text) if re.search(r"(?<!\\)=\s*\S", text) else None
        if not column or column.cuts or column.is_date:
            raise InputError(f"'{text[:80]}' declares no covariate. Write it like Age=18:90 or like Sex=F,M.")
        return column

    @classmethod
    def of(cls, name: str, listed: str) -> "Column":
        text = f"{name}={listed}" if listed else name
        name, listed = (" ".join(part.split()) for part in (name, listed))
        if name and name.isprintable() and len(text) <= limits.GROUP_TEXT_LENGTH:
            if listed == DATES:
                return cls(name, is_date=True)
            if re.fullmatch(r"[-+\d. ]+:[-+\d. ]+", listed):
                return cls(name, range=Range.parse(name, listed))
        cut = _CUTS.fullmatch(listed[: limits.GROUP_TEXT_LENGTH])
        entries = [entry.strip() for entry in (cut["cuts"] if cut else listed).split(",") if entry.strip()]
        if not name or not entries or len(text) > limits.GROUP_TEXT_LENGTH or not (name + listed).isprintable():
            raise InputError(f"'{text[:80]}' declares no groups. Write it like Gender=F,M or like Age=cut:40,60.")
        if cut:
            return cls._cut(name, entries, Range.parse(name, cut["range"]) if cut["range"] else None)
        values = [entry for entry in entries if folded(entry) != OTHER]
        if not values or len(set(map(folded, values))) < len(values):
            raise InputError(f"Name each category of {name} once. The category '{OTHER}' is always added.")
        return cls(name, values=tuple(values))

    @classmethod
    def _cut(cls, name: str, entries: list[str], possible: Range | None) -> "Column":
        cuts = sorted(map(number, entries))
        split_thousands = any(re.fullmatch("0[0-9]{2}", entry) for entry in entries)
        if split_thousands or not all(map(math.isfinite, cuts)) or len(set(cuts)) < len(cuts):
            raise InputError(
                f"The cut points of {name} must be different numbers, such as 5.7, 6.5 or 5000, 10000. "
                "A comma only separates them."
            )
        if possible and not (possible.low < cuts[0] and cuts[-1] <= possible.high):
            raise InputError(f"The cut points of {name} must lie inside its range, {possible.text}.")
        return cls(name, cuts=tuple(cuts), range=possible)

    @property
    def text(self) -> str:
        name, listed = self.name.replace("=", "\\="), ",".join(self.entries)
        if not self.cuts:
            return f"{name}={DATES if self.is_date else self.range.text if self.range else listed}"
        return f"{name}={self.range.text},cut:{listed}" if self.range else f"{name}=cut:{listed}"

    @property
    def entries(self) -> tuple[str, ...]:
        """The categories or the cut points, as they are declared."""
        return self.values or tuple(map(_figure, self.cuts))

    @property
    def makes_groups(self) -> bool:
        return bool(self.values or self.cuts)

    @cached_property
    def categories(self) -> tuple[str, ...]:
        if not self.cuts:
            return (*self.values, OTHER)
        cuts = list(map(_figure, self.cuts))
        between = (f"{low} to under {high}" for low, high in pairwise(cuts))
        return (f"under {cuts[0]}", *between, f"{cuts[-1]} or more", OTHER)

    def cell(self, about: Mapping[str, str]) -> str:
        return next((cell for column, cell in about.items() if self.is_named(column)), "")

    def value(self, about: Mapping[str, str]) -> float:
        """One person's number. NaN where it is missing, outside the range, or has a comma that nobody settled."""
        cell = self.cell(about)
        value = math.nan if has_ambiguous_comma(cell) else number(cell)
        return value if math.isfinite(value) and (self.range is None or value in self.range) else math.nan

    def day(self, about: Mapping[str, str]) -> float:
        """One person's date as `data.clock` counts, or their study day. NaN where it is missing."""
        cell = folded(self.cell(about))
        if re.fullmatch(r"-?\d{1,5}(\.0)?", cell):
            return ALIGNED_DAY + float(cell) - 1
        with suppress(InputError):
            return parse_day(cell[:10])
        return math.nan

    def category(self, about: Mapping[str, str]) -> str:
        """A value at a cut goes up. A category's own name fits too, as in a release's table of people."""
        if self.cuts and not math.isnan(value := self.value(about)):
            return self.categories[bisect_right(self.cuts, value)]
        cell = folded(self.cell(about))
        return next((each for each in self.categories if folded(each) == cell), OTHER)

    def is_named(self, column: str) -> bool:
        return folded(column) == folded(self.name)


def folded(text: str) -> str:
    """As people retype a cell: in any case and spacing, and a whole number with a spreadsheet's ending."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text.removesuffix(".0") if text.removesuffix(".0").isdigit() else text


def _figure(value: float) -> str:
    return repr(value).removesuffix(".0")
