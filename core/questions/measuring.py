"""The noisy sums of real people. This is the only module of the package that is handed any.

Privacy, for one whole person, added or removed:
- A person's row of terms depends on their own days and facts, on public settings and on earlier noisy sums. The
  mechanism cuts the row to its own bound, whatever the terms are.
- A person is in one cell of a table, by their own facts and the declared categories. So each cell gets all of the
  sum's ε (parallel composition), and every cell is measured, an empty one too.
- The ε of the sums add up, and so do their δ; Gaussian sums that share one ε and δ add up their ρ.
  Earlier noisy sums decide how the rest is split, but never the total, which is checked
  here; basic composition holds for such adaptive splits (Rogers, Roth, Ullman and Vadhan 2016).
"""

from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..data.person_days import PersonDays
from ..errors import SynthesisError
from ..privacy.randomness import Randomness
from ..privacy.sums import Mechanism
from .request import Request
from .respondents import Respondents
from .sums import Sum


def respondents(request: Request, days: PersonDays) -> Respondents:
    """Those who have a day. Each person's row depends on their own days and facts alone."""
    days = days.of_people(np.bincount(days.person, minlength=days.people) > 0)
    categories = {
        column.name: np.array([column.categories.index(column.category(own)) for own in days.about], np.int64)
        for column in request.columns
    }
    return Respondents({measure.name: measure.of(days) for measure in request.measures}, categories)


class Measuring:
    def __init__(self, people: Respondents, epsilon: float, randomness: Randomness, delta: float = 0.0) -> None:
        self._people, self._randomness = people, randomness
        self._epsilon, self._delta = Fraction(epsilon), Fraction(delta)  # what is left
        self._unused: dict[object, float] = {}  # shares of what was paid for already
        self.published: list[tuple[Sum, Floats]] = []  # the argument treats all of these as known to an attacker

    def __call__(self, asked: Sum) -> Floats:
        self._pay(asked.mechanism)
        rows, cell = asked.rows(self._people), asked.table.cell_of(self._people)
        # Sensitivity: the mechanism's bound on a row, in one cell. Budget: the mechanism's ε, in each cell.
        totals = [asked.mechanism.sum(rows[cell == place], self._randomness) for place in range(len(asked.table.cells))]
        self.published.append((asked, np.array(totals)))
        return self.published[-1][1]

    def _pay(self, mechanism: Mechanism) -> None:
        bought = type(mechanism), mechanism.epsilon, mechanism.delta
        if self._unused.get(bought, 0) < mechanism.share:
            self._epsilon -= Fraction(mechanism.epsilon)
            self._delta -= Fraction(mechanism.delta)
            self._unused[bought] = 1
        self._unused[bought] -= mechanism.share
        if self._epsilon < 0 or self._delta < 0:
            raise SynthesisError("The sums would spend more than was asked, so nothing went out. Please report this.")
