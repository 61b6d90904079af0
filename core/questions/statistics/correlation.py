"""The correlation across people of two measures whose means are kept."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...signals.measure import Measure
from .. import intervals
from ..bounds import Known
from ..estimates import Estimate, Figures
from ..respondents import Respondents
from ..sums import Terms, Totals, count_of, having, moment_terms, scaled
from ..variables import Variables
from .base import Question, Statistic
from .mean import Mean

_MATTERS = 0.3  # what is commonly called a medium correlation
_MATCHES_WITHIN = 0.1


@dataclass(frozen=True)
class Correlation(Statistic):
    first: Mean
    second: Mean

    option = "pairs"
    asks_for = "pairs of measures whose correlation is wanted"
    example = "minutes:resting_rate"

    @classmethod
    def parse(cls, entries: Sequence[str], variables: Variables) -> list[Statistic]:
        found = {}
        for entry in entries:
            measures = variables.find_all(entry.split(":"))
            if len(measures) != 2 or entry.count(":") != 1:
                raise InputError(f"'{entry}' is no pair. Join two different measures, as in {cls.example}.")
            pair = cls(*(Mean(each, variables.bounds.get(each.name)) for each in measures))
            found[pair.text] = pair
        return [found[text] for text in sorted(found)]

    @property
    def text(self) -> str:
        return f"{self.first.text}:{self.second.text}"

    @property
    def label(self) -> str:
        return f"{self.first.label} against {self.second.label.lower()}"

    @property
    def measures(self) -> tuple[Measure, ...]:
        return self.first.measure, self.second.measure

    @property
    def located(self) -> tuple[Measure, ...]:
        return self.first.located + self.second.located

    @property
    def needs(self) -> tuple[Statistic, ...]:
        return self.first, self.second

    def questions(self, wishes: Mapping[str, float]) -> list[Question]:
        matters = wishes.get(self.text, _MATTERS)
        return [Question(measure=self.text, statistics=("correlation",), label=self.label, unit="", matters=matters)]

    def terms(self, people: Respondents, known: Known) -> Terms:
        counted, among = having(people, self.measures), count_of(self.measures)
        x, y = (scaled(people.values[each.text], each.bounds(known)) for each in (self.first, self.second))
        return (
            moment_terms(self.first.text, x, counted, among)
            | moment_terms(self.second.text, y, counted, among)
            | {self.text: np.where(counted, x * y, 0)}
        )

    def estimates(self, totals: Totals, known: Known) -> list[Estimate]:
        x, y = (totals.moments(each.measure, count_of(self.measures)) for each in (self.first, self.second))
        expected = self.first.expected_deviation(known), self.second.expected_deviation(known)
        value, low, high = intervals.correlation_interval(x, y, totals.of[self.text], expected)
        piled = math.inf in (*self.first.unclipping(x, known), *self.second.unclipping(y, known))
        if piled or any((*self.first.outlying(totals, known), *self.second.outlying(totals, known))):
            low, high = -1.0, 1.0
        estimate = Estimate(
            measure=self.text,
            statistic="correlation",
            value=None if x.is_drowned else value,
            low=low,
            high=high,
            label=f"{self.label}, correlation",
            sampling=intervals.student_margin(x.people) * (1 - value**2) / math.sqrt(x.people),
            vague=(low, high) == (-1, 1),
            clipped="; ".join(filter(None, [self.first.clipped, self.second.clipped])),
        )
        return [estimate]

    def plain(self, people: Respondents) -> dict[tuple[str, str], float]:
        x, y = (each.values(people)[having(people, self.measures)] for each in (self.first, self.second))
        varies = len(x) > 2 and np.ptp(x) > 0 and np.ptp(y) > 0
        return {(self.text, "correlation"): float(np.corrcoef(x, y)[0, 1]) if varies else math.nan}

    def misses(self, people: Respondents, figures: Figures, size: int) -> list[Floats]:
        x, y = self.first.scores(people, figures), self.second.scores(people, figures)
        wanted = estimate.value if (estimate := figures.get((self.text, "correlation"))) else None
        if x is None or y is None or wanted is None or size <= 2:
            return []
        return [x * y - wanted * (size - 1) / size]

    def tolerance(self, estimate: Estimate, figures: Figures) -> float:
        return _MATCHES_WITHIN
