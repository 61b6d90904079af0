"""What a comparison's figures are drawn from, and what they are made of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...arrays import Floats
from ...comparisons.recommendation import Recommendation
from ...comparisons.scoring import Results
from ...evaluation.outcomes import CurveOutcome, GroupOutcome, Outcome, describe, epsilon_basis
from ..figure import Figure
from ..theme import generator_colour

EVERYONE = "Median person"
GROUP = "The group"
MOST_INDIVIDUALS = 12  # in one figure
PICK = "pick"  # the selection, and its one field

Palette = tuple[tuple[str, str], ...]  # each series' label and colour


@dataclass(frozen=True)
class Panel:
    title: str  # may hold an id
    figure: Figure
    column: int | None = None  # the person shown; kept out of the tables, since it tells the id's place in the order


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    """The settings of one panel: their ε has one meaning, and they are shown for one person."""

    outcomes: list[Outcome]
    title: str
    column: int | None  # the person; None for the median one

    @property
    def basis(self) -> str:
        return epsilon_basis(self.outcomes[0].setting)

    @property
    def palette(self) -> Palette:
        generators = (outcome.setting.generator for outcome in self.outcomes)
        return tuple({each.label: generator_colour(each.name) for each in generators}.items())

    def panel(self, figure: Figure) -> Panel:
        return Panel(self.title, figure, self.column)

    def by_run(self, table: Floats) -> Floats:
        return np.median(table, axis=1) if self.column is None else table[:, self.column]

    def mark(self, outcome: Outcome, run: int) -> dict[str, Any]:
        """The fields that every mark has: its setting, and the run that a click on it opens."""
        setting, seed = outcome.setting, outcome.trials[run].seed
        return {
            "series": setting.generator.label,
            "epsilon": setting.epsilon,
            "setting": describe(setting),
            "seed": seed,
            PICK: f"{setting.generator.name} {setting.epsilon!r} {seed}",
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class View:
    results: Results
    individuals: Mapping[int, str] = field(default_factory=dict)  # labels by column; none means the median person
    recommendation: Recommendation | None = None
    height: int = 300

    @property
    def for_worst(self) -> bool:
        return bool(self.recommendation and self.recommendation.criteria.min_worst_tu is not None)

    def parts(self, outcomes: Iterable[Outcome]) -> list[Part]:
        """Split the outcomes into panels, so that ε of different units never shares an axis."""
        bases: dict[str, list[Outcome]] = {}
        for outcome in outcomes:
            bases.setdefault(epsilon_basis(outcome.setting), []).append(outcome)
        people: list[tuple[int | None, str]] = [*self.individuals.items()] or [(None, EVERYONE)]
        return [
            Part(outcomes=same, title=label, column=column)
            for same in sorted(bases.values(), key=lambda same: isinstance(same[0], GroupOutcome))
            for column, label in ([(None, GROUP)] if isinstance(same[0], GroupOutcome) else people)
        ]


def with_tp(outcomes: Iterable[Outcome]) -> list[CurveOutcome]:
    return [outcome for outcome in outcomes if isinstance(outcome, CurveOutcome)]


def picked(text: str) -> tuple[str, float, int]:
    """The generator, ε and seed of a clicked mark."""
    name, epsilon, seed = text.split()
    return name, float(epsilon), int(seed)


def typical_run(values: Floats) -> int:
    """The run in the middle, which a click on a mean opens."""
    return int(np.argsort(values, kind="stable")[len(values) // 2])
