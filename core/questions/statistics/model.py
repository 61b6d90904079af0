"""The slopes of a linear model, by least squares, with intervals that allow for unequal variances.

Two sums make it. The first (`pilot`) gives rough slopes from everyone's products. What each person's residual would
still move a slope by, their influence, is then a number like any other: its mean corrects the slope, and its spread
gives the sandwich interval. So the pilot's weights and its noise count only to the second order.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ... import limits
from ...arrays import Floats
from ...errors import InputError
from ...privacy.sums import Mechanism
from ...signals.measure import Measure
from ...text import listed
from ..bounds import Known
from ..columns import Column
from ..estimates import Estimate, Figures
from ..intervals import is_drowned, student_margin
from ..pilot import Pilot, measure_pilot, mechanisms_for
from ..respondents import Respondents
from ..sums import AddUp, Terms, Totals
from ..variables import Variable, Variables, name_of
from .base import Question, Statistic
from .mean import counted

_AMONG = "complete"
_TAIL, _SKEWED_TAIL = 0.15, 0.6  # how far clipping one deviation out may move an influence's mean, in deviations
_IN_BALL = np.array([1, 0.6, 0.2]) / math.hypot(1, 0.6, 0.2)  # the lengths of influences, squares and count
_PILOT_BIAS = 0.1  # the share by which weighting and clipping may misjudge a correction


@dataclass(frozen=True)
class Model(Statistic):
    outcome: Variable
    predictors: tuple[Variable, ...]  # a column stands as each of its categories but the first
    named_as: tuple[str, ...]  # the predictors as they were named
    pilot: Pilot | None = field(default=None, compare=False)
    correcting: Mechanism | None = field(default=None, compare=False)

    option = "model"
    asks_for = "linear models, whose slopes are wanted"
    example = "resting_rate~Age+Sex"
    shares_sum = False
    by_group = False
    caution = 1.3  # too little ε costs a slope more than in proportion, and its interval varies much by chance

    @classmethod
    def parse(cls, entries: Sequence[str], variables: Variables) -> list[Statistic]:
        found = {model.text: model for model in (cls._read(entry, variables) for entry in entries)}
        slopes = [name for model in found.values() for name in model._names]
        if twice := [name for name in slopes if slopes.count(name) > 1]:
            raise InputError(f"Two models would both give the slope {twice[0]}. Ask for one of them.")
        return [found[text] for text in sorted(found)]

    @classmethod
    def _read(cls, entry: str, variables: Variables) -> "Model":
        left, tilde, right = entry.rpartition("~")
        if not (tilde and left.strip() and right.strip()):
            raise InputError(f"'{entry}' is no model. Write the outcome and its predictors as in {cls.example}.")

        def against_the_first(text: str) -> list[Variable]:
            return variables.read(text)[1:] if variables.column(text) else variables.read(text)

        def spelt(text: str) -> str:
            return name_of(column) if (column := variables.column(text)) else variables.read(text.strip())[0].name

        outcome = against_the_first(left.strip())
        named = [against_the_first(text.strip()) for text in right.split("+")]
        predictors = [each for some in named for each in some]
        sources = [some[0].measure or some[0].column for some in (outcome, *named) if some]
        if len(outcome) != 1 or not all(named) or len(set(sources)) < len(sources):
            raise InputError(
                f"The model '{entry}' cannot be fitted. Name each variable once; a column needs two categories or "
                "more, and as the outcome one of them, as in Sex=F."
            )
        if len(predictors) > limits.MODEL_SLOPES:
            raise InputError(f"A model can have at most {limits.MODEL_SLOPES} slopes. Use fewer predictors.")
        return cls(outcome[0], tuple(predictors), tuple(map(spelt, right.split("+"))))

    @property
    def text(self) -> str:
        return f"{self.outcome.name}~{'+'.join(self.named_as)}"

    @property
    def label(self) -> str:
        linear = ", as a linear model of the share" if self.outcome.is_share else ""
        names = dict.fromkeys(each.column.name if each.column else each.label for each in self.predictors)
        return f"{self.outcome.label} on {listed(names)}{linear}"

    @property
    def _variables(self) -> tuple[Variable, ...]:
        return *self.predictors, self.outcome

    @property
    def _names(self) -> list[str]:
        return [f"{self.outcome.name}~{each.name}" for each in self.predictors]

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(each.measure for each in (self.outcome, *self.predictors) if each.measure)

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(each.column for each in self._variables if each.column)

    @property
    def located(self) -> tuple[Measure, ...]:
        return tuple(each.quantity for each in self._variables if each.quantity)

    @property
    def would_use_delta(self) -> bool:
        return bool(mechanisms_for(len(self._variables), 1, limits.MAX_DELTA)[0].delta)

    def questions(self, wishes: Mapping[str, float]) -> list[Question]:
        own, found = wishes.get(self.outcome.name, self.outcome.matters), []
        for name, predictor in zip(self._names, self.predictors, strict=True):
            matters = wishes.get(name, own and own / _span(predictor))
            found.append(
                Question(
                    measure=name,
                    statistics=("slope",),
                    label=self._label(predictor),
                    unit=self.outcome.unit,
                    matters=matters,
                    is_comparison=True,
                    grows_with=self.outcome.name,
                    shrinks_with=predictor.name,
                    keeps_usual_bounds=bool(self._least_spread),
                )
            )
        return found

    def _label(self, predictor: Variable) -> str:
        unit = "unit" if predictor.unit.casefold() in ("", predictor.label.casefold()) else predictor.unit
        what = f"for {predictor.label}" if predictor.is_share else f"per {unit} of {predictor.label}"
        if predictor.column and name_of(predictor.column) in self.named_as:
            what += f" against {predictor.column.categories[0]}"
        if len(self.named_as) > 1:
            what += ", adjusted"
        if self.outcome.is_share:
            what += " (linear model)"
        return f"{self.outcome.label} {what}"

    def _table(self, people: Respondents) -> Floats:
        return np.column_stack([each.of(people) for each in self._variables])

    def prepared(self, known: Known, epsilon: float, delta: float, add_up: AddUp) -> Statistic:
        scales = [known.scales[each.quantity.name] if each.quantity else None for each in self._variables]
        first, second = mechanisms_for(len(scales), epsilon, delta)
        return replace(self, pilot=measure_pilot(self._table, scales, known.people, first, add_up), correcting=second)

    def mechanism(self, epsilon: float) -> Mechanism:
        assert self.correcting
        return self.correcting

    @property
    def _is_skewed(self) -> bool:
        return bool(self.outcome.quantity and self.outcome.quantity.skewed)

    @property
    def _least_spread(self) -> float:
        """The least that bounds allow for in the outcome. As for a mean, a quiet group can hold a few who are not."""
        outcome = self.outcome.quantity
        return outcome.usual[1] if outcome and outcome.skewed and outcome.usual else 0

    def _bounds(self, known: Known) -> tuple[Floats, Floats]:
        """The bound on each influence (a large residual with much leverage), and the lengths of the sum's parts."""
        pilot, in_ball = self.pilot, bool(self.correcting and self.correcting.delta)
        assert pilot
        lengths = _IN_BALL if in_ball else np.ones(3)
        least = 2.6 + 0.6 * math.log(max(known.people, 200) / 200)
        least *= len(self.predictors) ** 0.35 if in_ball else 1.2
        affordable = (1.6 if self._is_skewed else 0.68) * math.sqrt(max(known.people, 1)) * lengths[0] / known.noise
        spread = max(pilot.residual, self._least_spread / pilot.spreads[-1])
        residual = least * max(affordable / least, 1) ** 0.6 * spread
        if self.outcome.is_share:  # a rare outcome's residual is far out, and must not be cut
            residual = max(residual, least / 2 * (1 + abs(pilot.means[-1])))
        rare = np.where([each.is_share for each in self.predictors], np.abs(pilot.means[:-1]), 0)
        return residual * np.sqrt(np.diag(pilot.precision)) * ((1 + rare) / (1 - rare)) ** 0.3, lengths

    def terms(self, people: Respondents, known: Known) -> Terms:
        assert self.pilot
        assert self.correcting
        table, (bounds, lengths) = self._table(people), self._bounds(known)
        influences = np.nan_to_num(self.pilot.influences(table)) / bounds
        size = np.linalg.norm(influences, 2 if self.correcting.delta else np.inf, axis=1, keepdims=True)
        terms = {_AMONG: lengths[2] * ~np.isnan(table).any(axis=1)}
        for name, column in zip(self._names, (influences / np.maximum(size, 1)).T, strict=True):
            terms |= {name: lengths[0] * column, f"{name}²": lengths[1] * column**2}
        return terms

    def count(self, totals: Totals) -> None:
        return None

    def estimates(self, totals: Totals, known: Known) -> list[Estimate]:
        pilot, (bounds, lengths) = self.pilot, self._bounds(known)
        assert pilot
        complete = Totals({_AMONG: totals.of[_AMONG] / lengths[2]}, totals.noise / lengths[2])
        people = max(min(complete.of[_AMONG], known.people + known.count.noise), 3)
        steps, squares = (np.array([totals.of[name + power] for name in self._names]) for power in ("", "²"))
        steps, noise = bounds / (lengths[0] * people) * steps, bounds / (lengths[0] * people) * totals.noise
        squares, doubt = bounds**2 / (lengths[1] * people) * squares, bounds**2 / (lengths[1] * people) * totals.noise
        # The variance is at least nearly what equal variances would give, and is padded by its own noise.
        equal = pilot.residual**2 * np.diag(pilot.precision)
        weight = equal**2 / (equal**2 + doubt**2)
        likely = np.maximum(weight * (squares - steps**2) + (1 - weight) * equal, 0.6 * equal)
        padded = likely + 0.4 * np.sqrt(weight) * doubt
        left = np.hypot(pilot.second_order(steps, noise), _PILOT_BIAS * steps)
        within = student_margin(people) * np.sqrt(padded / people + noise**2 + left**2)
        tail = (_SKEWED_TAIL if self._is_skewed else _TAIL) * min(people / 1000, 1)  # luck dwarfs it in a small group
        within += tail * np.sqrt(padded) * (np.sqrt(padded) / bounds) ** 1.5
        units, found = pilot.spreads[-1] / pilot.spreads[:-1], []
        for place, predictor in enumerate(self.predictors):
            value, half = (float(units[place] * each[place]) for each in (pilot.slopes + steps, within))
            steepest = _steepest(self.outcome, predictor)
            vague = is_drowned(complete.of[_AMONG], complete.noise) or not half < steepest
            found.append(
                Estimate(
                    measure=self._names[place],
                    statistic="slope",
                    value=None if vague else value,
                    low=-steepest if vague else value - half,
                    high=steepest if vague else value + half,
                    label=self._label(predictor),
                    unit=self.outcome.unit,
                    sampling=float(units[place] * student_margin(people) * np.sqrt(likely[place] / people)),
                    vague=vague,
                )
            )
        return [*found, counted(self.text, f"{self.label}, people with every variable", people, complete)]

    def plain(self, people: Respondents) -> dict[tuple[str, str], float]:
        table = self._table(people)
        table, slopes = table[~np.isnan(table).any(axis=1)], np.full(len(self.predictors), np.nan)
        if len(table) > len(self._variables):
            centred = table - table.mean(axis=0)
            slopes = np.linalg.lstsq(centred[:, :-1], centred[:, -1])[0]
        return {(name, "slope"): float(slope) for name, slope in zip(self._names, slopes, strict=True)}

    def misses(self, people: Respondents, figures: Figures, size: int) -> list[Floats]:
        """The normal equations at the estimated slopes. Those without a figure take whatever value suits."""
        table, wanted = self._table(people), [figures.get((name, "slope")) for name in self._names]
        complete, told = (
            np.asarray(~np.isnan(table).any(axis=1)),
            np.array([bool(each and not each.vague) for each in wanted]),
        )
        if not told.any() or complete.sum() <= len(self._variables):
            return []
        centred = np.where(complete[:, None], table - table[complete].mean(axis=0), 0)
        x, slopes = centred[:, :-1], np.array([(each and each.value) or 0.0 for each in wanted])
        residual = centred[:, -1] - x @ slopes
        residual -= x[:, ~told] @ np.linalg.lstsq(x[:, ~told], residual)[0]
        influences = x @ np.linalg.pinv(x.T @ x / complete.sum()) * residual[:, None]
        return [
            column * each.weight(size)
            for column, each in zip(influences.T, wanted, strict=True)
            if each and not each.vague
        ]


def _span(predictor: Variable) -> float:
    """The step in a predictor over which the outcome's own difference matters: a quarter of its range."""
    if not (measure := predictor.quantity):
        return 1
    quarter = (measure.range[1] - measure.range[0]) / 4
    return min(quarter, 2 * measure.usual[1]) if measure.usual else quarter  # nobody spans what a heart could do


def _steepest(outcome: Variable, predictor: Variable) -> float:
    """The steepest slope thought possible. It bounds the interval of a slope that has no figure."""
    low, high = outcome.quantity.range if outcome.quantity else (0, 1)
    return (high - low) / _span(predictor) * (5 if predictor.quantity else 2)
