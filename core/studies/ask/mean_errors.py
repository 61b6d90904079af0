"""How far off an answer to a fixed question is, beside the same figure from synthetic data."""

from dataclasses import dataclass

import numpy as np

from ...generators.registry import GENERATORS, find_generator
from ...generators.setting import Setting
from ...privacy.randomness import SeededRandomness
from ...privacy.units import Unit
from ...runs.service import Runs
from ..chosen_data import ChosenData
from ..proposal.evidence import TRIALS, Progress, run_trials
from .queries import MINUTES, QUESTIONS, Query, answer, exact_values, totals

_REPEATS = 200  # of a seeded answer


@dataclass(frozen=True)
class MeanErrors:
    """Of an answer, and of the same figure read off synthetic data at equal ε and unit."""

    query: Query
    generator: str
    asked: float
    synthetic: float

    @property
    def sentence(self) -> str:
        query = self.query
        asked, made = (f"{error:.1f}" if error >= 1 else f"{error:.2g}" for error in (self.asked, self.synthetic))
        return (
            f"{QUESTIONS[query.name][0]}: at ε = {query.epsilon:g} per {query.unit}, an answer is "
            f"off by {asked} {QUESTIONS[query.name][1].replace('%', 'points a bin')} on average. The same figure "
            f"from synthetic data ({self.generator}, {TRIALS} trials) is off by {made}. An answer serves one "
            "question, and synthetic data many. This comes from raw data: do not pass it on."
        )


def compare_errors(runs: Runs, data: ChosenData, query: Query, progress: Progress = lambda _: None) -> MeanErrors:
    """From seeded trials and raw data: for the steward, and free because it stays inside."""
    generator = find_generator(_rival(query.unit))
    options = {"threshold": query.threshold} if query.name == MINUTES else {}
    setting = Setting.of(generator, query.epsilon, unit=query.unit, options=options)
    roster, private, randomness = len(data.people), totals(data.readings, query), SeededRandomness(0)
    truth = exact_values(data.readings, query, roster)
    asked = [[each["value"] for each in answer(private, query, roster, randomness)] for _ in range(_REPEATS)]
    made = [exact_values(each, query, roster) for each in run_trials(runs, data, setting, TRIALS, progress)]
    return MeanErrors(query, generator.name, *(float(np.abs(each - truth).mean()) for each in (asked, made)))


def _rival(unit: Unit) -> str:
    return "cohort" if unit.covers_person else "timeblind" if unit.row_is_minute else "mwem"


def can_compare(query: Query) -> bool:
    """Measures need no comparison: a release has the very same estimates."""
    return query.is_fixed and _rival(query.unit) in GENERATORS
