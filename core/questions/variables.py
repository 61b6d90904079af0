"""The measures that a request can name, with the steward's own bounds on any of them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ..data.numbers import number
from ..errors import InputError
from ..signals.measure import Measure, figures_read
from ..signals.own import own_measure
from ..signals.registry import MEASURES, MINUTE_FIGURES
from .sums import Bounds


@dataclass(frozen=True)
class Variables:
    measures: Mapping[str, Measure]
    bounds: Mapping[str, Bounds]

    @classmethod
    def of(cls, *, bounds: str, daily: str = "") -> "Variables":
        measures = MEASURES | {measure.name: measure for measure in map(own_measure, sorted(entries_of(daily)))}
        variables = cls(measures, {})
        named = (entry.partition(":") for entry in entries_of(bounds))
        return cls(measures, {variables.find(name).name: _bounds(name, ends) for name, _, ends in named})

    def for_sources_of(self, asked: Iterable[Measure]) -> "Variables":
        """Whoever has a day of one source may lack another, so with several each measure needs its own count."""
        if len({"" if name in MINUTE_FIGURES else name for name in figures_read(asked)}) < 2:
            return self
        return replace(
            self, measures={name: replace(each, may_be_undefined=True) for name, each in self.measures.items()}
        )

    def find(self, name: str) -> Measure:
        for measure in self.measures.values():
            if measure.name.casefold() == name.strip().casefold():
                return measure
        raise InputError(f"There is no measure '{name.strip()}'. Choose from: {', '.join(self.measures)}.")

    def find_all(self, names: list[str]) -> list[Measure]:
        """In the registry's order. A question that takes several measures stands for them all."""
        wholes = {name.casefold() for name in names} & {measure.part_of for measure in self.measures.values()}
        named = {self.find(name).name for name in names if name.casefold() not in wholes}
        return [each for each in self.measures.values() if each.name in named or each.part_of in wholes]


def entries_of(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",") if entry.strip()]


def _bounds(name: str, text: str) -> Bounds:
    low, high = map(number, ends) if len(ends := text.split(":")) == 2 else (math.nan, math.nan)
    if not -1e9 < low <= high - 0.1 < 1e9:
        raise InputError(
            f"The bounds of {name} cannot be '{text}'. Give a lower and a higher number, as in {name}:0:600."
        )
    return low, high
