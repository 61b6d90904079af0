"""The runs behind the tour. They are ordinary trials and attacks, so every figure on screen is the product's own."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from core.data.curves import Curve, single_day_curves
from core.data.datasets import Dataset
from core.data.selection import Request, Selection, select
from core.errors import InputError
from core.evaluation.attacks.results import AttackReport
from core.evaluation.scores import Score, Scoring, score_curves
from core.generators.setting import Setting
from core.learn.units import WEARER
from core.runs.attacks import AttackSpec
from core.runs.service import Runs
from core.runs.spec import RunSpec
from core.runs.task import Task

CHART_HEIGHT = 420
EPSILON = 1.0
NOISE_EPSILONS = (1.0, 5.0, 10.0)
COST_EPSILONS = (0.1, 0.3, 1.0, 3.0)
TRIALS = 9  # one trial can be lucky; an odd number has a middle one
_GONE = "The tour's results have just been cleared from the cache. Reload the page to make them again."


@dataclass(frozen=True)
class Trial:
    curve: Curve
    score: Score


@dataclass(frozen=True)
class Tour:
    runs: Runs
    sample: Dataset

    @cached_property
    def selection(self) -> Selection:
        return select(self.sample.days, Request(study_day=1))

    @cached_property
    def raw(self) -> Curve:
        return single_day_curves(self.sample.readings(self.selection))[WEARER]

    def noisy(self, epsilon: float) -> RunSpec:
        return RunSpec(self.sample.hash, self.selection, Setting.of("laplace", epsilon))

    def synthetic(self, epsilon: float = EPSILON) -> list[RunSpec]:
        setting = Setting.of("timeblind", epsilon)
        return [RunSpec(self.sample.hash, self.selection, setting, seed) for seed in range(TRIALS)]

    @cached_property
    def attacks(self) -> list[AttackSpec]:
        """On plain noise, and on synthetic days."""
        return [AttackSpec.of(self.sample, spec.setting) for spec in (self.noisy(EPSILON), self.synthetic()[0])]

    def noise_tasks(self) -> list[Task]:
        return [self.noisy(epsilon).task for epsilon in NOISE_EPSILONS]

    def synthetic_tasks(self) -> list[Task]:
        return [spec.task for spec in self.synthetic()]

    def attack_tasks(self) -> list[Task]:
        return [attack.task for attack in self.attacks]

    def cost_tasks(self) -> list[Task]:
        return [spec.task for epsilon in COST_EPSILONS for spec in self.synthetic(epsilon)]

    def trial(self, spec: RunSpec) -> Trial:
        if (synthesis := self.runs.cache.synthesis(spec)) is None:
            raise InputError(_GONE)
        curve = single_day_curves(synthesis.readings.only([WEARER]))[WEARER]
        return Trial(curve, score_curves(self.raw, curve, Scoring()))

    def count_error(self, epsilon: float) -> float:
        """By how many tachycardia minutes the synthetic days miss, on average."""
        scores = [self.trial(spec).score for spec in self.synthetic(epsilon)]
        return fmean(abs(score.synthetic_minutes - score.raw_minutes) for score in scores)

    def report(self, attack: AttackSpec) -> AttackReport:
        if (report := attack.report(self.runs)) is None:
            raise InputError(_GONE)
        return report
