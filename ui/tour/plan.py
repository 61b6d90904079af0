"""The runs behind the tour. They are ordinary trials and attacks, so every figure on screen is the product's own."""

from dataclasses import dataclass
from functools import cached_property

from core.data.curves import Curve, single_day_curves
from core.data.datasets import Dataset
from core.data.selection import DayChoice, Selection, select
from core.data.simulator.people import DIAGNOSES
from core.errors import InputError
from core.evaluation.attacks.results import AttackReport
from core.evaluation.scores import Score, Scoring, score_curves
from core.generators.setting import Setting
from core.generators.synthesis import Synthesis
from core.learn.units import WEARER
from core.questions.columns import Column
from core.runs.attacks import AttackSpec
from core.runs.service import Runs
from core.runs.spec import RunSpec
from core.runs.task import Task

from ..shell.data_in_use import cohort_dataset

CHART_HEIGHT = 420
EPSILON = 2.0
NOISE_EPSILONS = (1.0, 5.0, 10.0)
MEASURE = "resting_rate"
DIAGNOSIS = Column("Diagnosis", tuple(DIAGNOSES))
_ROUNDS = 10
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
        return select(self.sample.days, DayChoice(study_day=1))

    @cached_property
    def raw(self) -> Curve:
        return single_day_curves(self.sample.readings(self.selection))[WEARER]

    def noisy(self, epsilon: float) -> RunSpec:
        return RunSpec(self.sample.hash, self.selection, Setting.of("laplace", epsilon))

    @cached_property
    def group(self) -> Dataset:
        return cohort_dataset(self.runs)

    @cached_property
    def patients(self) -> RunSpec:
        setting = Setting.of("patients", EPSILON, options={"keep": MEASURE, "groups": DIAGNOSIS.text})
        return RunSpec(self.group.hash, select(self.group.days, DayChoice(), all_days=True), setting)

    @cached_property
    def attacks(self) -> list[AttackSpec]:
        """The attacks on plain noise and on new people."""
        noisy = AttackSpec.of(self.sample, self.noisy(NOISE_EPSILONS[1]).setting)
        return [noisy, AttackSpec.of(self.group, self.patients.setting, rounds=_ROUNDS)]

    def noise_tasks(self) -> list[Task]:
        return [self.noisy(epsilon).task for epsilon in NOISE_EPSILONS]

    def patients_tasks(self) -> list[Task]:
        return [self.patients.task]

    def attack_tasks(self) -> list[Task]:
        return [attack.task for attack in self.attacks]

    def synthesis(self, spec: RunSpec) -> Synthesis:
        if (synthesis := self.runs.cache.synthesis(spec)) is None:
            raise InputError(_GONE)
        return synthesis

    def trial(self, spec: RunSpec) -> Trial:
        curve = single_day_curves(self.synthesis(spec).readings.only([WEARER]))[WEARER]
        return Trial(curve, score_curves(self.raw, curve, Scoring()))

    def report(self, attack: AttackSpec) -> AttackReport:
        if (report := attack.report(self.runs)) is None:
            raise InputError(_GONE)
        return report
