"""The paper's three generators on real days, and their time beside SmartNoise's, in one run on one CPU thread.

    python -m benchmarks.generators [--parts quality,time,scale] [--seeds N] [--peer-seconds S]

Times are CPU time, after the libraries have loaded. A peer that reaches its limit is stopped.
"""

import argparse
import time
from dataclasses import dataclass
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

from core.data.curves import single_day_curves
from core.data.days import summarise_days
from core.data.readings import Readings
from core.data.selection import VALID_DAY_MINUTES
from core.evaluation.scores import Scoring, score_people
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.importing.importer import read_files
from core.privacy.randomness import SeededRandomness

from .common import BENCHMARK_DAY, FITABASE, machine, print_table

OURS = ("mwem", "dpctgan", "patectgan")
EPSILONS = (0.5, 1, 5, 10)
OTHER_DAYS = ("2016-04-18", "2016-04-22", "2016-04-26", "2016-05-02", "2016-05-06")  # no constant was tuned on these
QUALITY = ("TU", "TP", "Routine similarity", "Error, bpm")


@dataclass(frozen=True)
class Run:
    seconds: float
    share: float  # of the work, as the generator reported it; below 1 if it was stopped
    raw: Readings
    synthetic: Readings  # if it was stopped, from the model as it stood, or empty


class OutOfTimeError(Exception):
    """Carries the share that was done, and what samples the unfinished model."""


def run(raw: Readings, name: str, epsilon: float, *, seed: int = 0, limit: float = np.inf, **options: int) -> Run:
    """A run that passes `limit` CPU seconds is stopped at its next report of progress."""
    setting = Setting.of(name, epsilon, options=options)
    setting.generator.warm_up()
    with threadpool_limits(1):
        began = time.process_time()

        def observer(share: float, preview: object) -> None:
            if share < 1 and time.process_time() - began > limit:
                raise OutOfTimeError(share, preview)

        try:
            made = synthesise(raw, setting, SeededRandomness(seed), observer=observer, device="cpu").readings
        except OutOfTimeError as stopped:
            share, preview = stopped.args
            return Run(time.process_time() - began, share, raw, preview() if preview else raw.where(slice(0, 0)))
        return Run(time.process_time() - began, 1, raw, made)


def scores(raw: Readings, synthetic: Readings) -> list[tuple[float | None, ...]]:
    """The product's scores, and the mean absolute error over the minutes that both curves have."""
    real, made = single_day_curves(raw), single_day_curves(synthetic)
    people = []
    for name, score in score_people(real, made, Scoring())[0].items():
        errors = np.abs(real[name].whole_day() - made[name].whole_day()) if name in made else np.zeros(0)
        shared = errors[~np.isnan(errors)]
        people.append((score.tu, score.tp, score.routine_similarity, shared.mean() if len(shared) else None))
    return people


def medians(runs: list[Run]) -> list[str]:
    people = [person for each in runs for person in scores(each.raw, each.synthetic)]
    columns = ([person[column] for person in people if person[column] is not None] for column in range(len(QUALITY)))
    return [
        f"{median(values):.{digits}f}" if values else "" for values, digits in zip(columns, (3, 2, 2, 1), strict=True)
    ]


def other_days() -> list[Readings]:
    """Each with everyone for whom it is a valid day."""
    everything = read_files([FITABASE]).readings
    days = (everything.where(everything.day == np.datetime64(date).astype(int)) for date in OTHER_DAYS)
    return [day.only(each.id for each in summarise_days(day) if each.minutes >= VALID_DAY_MINUTES) for day in days]


def quality(day: Readings, seeds: int) -> None:
    others, rows = other_days(), []
    for name in OURS:
        for epsilon in EPSILONS:
            here = [run(day, name, epsilon, seed=seed) for seed in range(seeds)]
            there = medians([run(other, name, epsilon, seed=seed) for seed, other in enumerate(others)])
            rows.append(
                [f"`{name}`", epsilon, *medians(here), there[0], there[-1], f"{median(r.seconds for r in here):.2f}"]
            )
    untrained = [run(day, "dpctgan", 5, seed=seed, steps=0) for seed in range(seeds)]
    rows.append(["Either GAN, `steps=0`", 5, *medians(untrained), "", "", ""])
    person_days = sum(len(each.ids) for each in others)
    print(f"Medians over people: {seeds} seeds on the benchmark day, and {person_days} other person-days.\n")
    print_table(["Generator", "ε", *QUALITY, "Other days' TU", "Other days' error", "CPU s"], rows)


def beside_smartnoise(day: Readings, limit: float) -> None:
    rows = []
    for name in OURS:
        ours = median(run(day, name, 5, seed=seed).seconds for seed in range(3))
        peer = run(day, f"smartnoise-{name}", 5, limit=limit)
        measured = f"{'over ' if peer.share < 1 else ''}{peer.seconds / ours:.0f}"
        projected = f"{peer.seconds / peer.share / ours:.0f}" if 0 < peer.share < 1 else ""
        rows.append([f"`{name}`", f"{ours:.2f}", f"{peer.seconds:.0f}", f"{peer.share:.1%}", measured, projected])
    print_table(["At ε = 5", "CPU s", "SmartNoise's CPU s", "Share it finished", "Times as fast", "Extrapolated"], rows)


def scale(day: Readings) -> None:
    copies = [
        Readings.of([f"{name}-{copy}" for name in day.ids], day.person, day.second, day.rate) for copy in range(10)
    ]
    tables = (day, Readings.concat([day] * 10), Readings.concat(copies))
    rows = [[f"`{name}`", *(f"{run(table, name, 5).seconds:.2f}" for table in tables)] for name in OURS]
    print_table(["CPU s at ε = 5", "The day", "10 x rows", "10 x people"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--parts", default="quality,time")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--peer-seconds", type=float, default=40, help="the CPU time that each SmartNoise run gets")
    given = parser.parse_args()
    day = read_files([BENCHMARK_DAY]).readings
    parts = {
        "quality": lambda: quality(day, given.seeds),
        "time": lambda: beside_smartnoise(day, given.peer_seconds),
        "scale": lambda: scale(day),
    }
    print(machine(), end="\n\n")
    for name in given.parts.split(","):
        parts[name]()


if __name__ == "__main__":
    main()
