"""What the runs of one setting came to, kept small enough to score again at once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats
from ..data.curves import EMPTY_CURVE, Curve
from ..generators.setting import Setting
from ..measures.people import Measured
from ..privacy.guarantee import epsilon_text
from . import metrics
from .attacks.results import AttackReport
from .scores import Scoring

PIF_STOPS = tuple(half / 2 for half in range(1, 21))  # those of the slider


def pifs_for(scoring: Scoring) -> tuple[float, ...]:
    return tuple(sorted({*PIF_STOPS, scoring.pif}))


def tp_table(raw: Mapping[str, Curve], synthetic: Mapping[str, Curve], scoring: Scoring) -> Floats:
    """TP of each person at each of `pifs_for`. The splines are the slow part, and are fitted once for all PIFs."""
    pifs = pifs_for(scoring)
    errors = (metrics.slope_errors(raw[name], synthetic.get(name, EMPTY_CURVE), scoring.minutes)[1] for name in raw)
    return np.array([[metrics.tachycardia_privacy(own, pif) for pif in pifs] for own in errors])


@dataclass(frozen=True, eq=False, kw_only=True)
class Trial:
    seed: int
    seconds: float
    measures: Measured  # in the order of the raw people, unless the generator makes new ones
    tp: Floats | None  # from `tp_table`; None for new people


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    """Tables have a row for each run and a column for each person; for new people, one column for the group."""

    setting: Setting
    raw: Measured
    trials: tuple[Trial, ...]
    scoring: Scoring
    attack: AttackReport | None = None
    fine: bool = False  # a single run of the fine sweep: drawn, but never recommended

    @property
    def as_group(self) -> bool:
        return self.setting.generator.makes_new_people

    @cached_property
    def raw_minutes(self) -> Floats:
        return self._minutes(self.raw)

    @cached_property
    def minutes(self) -> Floats:
        return np.array([self._minutes(trial.measures) for trial in self.trials])

    @cached_property
    def tu(self) -> Floats:
        return np.vectorize(metrics.tachycardia_utility, otypes=[float])(self.raw_minutes, self.minutes)

    @cached_property
    def tp(self) -> Floats:
        return self.tp_at(self.scoring.pif)

    @property
    def ratio(self) -> Floats:
        return np.vectorize(metrics.ratio, otypes=[float])(self.tp, self.tu, self.scoring.weight)

    def tp_at(self, pif: float) -> Floats:
        """NaN for new people, who have no raw curve to be compared with."""
        column = pifs_for(self.scoring).index(pif)
        return np.array([[np.nan] if trial.tp is None else trial.tp[:, column] for trial in self.trials])

    def _minutes(self, measures: Measured) -> Floats:
        minutes = measures["minutes"]
        return np.array([minutes.mean() if len(minutes) else 0.0]) if self.as_group else minutes


def epsilon_basis(setting: Setting) -> str:
    """What follows "ε" on an axis. Two settings' ε can be set side by side only where this is the same."""
    if not setting.generator.replaces_values:
        return f"per {setting.unit}"
    plan = setting.plan(people=0)
    times = setting.generator.full_range_epsilon(plan) / setting.epsilon
    return "per reading's value" if math.isclose(times, 1) else f"per {plan.domain.width / times:.3g} bpm of a reading"


def describe(setting: Setting) -> str:
    """A setting's name, with its options and its full-range ε where either would otherwise be overlooked."""
    full = setting.generator.full_range_epsilon(setting.plan(people=0))
    text = f"{setting.generator.label} at ε = {setting.epsilon:g} {epsilon_basis(setting)}"
    if not math.isclose(full, setting.epsilon):
        return f"{text} (ε = {epsilon_text(full)} for the whole reading)"
    usual = dict(Setting.of(setting.generator, setting.epsilon).options)
    changed = [f"{name} = {value}" for name, value in setting.options if value != usual[name]]
    return f"{text} ({', '.join(changed)})" if changed else text


def mean_interval(values: Floats | Sequence[float], most: float = 1.0) -> tuple[float, float, float]:
    """The mean over runs and its 95% interval (Student's t), cut to 0..most. One run has no interval: NaN."""
    mean, runs = float(np.mean(values)), len(values)
    if runs < 2:
        return mean, math.nan, math.nan
    margin = float(stdtrit(runs - 1, 0.975) * np.std(values, ddof=1) / math.sqrt(runs))
    return mean, max(0.0, mean - margin), min(most, mean + margin)


def distinguishable(first: Floats, second: Floats) -> bool:
    """Whether two settings' means differ by more than their runs do (Welch's test at 5%)."""
    if min(len(first), len(second)) < 2:
        return False
    variances = np.array([np.var(values, ddof=1) / len(values) for values in (first, second)])
    gap = abs(first.mean() - second.mean())
    if variances.sum() < 1e-18:
        return bool(gap > 1e-9)
    freedom = variances.sum() ** 2 / (variances**2 / [len(first) - 1, len(second) - 1]).sum()
    return bool(gap > stdtrit(freedom, 0.975) * math.sqrt(variances.sum()))
