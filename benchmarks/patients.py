"""`patients` on the cohort and on simulated people: usefulness, the truth of its intervals, its files, and speed.

python -m benchmarks.patients [usefulness] [widths] [coverage] [differences] [files] [speed]
"""

import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from core.data.curves import day_curves
from core.data.days import summarise_days
from core.data.readings import Readings
from core.data.selection import DayChoice, select
from core.data.simulator import simulate
from core.evaluation.metrics import tachycardia_utility
from core.evaluation.realism import measure_realism
from core.generators.setting import Setting
from core.generators.synthesis import Synthesis, respondents_of, synthesise
from core.importing.importer import read_files
from core.measures.people import measure_people
from core.privacy.randomness import SeededRandomness
from core.questions.estimates import Estimate, answer
from core.questions.intervals import student_margin
from core.questions.moments import Respondents
from core.questions.questions import Questions, pair_name

from .common import COHORT, machine, print_table
from .day_features import valid_days

SEEDS = range(200)
QUICK_SEEDS = range(1000)  # where no file is made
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
    found = answer(setting.questions, people, setting.epsilon, SeededRandomness(seed))
    return {(each.measure, each.statistic): each for each in found if each.group == group}


def plain_figures(questions: Questions, people: Respondents, ddof: int = 0) -> dict[Key, float]:
    table = pd.DataFrame({each.name: np.clip(people.values[each.name], *each.bounds) for each in questions.measures})
    figures = {(name, "mean"): table[name].mean() for name in table} | {
        (name, "sd"): table[name].std(ddof=ddof) for name in table
    }
    return figures | {
        (pair_name(pair), "correlation"): table[pair[0].name].corr(table[pair[1].name]) for pair in questions.pairs
    }


def usefulness() -> None:
    truth, rows = measure_people(day_curves(cohort())).mean("minutes"), []
    for setting in (patients(1, "minutes"), Setting.of("cohort", 1)):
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
        rows.append([f"`{setting.generator.name}`", f"{tu:.3f}", f"{peak:.0f}", f"{slow:.0f}"])
    real = [curve.rate for days in day_curves(cohort()).values() for curve in days.values()]
    rows.append(
        ["raw", "", f"{np.mean([day.max() for day in real]):.0f}", f"{np.mean([(day < 50).sum() for day in real]):.0f}"]
    )
    print_table(["ε = 1, tachycardia minutes alone", "Median TU", "A day's highest rate", "Minutes below 50 bpm"], rows)


def widths() -> None:
    rows = []
    simulated = respondents_of(simulate(people=1000, days=3, seed=1, per_minute=True), patients(1, THREE))
    real = respondents_of(cohort(), patients(1, THREE))
    resampled = real.where(np.random.default_rng(0).integers(45, size=1000))
    for name, people, epsilon in (("the cohort", real, 3), ("simulated", simulated, 1), ("resampled", resampled, 1)):
        runs, size = [estimated(patients(epsilon, THREE), people, seed) for seed in QUICK_SEEDS], len(people.cell)
        raw = {key: student_margin(size) * np.std(values, ddof=1) / size**0.5 for key, values in people.values.items()}
        ratios = (np.median([run[key, "mean"].within for run in runs]) / raw[key] for key in raw)
        rows.append([f"{name}, {size:,} people, ε = {epsilon}", *(f"{ratio:.2f}" for ratio in ratios)])
    print_table(["Median width over the raw data's own", *THREE.split(",")], rows)


def coverage() -> None:
    """The population is the cohort's 45 people; groups are drawn from it with replacement."""
    for keep in (THREE, EIGHT):
        rows = []
        population = respondents_of(cohort(), patients(1, keep))
        for size in (15, 45, 1000):
            rows.append([size])
            for epsilon in (0.5, 1, 3, 10):
                setting, covered = patients(epsilon, keep, pairs=PAIR), Counter[Key]()
                truth = plain_figures(setting.questions, population)
                for seed in QUICK_SEEDS:
                    drawn = population.where(np.random.default_rng([size, seed]).integers(45, size=size))
                    found = estimated(setting, drawn, seed)
                    covered.update(key for key, value in truth.items() if found[key].low <= value <= found[key].high)
                worst = (min(covered[key] for key in truth if key[1] == kind) for kind in ("mean", "sd", "correlation"))
                rows[-1].append(" / ".join(f"{100 * count / len(QUICK_SEEDS):.1f}" for count in worst))
        print(f"{len(keep.split(','))} measures and a pair: per cent covered, for the worst mean / SD / correlation.\n")
        print_table(["People", "ε = 0.5", "1", "3", "10"], rows)


def differences() -> None:
    population, rows = respondents_of(cohort(), patients(1, THREE)), []
    for size, epsilon, gap in ((45, 1, 0), (45, 3, 0), (200, 1, 0), (200, 3, 0), (200, 3, 5)):
        setting, claimed = patients(epsilon, THREE, groups="Arm=A,B"), Counter[str]()
        for seed in QUICK_SEEDS:
            rng = np.random.default_rng([size, seed])
            drawn = population.where(np.arange(45) if size == 45 else rng.integers(45, size=size))
            arm = rng.permutation(size) % 2
            values = {name: column + gap * (name != "minutes") * (0.5 - arm) for name, column in drawn.values.items()}
            found = estimated(setting, Respondents(values, arm), seed, "Arm=A - Arm=B")
            claimed.update(name for (name, _), each in found.items() if not each.low <= 0 <= each.high)
        rows.append(
            [size, epsilon, gap, *(f"{100 * claimed[name] / len(QUICK_SEEDS):.1f}" for name in THREE.split(","))]
        )
    print_table(
        ["People", "ε", "True difference in rates (bpm)", *(f"Claimed: {name} (%)" for name in THREE.split(","))], rows
    )

    facts, rows = pd.read_csv(COHORT.with_name("people.csv"), dtype=str), []
    a1c = next(column for column in facts if "a1c" in column.lower())
    about = {f"{int(row['subject']):03d}": dict(row.dropna()) for _, row in facts.iterrows()}
    readings = Readings(
        **{name: getattr(cohort(), name) for name in ("ids", "person", "second", "rate", "activity")}, about=about
    )
    for keep, groups in ((THREE, "Gender=F,M"), (THREE, f"{a1c}=cut:5.7,6.5"), ("rest_minutes", "")):
        rows.append([groups or keep])
        for epsilon in (1, 3):
            setting, covered = patients(epsilon, keep, groups=groups), Counter[tuple[str, ...]]()
            people = respondents_of(readings, setting)
            members = {name: np.isin(people.cell, cells) for name, cells in setting.questions.groups.reported.items()}
            truth = {
                (*key, name): value
                for name, own in members.items()
                if own.any()
                for key, value in plain_figures(setting.questions, people.where(own), 1).items()
            }
            for seed in QUICK_SEEDS:
                for each in answer(setting.questions, people, epsilon, SeededRandomness(seed)):
                    key = each.measure, each.statistic, each.group
                    covered[key] += key in truth and each.low <= truth[key] <= each.high
            rows[-1].append(f"{100 * min(covered[key] for key in truth) / len(QUICK_SEEDS):.1f}")
    print_table(["The cohort: worst coverage of a raw figure (%)", "ε = 1", "ε = 3"], rows)
    print(f"Tachycardia minutes at rest, raw: {np.nanmean(people.values['rest_minutes']):.2f}\n")


def files() -> None:
    raw, rows = [curve for days in day_curves(cohort()).values() for curve in days.values()], []
    for epsilon in (3, 10):
        setting, misses, realistic = patients(epsilon, EIGHT, pairs=PAIR), [], 0
        for seed in SEEDS:
            result = trial(cohort(), setting, seed)
            told = {(each.measure, each.statistic): each.value for each in result.estimates}
            found = plain_figures(setting.questions, respondents_of(result.readings, setting), 1)
            misses.append(
                [
                    max(abs(found[name, "mean"] - told[name, "mean"]) / told[name, "sd"] for name in EIGHT.split(",")),
                    max(abs(found[name, "sd"] / told[name, "sd"] - 1) for name in EIGHT.split(",")),
                    abs(found[PAIR, "correlation"] - told[PAIR, "correlation"]),
                ]
            )
            made = [curve for days in day_curves(result.readings).values() for curve in days.values()]
            realistic += measure_realism(raw, made).realistic
        within = np.mean(np.array(misses) <= [0.1, 0.15, 0.1], axis=0)
        figures = (f"{miss:.2f} ({share:.0%})" for miss, share in zip(np.median(misses, axis=0), within, strict=True))
        rows.append([epsilon, *figures, f"{realistic / len(SEEDS):.0%}"])
    print("Eight measures: the median of each file's worst miss, and the share of files within the stated margin.\n")
    print_table(["ε", "Means (0.1 SD)", "Spreads (15%)", "Correlation (0.1)", "Realistic"], rows)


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
    parts = {part.__name__: part for part in (speed, usefulness, widths, coverage, differences, files)}
    print(f"{machine()}; {len(SEEDS)} seeds for files, {len(QUICK_SEEDS):,} for estimates\n")
    for name in sys.argv[1:] or parts:
        parts[name]()
