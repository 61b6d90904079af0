"""Small comparisons for tests: made-up outcomes, and real comparisons worked off in the test's own process."""

from functools import partial
from importlib import import_module

import numpy as np

from core.comparisons.comparison import Comparison
from core.comparisons.design import Design
from core.data.readings import Readings
from core.data.selection import DayChoice
from core.data.simulator import simulate
from core.evaluation.attacks.results import AttackReport, AttackResult
from core.evaluation.outcomes import PIF_STOPS, CurveTrial, Trial, outcome_type
from core.evaluation.scores import Scoring
from core.generators.setting import Setting
from core.runs.task import Context
from core.signals.people import Measured
from core.signals.registry import MINUTE_MEASURES

IDS = ("=SUM(A1)", "zq-bert", "zq-cleo", "zq-dora")


def outcome(generator, epsilon, runs, *, raw=(100, 100, 100), attack=None, fine=False, **choices):
    """`runs` holds each run's tachycardia minutes: one number for everyone, or one for each person."""

    def measures(minutes):
        values = dict.fromkeys(MINUTE_MEASURES, np.zeros(len(raw))) | {"minutes": np.zeros(len(raw)) + minutes}
        return Measured(tuple(map(str, range(len(raw)))), values)

    setting = Setting.of(generator, epsilon, **choices)
    tp = np.full((len(raw), len(PIF_STOPS) + 1), 0.5)
    trial = Trial if setting.generator.makes_new_people else partial(CurveTrial, curves=tp)
    trials = tuple(trial(seed=seed, seconds=1.0, measures=measures(each)) for seed, each in enumerate(runs))
    kind = outcome_type(setting)
    return kind(setting=setting, raw=measures(raw), trials=trials, scoring=Scoring(), attack=attack, fine=fine)


def attack_report(**bounds):
    """For each attack's name, its (success, upper end)."""
    ceiling = {"raw": 1.0, "raw_low": 0.9, "raw_high": 1.0, "chance": 0.25, "people": ()}
    attacks = (AttackResult(name=name, success=s, low=0.0, high=high, **ceiling) for name, (s, high) in bounds.items())
    return AttackReport(attacks=tuple(attacks), people=4, rounds=20)


def study_readings():
    made = simulate(people=len(IDS), days=2, seed=20, per_minute=True)
    return Readings.of(IDS, made.person, made.second, made.rate)


def small_comparison(runs, generators=("timeblind", "patients", "laplace"), epsilons=(1, 5), repeats=2, fine=0):
    dataset = runs.datasets.add(study_readings(), "Trial ward")
    design = Design.of([Setting.of(name, 1) for name in generators], epsilons, repeats, fine)
    return Comparison(dataset, design, DayChoice(study_day=1), DayChoice())


def work(runs, most=None):
    """What a worker would do. Returns the tasks that it ran."""
    done = []
    while len(done) != most and (claimed := runs.queue.claim("test-0", slots=1)):
        task = claimed[0]
        folder = runs.cache.draft(task, "test-0")
        folder.mkdir(parents=True)
        context = Context(workspace=runs.workspace, folder=folder, report=lambda _: None, watched=lambda: False)
        runs.finish(task, "test-0", import_module(f"core.runs.kinds.{task.kind}").run(task.payload, context))
        done.append(task)
    return done
