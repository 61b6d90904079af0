"""`patients` on the cohort and on simulated people: usefulness and speed. coverage.py tests its intervals.

python -m benchmarks.patients [usefulness] [speed]
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import cache

import numpy as np

from core.data.curves import day_curves
from core.data.days import summarise_days
from core.data.readings import Readings
from core.data.selection import DayChoice, select
from core.data.simulator import simulate
from core.evaluation.metrics import tachycardia_utility
from core.generators.setting import Setting
from core.generators.synthesis import Synthesis, respondents_of, synthesise
from core.importing.importer import read_files
from core.privacy.randomness import SeededRandomness
from core.questions.estimates import Estimate
from core.questions.planner import answer
from core.questions.respondents import Respondents
from core.signals.people import measure_people

from .common import COHORT, machine, print_table
from .day_features import valid_days

SEEDS = range(50)
THREE = "minutes,mean_rate,resting_rate"
EIGHT = f"{THREE},peak_rate,night_day,episodes,episode_length,sustained_episodes"
PAIR = "minutes:resting_rate"

Key = tuple[str, str]  # a measure and a statistic


@cache
def cohort() -> Readings:
    """Its valid days, with activity where the files have it."""
    everything = read_files([COHORT, COHORT.with_name("activity.csv.gz")]).readings
    return select(summarise_days(everything), DayChoice(), all_days=True).take(everything)


def patients(epsilon: float, keep: str, **options: str) -> Setting:
    return Setting.of("patients", epsilon, options={"keep": keep, **options})


def trial(readings: Readings, setting: Setting, seed: int) -> Synthesis:
    return synthesise(readings, setting, SeededRandomness(seed))


def estimated(setting: Setting, people: Respondents, seed: int, group: str = "all") -> dict[Key, Estimate]:
    found = answer(setting.request, people, setting.epsilon, SeededRandomness(seed))
    return {(each.measure, each.statistic): each for each in found if each.group == group}


def usefulness() -> None:
    truth, rows = measure_people(day_curves(cohort())).mean("minutes"), []
    for setting in (patients(1, "minutes"), patients(3, "minutes")):
        made = []
        for seed in SEEDS:
            output = trial(cohort(), setting, seed).readings
            days = valid_days(output)[0]
            made.append(
                [
                    tachycardia_utility(truth, (days > 100).sum(axis=1).mean()),
                    np.nanmax(days, axis=1).mean(),
                    (days < 50).sum(axis=1).mean(),
                ]
            )
        tu, peak, slow = np.median(made, axis=0)
        rows.append([f"ε = {setting.epsilon:g}", f"{tu:.3f}", f"{peak:.0f}", f"{slow:.0f}"])
    real = [curve.rate for days in day_curves(cohort()).values() for curve in days.values()]
    rows.append(
        ["raw", "", f"{np.mean([day.max() for day in real]):.0f}", f"{np.mean([(day < 50).sum() for day in real]):.0f}"]
    )
    print_table(["Tachycardia minutes alone", "Median TU", "A day's highest rate", "Minutes below 50 bpm"], rows)


def speed() -> None:
    rows = []
    for people in (45, 1000):
        readings = simulate(people=people, days=7, seed=1, per_minute=True)
        for keep in (THREE, EIGHT):
            setting = patients(3, keep)
            measured = respondents_of(readings, setting)
            answering, making = _cpu_seconds(estimated, setting, measured), _cpu_seconds(trial, readings, setting)
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
            rows.append([people, len(keep.split(",")), f"{1000 * answering:.1f}", f"{making:.1f}", f"{peak:.2f}"])
    print_table(["People × 7 days", "Measures", "Estimates (ms)", "The whole run (s)", "Peak so far (GB)"], rows)


def _cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    """The median over three seeds."""
    taken = []
    for seed in range(3):
        began = time.process_time()
        work(*arguments, seed)
        taken.append(time.process_time() - began)
    return float(np.median(taken))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, usefulness)}
    print(f"{machine()}; {len(SEEDS)} seeds\n")
    for name in sys.argv[1:] or parts:
        parts[name]()
