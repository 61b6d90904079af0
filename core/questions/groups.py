"""Groups of people, by categories that the steward declares. None is ever read off the data."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np

from .. import limits
from ..arrays import Flags, Ints
from ..errors import InputError
from .columns import DATES, Column, folded
from .respondents import Respondents

EVERYONE = "all"


@dataclass(frozen=True)
class Groups:
    columns: tuple[Column, ...] = ()

    @classmethod
    def of(cls, declared: Iterable[str]) -> "Groups":
        columns = tuple(map(Column.parse, declared))
        if plain := [column for column in columns if not column.makes_groups]:
            raise InputError(f"{plain[0].name} needs categories or cut points to make groups, as in Age=cut:40,60.")
        if len({folded(column.name) for column in columns}) < len(columns):
            raise InputError("A column was given groups twice. Declare each column once.")
        if len(columns) > limits.GROUP_COLUMNS:
            raise InputError(f"Groups can be made by at most {limits.GROUP_COLUMNS} columns. Use fewer.")
        if large := [column for column in columns if len(column.categories) > limits.GROUP_CELLS]:
            raise InputError(f"{large[0].name} can have at most {limits.GROUP_CELLS - 1} categories. Join some.")
        return cls(columns)

    @classmethod
    def parse(cls, text: str) -> "Groups":
        """The inverse of `text`. A single column may also be given as it is."""
        return cls.of(declarations(text))

    @classmethod
    def among(cls, declared: str) -> "Groups":
        """Those of a dataset's declared columns that make groups, as far as the limit goes."""
        named = {folded(each.name): each for each in reversed(declared_columns(declared)) if each.makes_groups}
        usable = [each for each in reversed(named.values()) if len(each.categories) <= limits.GROUP_CELLS]
        return cls(tuple(usable[: limits.GROUP_COLUMNS]))

    @property
    def text(self) -> str:
        return declared_text(column.text for column in self.columns)

    @cached_property
    def tables(self) -> list["Groups"]:
        """What is summed. Crossing columns costs no ε, but a category then carries the noise of all its cells."""
        if math.prod(len(column.categories) for column in self.columns) <= limits.GROUP_CELLS:
            return [self]
        return [Groups((column,)) for column in self.columns]

    @cached_property
    def cells(self) -> list[dict[str, str]]:
        """The columns crossed. A person is in exactly one cell; with no column, everyone is in the same."""
        names = [column.name for column in self.columns]
        return [dict(zip(names, cell, strict=True)) for cell in product(*(each.categories for each in self.columns))]

    def cell_of(self, people: Respondents) -> Ints:
        cell = np.zeros(len(people), np.int64)
        for column in self.columns:
            cell = cell * len(column.categories) + people.categories[column.name]
        return cell

    @cached_property
    def reported(self) -> dict[str, dict[str, str]]:
        """Each group that gets figures, with its categories: everyone, each category, and each cell of a table."""
        margins = [{column.name: category} for column in self.columns for category in column.categories]
        cells = [cell for table in self.tables for cell in table.cells]
        return {group_name(group): group for group in ({}, *margins, *cells)}

    def members(self, group: str, people: Respondents) -> Flags:
        inside = np.ones(len(people), bool)
        for column in self.columns:
            if (category := self.reported[group].get(column.name)) is not None:
                inside &= people.categories[column.name] == column.categories.index(category)
        return inside


def category_groups(column: Column) -> list[str]:
    """The names of its declared categories as groups, without `other`."""
    return [group_name({column.name: category}) for category in column.categories[:-1]]


def compared(column: Column) -> dict[str, tuple[str, str]]:
    """Its declared categories two at a time, by the name of their difference."""
    return {f"{first} - {second}": (first, second) for first, second in combinations(category_groups(column), 2)}


def group_name(categories: Mapping[str, str]) -> str:
    return " & ".join(f"{column}={category}" for column, category in categories.items()) or EVERYONE


def declarations(text: str) -> list[str]:
    """Several in a JSON list, since they hold commas themselves, or a single one as it is."""
    try:
        return list(map(str, json.loads(text))) if text.startswith('["') else list(filter(None, [text]))
    except ValueError:
        return [text]


def stated_columns(groups: Iterable[str], covariates: Iterable[str], event: str | None) -> list[Column]:
    """From the three ways in which a command declares a column of the table of people."""
    dates = [Column.of(event, DATES)] if event else []
    return list(dict.fromkeys([*Groups.of(groups).columns, *map(Column.covariate, covariates), *dates]))


def declared_columns(text: str) -> list[Column]:
    """All that a dataset keeps of the table of people: groups, numbers and dates."""
    return list(map(Column.parse, declarations(text)))


def declared_text(declared: Iterable[str]) -> str:
    return json.dumps(texts, ensure_ascii=False) if (texts := list(declared)) else ""
