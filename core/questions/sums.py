"""One noisy sum as public settings describe it, and what came of it."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats
from ..privacy.sums import Mechanism
from ..signals.measure import Measure
from .groups import Groups
from .intervals import Moments
from .respondents import Respondents

Terms = dict[str, Floats]  # columns with an entry for each person. Equal names are one column, paid for once
Bounds = tuple[float, float]
COUNT = "count"
_SKEWED_KURTOSIS = 30


@dataclass(frozen=True, eq=False)
class Sum:
    """A person's terms may depend on that person's own row and on public things alone."""

    terms: Callable[[Respondents], Terms]
    mechanism: Mechanism
    table: Groups = field(default_factory=Groups)  # each cell is summed by itself

    @cached_property
    def names(self) -> list[str]:
        return list(self.terms(Respondents.nobody()))

    @property
    def noise(self) -> float:
        return self.mechanism.deviation(len(self.names))

    def rows(self, people: Respondents) -> Floats:
        return np.column_stack(list(self.terms(people).values()))


AddUp = Callable[[Sum], Floats]  # gives the noisy totals, by cell and term, and spends the mechanism's ε


@dataclass(frozen=True)
class Totals:
    """Noisy totals over one group."""

    of: Mapping[str, float]
    noise: float  # the standard deviation in each

    @classmethod
    def over(cls, asked: Sum, cells: Floats) -> "Totals":
        return cls(dict(zip(asked.names, cells.sum(axis=0).tolist(), strict=True)), asked.noise * math.sqrt(len(cells)))

    @classmethod
    def pooled(cls, parts: "list[Totals]") -> "Totals":
        """Of the same people and terms, measured several times."""
        weights = np.array([part.noise**-2 for part in parts])
        means = np.average([list(part.of.values()) for part in parts], axis=0, weights=weights)
        return cls(dict(zip(parts[0].of, means.tolist(), strict=True)), float(weights.sum()) ** -0.5)

    def moments(self, measure: Measure, among: str) -> Moments:
        """The counterpart of `moment_terms`."""
        sums = self.of[among], self.of[f"{measure.name} in {among}"], self.of[f"{measure.name}² in {among}"]
        return Moments(*sums, self.noise, _SKEWED_KURTOSIS if measure.skewed else Moments.kurtosis)


def count_of(measures: Iterable[Measure]) -> str:
    """The name of the term that counts the people who have all of these."""
    return " with ".join([COUNT, *(measure.name for measure in measures if measure.may_be_undefined)])


def having(people: Respondents, measures: Iterable[Measure]) -> Flags:
    return np.all([~np.isnan(people.values[measure.name]) for measure in measures], axis=0)


def scaled(values: Floats, bounds: Bounds) -> Floats:
    """Cut to the bounds, which become -1 and 1."""
    return np.clip((2 * values - sum(bounds)) / (bounds[1] - bounds[0]), -1, 1)


def moment_terms(name: str, values: Floats, counted: Flags, among: str = COUNT) -> Terms:
    """From values within ±1. The square is stretched to use that whole range too."""
    return {
        among: counted.astype(float),
        f"{name} in {among}": np.where(counted, values, 0),
        f"{name}² in {among}": np.where(counted, 2 * values**2 - 1, 0),
    }
