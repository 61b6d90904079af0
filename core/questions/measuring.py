"""The noisy sums of real people. This is the only module of the package that is handed any.

Privacy, for one whole person, added or removed:
- A person's row of terms depends on their own days and facts, on public settings and on earlier noisy sums. The
  mechanism cuts the row to its own bound, whatever the terms are.
- A person is in one cell of a table, by their own facts and the declared categories. So each cell gets all of the
  sum's ε (parallel composition), and every cell is measured, an empty one too.
- The ε of the sums add up. Earlier noisy sums decide how the rest is split, but never the total, which is checked
  here; basic composition holds for such adaptive splits (Rogers, Roth, Ullman and Vadhan 2016).
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..data.curves import Curve
from ..errors import SynthesisError
from ..measures.people import measure_curves
from ..privacy.randomness import Randomness
from .request import Request
from .respondents import Respondents
from .sums import Sum


def respondents(request: Request, days: Sequence[Sequence[Curve]], about: Sequence[Mapping[str, str]]) -> Respondents:
    """Each person's row depends on their own days and facts alone."""
    categories = {
        column.name: np.array([column.categories.index(column.category(own)) for own in about], np.int64)
        for column in request.grouping.columns
    }
    return Respondents(measure_curves(days, request.threshold, request.names), categories)


class Measuring:
    def __init__(self, people: Respondents, epsilon: float, randomness: Randomness) -> None:
        self._people, self._left, self._randomness = people, Fraction(epsilon), randomness
        self.published: list[tuple[Sum, Floats]] = []  # the argument treats all of these as known to an attacker

    def __call__(self, asked: Sum) -> Floats:
        self._left -= Fraction(asked.mechanism.epsilon)
        if self._left < 0:
            raise SynthesisError("The sums would spend more than was asked, so nothing went out. Please report this.")
        rows, cell = asked.rows(self._people), asked.table.cell_of(self._people)
        # Sensitivity: the mechanism's bound on a row, in one cell. Budget: the mechanism's ε, in each cell.
        totals = [asked.mechanism.sum(rows[cell == place], self._randomness) for place in range(len(asked.table.cells))]
        self.published.append((asked, np.array(totals)))
        return self.published[-1][1]
