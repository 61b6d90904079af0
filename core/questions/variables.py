"""All that a request can name: measures, columns of the table of people, changes, and what holds of a person or not."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..data.numbers import number
from ..errors import InputError
from ..signals.measure import Measure, figures_read
from ..signals.own import own_measure
from ..signals.registry import MEASURES, MINUTE_FIGURES
from .changes import Change
from .columns import Column, folded
from .estimates import PEOPLE
from .groups import Groups, declarations
from .respondents import Respondents
from .sums import Bounds

POINTS = "points"  # the unit of a share, which is stored from 0 to 1 and shown in per cent
_SHARE_MATTERS = 0.1
_SIGNS = {
    ">=": (operator.ge, "of at least"),
    "<=": (operator.le, "of at most"),
    ">": (operator.gt, "above"),
    "<": (operator.lt, "below"),
}


@dataclass(frozen=True)
class Variable:
    """One number for each person, or NaN: a measure, or 1 and 0 for whether something holds."""

    name: str
    label: str
    of: Callable[[Respondents], Floats] = field(compare=False)
    measure: Measure | None = None  # that it reads, unless it reads a column's categories
    column: Column | None = None
    is_share: bool = False

    @property
    def quantity(self) -> Measure | None:
        """Its measure, unless it is a share."""
        return None if self.is_share else self.measure

    @property
    def unit(self) -> str:
        return self.quantity.unit if self.quantity else POINTS

    @property
    def matters(self) -> float | None:
        return self.quantity.matters if self.quantity else _SHARE_MATTERS


@dataclass(frozen=True, eq=False)
class Variables:
    measures: Mapping[str, Measure]
    columns: Mapping[str, Column]  # those with categories
    covariates: tuple[Column, ...]
    changes: tuple[Change, ...]
    bounds: Mapping[str, Bounds] = field(default_factory=dict)  # the steward's own

    @classmethod
    @lru_cache(maxsize=256)
    def of(cls, *, daily: str, bounds: str, groups: str, covariates: str, changes: str, event: str) -> "Variables":
        declared = tuple(sorted(set(map(Column.covariate, declarations(covariates))), key=lambda each: each.name))
        columns = {name_of(each): each for each in Groups.parse(groups).columns}
        measures = MEASURES | {each.name: each for each in map(own_measure, sorted(entries_of(daily)))}
        taken = {PEOPLE, *map(folded, measures)}
        for column in declared:
            name, grouped = (
                name_of(column),
                next((each for each in columns.values() if each.is_named(column.name)), None),
            )
            twice = sum(each.is_named(column.name) for each in declared) > 1
            if twice or folded(name) in taken:
                raise InputError(f"The name {column.name} is taken. Declare each column once, or rename it.")
            if grouped and (grouped.values != column.values or grouped.name != column.name):
                raise InputError(f"{column.name} is declared in two ways. Give the same name and categories each time.")
            if column.values:
                columns[name] = column
            else:
                measures[name] = _covariate(name, column)
                columns.pop(name, None)
        plain = cls(measures, columns, declared, ())
        found = tuple(Change.parse(entry, plain.find, event) for entry in sorted(set(entries_of(changes))))
        if len({each.measure.name for each in found}) < len(found):
            raise InputError("A measure can have one change. Choose its two windows.")
        if event and not found:
            raise InputError(f"The event {event} is of use only to a change. Ask for one, or leave it out.")
        plain = cls(measures | {each.measure.name: each.measure for each in found}, columns, declared, found)
        named = (entry.partition(":") for entry in entries_of(bounds))
        own = {plain.find(name).name: _bounds(name, ends) for name, _, ends in named}
        return cls(plain.measures, columns, declared, found, own)

    def for_sources_of(self, asked: Iterable[Measure]) -> "Variables":
        """Whoever has a day of one source may lack another, so with several each measure needs its own count."""
        if len({"" if name in MINUTE_FIGURES else name for name in figures_read(asked)}) < 2:
            return self
        return replace(
            self, measures={name: replace(each, may_be_undefined=True) for name, each in self.measures.items()}
        )

    def find(self, name: str) -> Measure:
        for measure in self.measures.values():
            if folded(measure.name) == folded(name):
                return measure
        if self.column(name):
            raise InputError(f"{name.strip()} has categories, and this needs a number. Ask for their shares.")
        raise InputError(
            f"There is no measure '{name.strip()}'. Declare it as a covariate, "
            f"or choose from: {', '.join(self.measures)}."
        )

    def find_all(self, names: list[str]) -> list[Measure]:
        """In the registry's order. A question that takes several measures stands for them all."""
        wholes = {name.casefold() for name in names} & {measure.part_of for measure in self.measures.values()}
        named = {self.find(name).name for name in names if name.casefold() not in wholes}
        return [each for each in self.measures.values() if each.name in named or each.part_of in wholes]

    def column(self, name: str) -> Column | None:
        return next((column for key, column in self.columns.items() if folded(key) == folded(name)), None)

    def read(self, text: str) -> list[Variable]:
        """A measure, a share such as `resting_rate>75` or `Sex=F`, or a column, which stands for its categories."""
        name, equals, category = text.partition("=")
        if column := self.column(name):
            wanted = [each for each in column.categories[:-1] if not equals or folded(each) == folded(category)]
            if not wanted:
                raise InputError(f"{column.name} has no category '{category}'. It has {', '.join(column.entries)}.")
            return [_category(column, each) for each in wanted]
        if not (found := re.fullmatch(r"(.*?)([<>]=?)(.*)", text)):
            measure = self.find(text)
            return [Variable(measure.name, measure.label, lambda people: people.values[measure.name], measure)]
        return [_beyond(self.find(found[1]), found[2], number(found[3].strip()))]


def name_of(column: Column) -> str:
    """As options and estimates name it: without the signs that separate names there."""
    return re.sub(r"[,~+<>:=]", "_", column.name)


def entries_of(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",") if entry.strip()]


def _covariate(name: str, column: Column) -> Measure:
    assert column.range
    return Measure(
        name=name,
        label=column.name,
        question=f"What is their {column.name}?",
        definition=f"The column {column.name} of the table of people. A value outside {column.range.text} is missing.",
        unit="",
        range=(column.range.low, column.range.high),
        of=lambda days: np.array([column.value(own) for own in days.about], float),
        may_be_undefined=True,
    )


def _category(column: Column, category: str) -> Variable:
    def of(people: Respondents) -> Floats:
        place = people.categories[column.name]
        return np.where(place == len(column.categories) - 1, np.nan, place == column.categories.index(category))

    return Variable(f"{name_of(column)}={category}", f"{column.name}: {category}", of, column=column, is_share=True)


def _beyond(measure: Measure, sign: str, limit: float) -> Variable:
    if not measure.range[0] <= limit <= measure.range[1]:
        low, high = measure.range
        raise InputError(
            f"A share of {measure.name} needs a limit from {low:g} to {high:g}, as in {measure.name}>{low:g}."
        )
    compare, words = _SIGNS[sign]

    def of(people: Respondents) -> Floats:
        values = people.values[measure.name]
        return np.where(np.isnan(values), np.nan, compare(values, limit))

    label = f"{measure.label} {words} {limit:.12g} {measure.unit}".strip()
    return Variable(f"{measure.name}{sign}{limit:.12g}", label, of, measure, is_share=True)


def _bounds(name: str, text: str) -> Bounds:
    low, high = map(number, ends) if len(ends := text.split(":")) == 2 else (math.nan, math.nan)
    if not -1e9 < low <= high - 0.1 < 1e9:
        raise InputError(
            f"The bounds of {name} cannot be '{text}'. Give a lower and a higher number, as in {name}:0:600."
        )
    return low, high
