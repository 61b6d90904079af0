"""What the runs of one setting came to, kept small enough to score again at once."""

import math
import statistics
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from ..arrays import Floats
from ..data.curves import EMPTY_CURVE, TACHYCARDIA_BPM, Curve, People
from ..generators.setting import Setting
from ..privacy.guarantee import epsilon_text
from ..questions.checks import Check, check
from ..questions.estimates import Estimate
from ..questions.request import Request
from ..signals.people import Measured, measure_people
from . import metrics
from .analyses import Finding, invented, judge
from .attacks.results import AttackReport
from .scores import Scoring

PIF_STOPS = tuple(half / 2 for half in range(1, 21))  # those of the slider


def pifs_for(scoring: Scoring) -> tuple[float, ...]:
    return tuple(sorted({*PIF_STOPS, scoring.pif}))


def threshold_of(setting: Setting) -> float:
    return float(dict(setting.options).get("threshold", TACHYCARDIA_BPM))


def checks_of(setting: Setting, request: Request | None, estimates: Sequence[Estimate]) -> list[Check]:
    """The verdicts on the study's questions or, with no study, on the setting's own."""
    if not (held_to := request or setting.request):
        return []
    return check(held_to, estimates if threshold_of(setting) == held_to.threshold else ())


@dataclass(frozen=True, kw_only=True)
class TrialScores:
    """A trial or a release, summed up so that it names nobody. A figure for one person is the median over people."""

    answered: float | None = None  # the share of the request's questions
    tu: float | None = None
    worst_tu: float | None = None
    tp: float | None = None
    routine_similarity: float | None = None
    raw_minutes: float | None = None
    synthetic_minutes: float | None = None
    realism: str | None = None  # this and the average days are kept where a report shows them
    raw_day: Sequence[float | None] | None = None
    raw_day_step: float | None = None  # what version 0.1.0 rounded that to
    synthetic_day: Sequence[float | None] | None = None
    met: Mapping[str, bool | None] | None = None  # by criterion: all that a withdrawal leaves


@dataclass(frozen=True, eq=False, kw_only=True)
class Trial:
    measures: Measured
    estimates: Sequence[Estimate] = ()
    seed: int = 0
    seconds: float = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveTrial(Trial):
    """Its measures and curves are in the order of the raw people."""

    curves: Floats  # for each person, TP at each of `pifs_for` and then routine similarity


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome(ABC):
    """What both kinds of outcome have, and the criteria read. Its tables have a row for each run."""

    setting: Setting
    raw: Measured
    trials: tuple[Trial, ...]
    scoring: Scoring
    attack: AttackReport | None = None
    fine: bool = False  # a single run of the fine sweep: drawn, but never recommended

    @staticmethod
    @abstractmethod
    def trial(raw: People, made: People, scoring: Scoring) -> Trial:
        """Score one run's synthetic people."""

    @abstractmethod
    def _minutes(self, measures: Measured) -> Floats:
        """The tachycardia minutes of each column."""

    @property
    def attack_ceiling(self) -> float | None:
        return self.attack.ceiling if self.attack else None

    def checks(self, request: Request | None = None) -> list[list[Check]]:
        """For each run, the questions that the setting is held to."""
        return [checks_of(self.setting, request, each.estimates) for each in self.trials]

    def findings(self) -> list[Finding]:
        return judge(self.raw, [trial.measures for trial in self.trials], self.setting)

    @property
    def keeps_minutes(self) -> bool:
        return "minutes" not in invented(self.setting)

    def scores(self, within_minutes: float | None = None, request: Request | None = None) -> list[TrialScores]:
        kept = self.keeps_minutes
        return [
            TrialScores(
                answered=statistics.fmean(each["answered"] for each in checks) if checks else None,
                tu=_median(tu) if kept else None,
                raw_minutes=float(self.raw_minutes.mean()) if kept else None,
                synthetic_minutes=float(minutes.mean()) if kept else None,
            )
            for tu, minutes, checks in zip(self._tu(within_minutes), self.minutes, self.checks(request), strict=True)
        ]

    def _tu(self, within_minutes: float | None) -> Floats:
        return np.where(np.abs(self.minutes - self.raw_minutes) <= (within_minutes or 0), 1.0, self.tu)

    @cached_property
    def raw_minutes(self) -> Floats:
        return self._minutes(self.raw)

    @cached_property
    def minutes(self) -> Floats:
        return np.array([self._minutes(trial.measures) for trial in self.trials])

    @cached_property
    def tu(self) -> Floats:
        return np.vectorize(metrics.tachycardia_utility, otypes=[float])(self.raw_minutes, self.minutes)


class GroupOutcome(Outcome):
    """New people and estimates match no real person, so they have no TP, and one column: the group's mean."""

    @staticmethod
    def trial(raw: People, made: People, scoring: Scoring) -> Trial:
        return Trial(measures=measure_people(made, scoring.threshold))

    def _minutes(self, measures: Measured) -> Floats:
        minutes = np.nan_to_num(measures.values.get("minutes", np.empty(0)))  # a request need not ask for them
        return np.array([minutes.mean() if len(minutes) else 0.0])


class CurveOutcome(Outcome):
    """Each person's synthetic day is set against their real one, so there is a column for each person."""

    trials: tuple[CurveTrial, ...]

    @staticmethod
    def trial(raw: People, made: People, scoring: Scoring) -> CurveTrial:
        rows = []
        for name in raw:
            real, synthetic = _only_day(raw, name), _only_day(made, name)
            errors = metrics.slope_errors(real, synthetic, scoring.minutes)[1]  # the slow part, once for all PIFs
            tps = [metrics.tachycardia_privacy(errors, pif) for pif in pifs_for(scoring)]
            rows.append([*tps, metrics.routine_similarity(real, synthetic)])
        return CurveTrial(measures=measure_people(made, scoring.threshold).of(list(raw)), curves=np.array(rows, float))

    def _minutes(self, measures: Measured) -> Floats:
        return np.nan_to_num(measures["minutes"])

    def scores(self, within_minutes: float | None = None, request: Request | None = None) -> list[TrialScores]:
        rows = zip(super().scores(within_minutes, request), self._tu(within_minutes), self.tp, self.trials, strict=True)
        return [
            replace(scores, worst_tu=float(tu.min()), tp=_median(tp), routine_similarity=_median(trial.curves[:, -1]))
            for scores, tu, tp, trial in rows
        ]

    @cached_property
    def tp(self) -> Floats:
        return self.tp_at(self.scoring.pif)

    @property
    def ratio(self) -> Floats:
        return np.vectorize(metrics.ratio, otypes=[float])(self.tp, self.tu, self.scoring.weight)

    def tp_at(self, pif: float) -> Floats:
        column = pifs_for(self.scoring).index(pif)
        return np.array([trial.curves[:, column] for trial in self.trials])


def outcome_type(setting: Setting) -> type[Outcome]:
    return GroupOutcome if setting.generator.makes_new_people else CurveOutcome


def _only_day(people: People, name: str) -> Curve:
    return next(iter(people.get(name, {}).values()), EMPTY_CURVE)


def _median(values: Floats) -> float | None:
    known = [value for value in values.tolist() if not math.isnan(value)]
    return statistics.median(known) if known else None


def epsilon_basis(setting: Setting) -> str:
    """What follows "ε" on an axis. Two settings' ε can be set side by side only where this is the same."""
    if not setting.generator.replaces_values:
        return f"per {setting.unit}"
    params = setting.parameters(people=0)
    times = setting.generator.full_range_epsilon(params) / setting.epsilon
    return (
        "per reading's value" if math.isclose(times, 1) else f"per {params.domain.width / times:.3g} bpm of a reading"
    )


def describe(setting: Setting) -> str:
    """A setting's name, with its options and its full-range ε where either would otherwise be overlooked."""
    full = setting.generator.full_range_epsilon(setting.parameters(people=0))
    text = f"{setting.generator.label} at ε = {setting.epsilon:g} {epsilon_basis(setting)}"
    if not math.isclose(full, setting.epsilon):
        return f"{text} (ε = {epsilon_text(full)} for the whole reading)"
    usual = Setting.of(setting.generator, setting.epsilon).all_options
    changed = [f"{name} = {value}" for name, value in setting.all_options.items() if value != usual[name]]
    return f"{text} ({', '.join(changed)})" if changed else text


def mean_interval(
    values: Floats | Sequence[float], most: float = 1.0, least: float = 0.0
) -> tuple[float, float, float]:
    """The mean and its 95% interval (Student's t), cut to least..most. One value has no interval: NaN."""
    mean, runs = float(np.mean(values)), len(values)
    if runs < 2:
        return mean, math.nan, math.nan
    margin = float(stdtrit(runs - 1, 0.975) * np.std(values, ddof=1) / math.sqrt(runs))
    return mean, max(least, mean - margin), min(most, mean + margin)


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
