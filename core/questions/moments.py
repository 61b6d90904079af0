"""The one noisy sum. This is the only module of the package that sees data.

Privacy: pure ε-DP (δ = 0) for one whole person, added or removed.
- A person's row holds a count, each measure and its square, and each pair's product. It depends on that person's days
  and on public settings alone, and `cube_sum` cuts every entry to ±1.
- A person is in one cell, by their own facts and the declared categories. So each cell's sum gets all of ε (parallel
  composition), and every cell is measured, an empty one too.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..data.curves import Curve
from ..measures.measure import Measure
from ..measures.people import measure_curves
from ..privacy.randomness import Randomness
from ..privacy.sums import NoisySum, cube_sum
from .questions import Questions


@dataclass(frozen=True, eq=False)
class Respondents:
    """Private: the kept measures of some people, and the cell that each is in."""

    values: Mapping[str, Floats]
    cell: Ints

    @classmethod
    def of(
        cls, questions: Questions, days: Sequence[Sequence[Curve]], about: Iterable[Mapping[str, str]]
    ) -> "Respondents":
        cell = np.array([questions.groups.cell_of(own) for own in about], np.int64)
        return cls(measure_curves(days, questions.threshold, questions.names), cell)

    def where(self, chosen: Flags | Ints) -> "Respondents":
        return Respondents({name: column[chosen] for name, column in self.values.items()}, self.cell[chosen])


@dataclass(frozen=True)
class Term:
    """One entry of a person's row: the product of some scaled measures, which for none is the count."""

    among: frozenset[str]  # it is 0 for a person who lacks one of these
    factors: tuple[Measure, ...] = ()


def terms_of(*measures: Measure) -> list[Term]:
    """What one measure, or one pair, is estimated from: the count, each value and its square, then the product."""
    among = frozenset(measure.name for measure in measures if measure.may_be_undefined)
    powers = [Term(among, (measure,) * power) for measure in measures for power in (1, 2)]
    return [Term(among), *powers, *[Term(among, measures)] * (len(measures) > 1)]


def all_terms(questions: Questions) -> list[Term]:
    blocks = [terms_of(), *map(terms_of, questions.measures), *(terms_of(*pair) for pair in questions.pairs)]
    return list(dict.fromkeys(term for block in blocks for term in block))


def scaled(measure: Measure, values: Floats) -> Floats:
    """So that the bounds become -1 and 1."""
    low, high = measure.bounds
    return (2 * values - low - high) / (high - low)


def person_rows(questions: Questions, values: Mapping[str, Floats]) -> Floats:
    clipped = {each.name: np.clip(scaled(each, values[each.name]), -1, 1) for each in questions.measures}
    columns = []
    for term in all_terms(questions):
        column = np.ones(len(values[questions.names[0]]))
        for factor in term.factors:
            column = column * clipped[factor.name]
        if len(term.factors) == 2 and term.factors[0] == term.factors[1]:
            column = 2 * column - 1  # a square uses the whole range too
        for name in term.among:
            column = np.where(np.isnan(clipped[name]), 0, column)
        columns.append(column)
    return np.column_stack(columns)


def noisy_moments(questions: Questions, people: Respondents, epsilon: float, randomness: Randomness) -> list[NoisySum]:
    rows = person_rows(questions, people.values)
    # Sensitivity: 1 in each entry, of one cell. Budget: all of ε in each cell.
    return [cube_sum(rows[people.cell == cell], epsilon, randomness) for cell in range(len(questions.groups.cells))]
