"""The share of people of whom something holds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...signals.measure import Measure
from ..bounds import Known
from ..columns import Column
from ..estimates import Estimate, Figures
from ..intervals import NOISE_MARGIN, is_drowned, share_interval
from ..respondents import Respondents
from ..sums import Terms, Totals, count_of
from ..variables import POINTS, Variable, Variables
from .base import Question, Statistic

_SURPRISE = 0.2  # by how much nearer to one half a real group's share may well lie than usual adults'


@dataclass(frozen=True)
class Share(Statistic):
    variable: Variable

    option = "shares"
    asks_for = "shares of people"
    example = "'resting_rate>75'"

    @classmethod
    def parse(cls, entries: Sequence[str], variables: Variables) -> list[Statistic]:
        found = {each.name: each for entry in entries for each in variables.read(entry)}
        if plain := [each.name for each in found.values() if not each.is_share]:
            raise InputError(f"A share of {plain[0]} needs a limit, as in {cls.example}.")
        return [cls(found[name]) for name in sorted(found)]

    @property
    def text(self) -> str:
        return self.variable.name

    @property
    def label(self) -> str:
        return self.variable.label

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (self.variable.measure,) if self.variable.measure else ()

    @property
    def columns(self) -> tuple[Column, ...]:
        return (self.variable.column,) if self.variable.column else ()

    @property
    def located(self) -> tuple[Measure, ...]:
        return ()

    @property
    def _among(self) -> str:
        return f"count with {self.columns[0].name}" if self.columns else count_of(self.measures)

    def questions(self, wishes: Mapping[str, float]) -> list[Question]:
        matters = wishes.get(self.text, self.variable.matters)
        # A category's share describes who took part. Nobody asks whether it differs between its own categories.
        return [
            Question(
                measure=self.text,
                label=self.label,
                unit=POINTS,
                statistics=("share",),
                matters=matters,
                compares_groups=not self.columns,
            )
        ]

    def terms(self, people: Respondents, known: Known) -> Terms:
        holds = self.variable.of(people)
        return {self._among: 1.0 * ~np.isnan(holds), self.text: np.nan_to_num(2 * holds - 1)}

    def estimates(self, totals: Totals, known: Known) -> list[Estimate]:
        count = totals.of[self._among]
        value, low, high = share_interval(totals.of[self.text], count, totals.noise)
        people = max(count, 2)
        share = (people * value + 2) / (people + 4)
        estimate = Estimate(
            measure=self.text,
            statistic="share",
            value=None if is_drowned(count, totals.noise) else value,
            low=low,
            high=high,
            label=f"{self.label}, share",
            unit=POINTS,
            sampling=1.96 * math.sqrt(share * (1 - share) / people),
            vague=(low, high) == (0, 1),
        )
        return [estimate]

    def unforeseen(self, estimate: Estimate, people: float) -> float:
        share = min(value := estimate.value or 0, 1 - value)
        worse = min(share + _SURPRISE, 0.5)
        return NOISE_MARGIN * math.sqrt((worse * (1 - worse) - share * (1 - share)) / people)

    def plain(self, people: Respondents) -> dict[tuple[str, str], float]:
        holds = self.variable.of(people)
        holds = holds[~np.isnan(holds)]
        return {(self.text, "share"): float(holds.mean()) if len(holds) else math.nan}

    def misses(self, people: Respondents, figures: Figures, size: int) -> list[Floats]:
        if not (estimate := figures.get((self.text, "share"))) or estimate.value is None or estimate.vague:
            return []
        return [(self.variable.of(people) - estimate.value) * estimate.weight(size)]
