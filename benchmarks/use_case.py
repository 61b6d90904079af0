"""`timeblind` on real data: utility, realism, speed and attacks.

python -m benchmarks.use_case [timeblind] [attacks]
"""

import sys
from collections.abc import Callable, Sequence

import numpy as np

from core.data.curves import day_curves, minute_means, single_day_curves
from core.data.days import summarise_days
from core.data.readings import Readings
from core.evaluation.attacks.rounds import linkage_rounds
from core.evaluation.attacks.suite import run_attacks
from core.evaluation.realism import measure_realism
from core.evaluation.scores import Scoring, score_curves
from core.generators.setting import Setting
from core.generators.synthesis import Synthesis, synthesise
from core.importing.importer import read_files
from core.privacy.randomness import SeededRandomness

from .common import BENCHMARK_DAY, FITABASE, machine, print_table

SEEDS = range(20)
ATTACK_ROUNDS = 100  # 20 rounds of 7 people carry about 3 points of luck


def run(readings: Readings, setting: Setting, seed: int) -> Synthesis:
    return synthesise(readings, setting, SeededRandomness(seed))


def medians(table: Sequence[Sequence[float | None]], digits: Sequence[int]) -> list[str]:
    return [f"{value:.{n}f}" for value, n in zip(np.median(np.array(table, float), axis=0), digits, strict=True)]


def timeblind() -> None:
    readings = read_files([BENCHMARK_DAY]).readings
    rows = []
    for generator, epsilon in (("timeblind", 1), ("timeblind", 0.5), ("mwem", 1), ("laplace", 1)):
        runs = [run(readings, Setting.of(generator, epsilon), seed) for seed in SEEDS]
        figures: dict[str, list[list[float | None]]] = {}
        for result in runs:
            made = single_day_curves(result.readings)
            for name, raw in single_day_curves(readings).items():
                score, realism = score_curves(raw, made[name], Scoring()), measure_realism(raw, made[name])
                texture = [realism.synthetic.autocorrelation, realism.synthetic.mean_step, realism.rate_distance]
                scores = [score.tp, score.tu, score.ratio, score.routine_similarity]
                figures.setdefault(name, []).append([*scores, *texture, result.seconds])
        groups = {"all": [row for own in figures.values() for row in own]}
        for name, table in (figures | groups if generator == "timeblind" else groups).items():
            label = f"{epsilon:g} ({runs[0].guarantee.unit})"
            rows.append([f"`{generator}`", label, name, *medians(table, [2, 3, 2, 2, 2, 1, 1, 3])])
    header = ["TP", "TU", "Ratio", "Routine similarity", "Lag-1", "Mean step", "Rate distance", "Seconds"]
    print_table(["Generator", "ε (unit)", "Person", *header], rows)


def attacks() -> None:
    readings = minute_means(read_files([FITABASE]).readings)
    curves, rounds = day_curves(readings), linkage_rounds(summarise_days(readings), rounds=ATTACK_ROUNDS)
    settings = {
        "ε = 1": Setting.of("timeblind", 1),
        "ε = 10": Setting.of("timeblind", 10),
        "ε = 1, `own_rates`": Setting.of("timeblind", 1, options={"own_rates": True}),
    }
    reports = []
    for setting in settings.values():
        made = [run(chosen.take(readings), setting, seed).readings for seed, chosen in enumerate(rounds.selections)]
        reports.append(run_attacks(curves, rounds, [single_day_curves(each) for each in made]))
    print(f"{len(rounds.people)} people, {ATTACK_ROUNDS} rounds. Success in per cent (95% interval).\n")
    rows = [
        [f"`{same[0].name}`", f"{100 * same[0].chance:.1f}", f"{100 * same[0].raw:.1f}"]
        + [f"{100 * each.success:.1f} ({100 * each.low:.0f} to {100 * each.high:.0f})" for each in same]
        for same in zip(*(report.attacks for report in reports), strict=True)
    ]
    print_table(["Attack", "Chance", "Raw data", *settings], rows)


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {part.__name__: part for part in (timeblind, attacks)}
    print(f"{machine()}; {len(SEEDS)} seeds\n")
    for name in sys.argv[1:] or parts:
        parts[name]()
