"""Groups of people, by categories that the steward declares. None is ever read off the data."""

import json
import math
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise, product

from .. import limits
from ..data.numbers import number
from ..errors import InputError

OTHER = "other"  # for whoever fits no category, or has no row
EVERYONE = "all"
_CUT = "cut:"


@dataclass(frozen=True)
class Column:
    """A column of the table of people, with its categories or its cut points."""

    name: str
    values: tuple[str, ...] = ()
    cuts: tuple[float, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Column":
        """`Gender=F,M` or `Age=cut:40,60`. An equals sign in the name has a backslash before it."""
        name, *listed = re.split(r"(?<!\\)=", text, maxsplit=1)
        return cls.of(name.replace("\\=", "="), "".join(listed))

    @classmethod
    def of(cls, name: str, listed: str) -> "Column":
        text = f"{name}={listed}" if listed else name
        name, listed = (" ".join(part.split()) for part in (name, listed))
        is_cut = listed.casefold().startswith(_CUT)
        entries = [entry.strip() for entry in listed[len(_CUT) * is_cut :].split(",") if entry.strip()]
        if not name or not entries or len(text) > limits.GROUP_TEXT_LENGTH or not (name + listed).isprintable():
            raise InputError(f"'{text[:80]}' declares no groups. Write it like Gender=F,M or like Age=cut:40,60.")
        if is_cut:
            cuts = sorted(map(number, entries))
            if not all(map(math.isfinite, cuts)) or len(set(cuts)) < len(cuts):
                raise InputError(f"The cut points of {name} must be different numbers, such as 5.7, 6.5.")
            return cls(name, cuts=tuple(cuts))
        values = [entry for entry in entries if _folded(entry) != OTHER]
        if not values or len(set(map(_folded, values))) < len(values):
            raise InputError(f"Name each category of {name} once. The category '{OTHER}' is always added.")
        return cls(name, values=tuple(values))

    @property
    def text(self) -> str:
        return self.name.replace("=", "\\=") + f"={_CUT * bool(self.cuts)}{','.join(self.entries)}"

    @property
    def entries(self) -> tuple[str, ...]:
        """The categories or the cut points, as they are declared."""
        return self.values or tuple(map(_figure, self.cuts))

    @cached_property
    def categories(self) -> tuple[str, ...]:
        if not self.cuts:
            return (*self.values, OTHER)
        cuts = list(map(_figure, self.cuts))
        between = (f"{low} to under {high}" for low, high in pairwise(cuts))
        return (f"under {cuts[0]}", *between, f"{cuts[-1]} or more", OTHER)

    def category(self, about: Mapping[str, str]) -> str:
        """A value at a cut goes up. A category's own name fits too, as in a release's table of people."""
        cell = next((cell for column, cell in about.items() if self.is_named(column)), "")
        if self.cuts and math.isfinite(value := number(cell)):
            return self.categories[bisect_right(self.cuts, value)]
        return next((each for each in self.categories if _folded(each) == _folded(cell)), OTHER)

    def is_named(self, column: str) -> bool:
        return _folded(column) == _folded(self.name)


@dataclass(frozen=True)
class Groups:
    """The columns crossed. A person is in exactly one cell; with no column, everyone is in the same."""

    columns: tuple[Column, ...] = ()

    @classmethod
    def of(cls, declared: Iterable[str]) -> "Groups":
        columns = tuple(map(Column.parse, declared))
        if len({_folded(column.name) for column in columns}) < len(columns):
            raise InputError("A column was given groups twice. Declare each column once.")
        if (cells := math.prod(len(column.categories) for column in columns)) > limits.GROUP_CELLS:
            raise InputError(
                f"These columns cross to {cells:,} groups, '{OTHER}' included, and the most is {limits.GROUP_CELLS}. "
                "Use fewer columns or categories."
            )
        return cls(columns)

    @classmethod
    def parse(cls, text: str) -> "Groups":
        """The inverse of `text`. A single column may also be given as it is."""
        try:
            declared = json.loads(text) if text.startswith('["') else filter(None, [text])
        except ValueError:
            declared = [text]
        return cls.of(map(str, declared))

    @property
    def text(self) -> str:
        return json.dumps([column.text for column in self.columns], ensure_ascii=False) if self.columns else ""

    @cached_property
    def cells(self) -> list[dict[str, str]]:
        """Each cell's category in each column."""
        names = [column.name for column in self.columns]
        return [dict(zip(names, cell, strict=True)) for cell in product(*(each.categories for each in self.columns))]

    def cell_of(self, about: Mapping[str, str]) -> int:
        return self.cells.index({column.name: column.category(about) for column in self.columns})

    @cached_property
    def reported(self) -> dict[str, list[int]]:
        """The cells of each group that gets figures: everyone, each category, and each cell."""
        margins = [{column.name: category} for column in self.columns for category in column.categories]
        return {
            group_name(group): [place for place, cell in enumerate(self.cells) if group.items() <= cell.items()]
            for group in ({}, *margins, *self.cells)
        }

    @property
    def compared(self) -> list[tuple[str, str]]:
        """The declared categories of each column, two at a time."""
        return [
            (group_name({column.name: first}), group_name({column.name: second}))
            for column in self.columns
            for first, second in combinations(column.categories[:-1], 2)
        ]


def group_name(categories: Mapping[str, str]) -> str:
    return " & ".join(f"{column}={category}" for column, category in categories.items()) or EVERYONE


def _folded(text: str) -> str:
    """As people retype a cell: in any case and spacing, and a whole number with a spreadsheet's ending."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text.removesuffix(".0") if text.removesuffix(".0").isdigit() else text


def _figure(value: float) -> str:
    return repr(value).removesuffix(".0")
