"""Groups of people, by categories that the steward declares. None is ever read off the data."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from .. import limits
from ..errors import InputError
from .columns import OTHER, Column, folded

EVERYONE = "all"


@dataclass(frozen=True)
class Groups:
    """The columns crossed. A person is in exactly one cell; with no column, everyone is in the same."""

    columns: tuple[Column, ...] = ()

    @classmethod
    def of(cls, declared: Iterable[str]) -> "Groups":
        columns = tuple(map(Column.parse, declared))
        if len({folded(column.name) for column in columns}) < len(columns):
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
