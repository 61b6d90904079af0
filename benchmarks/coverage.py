"""Whether the intervals of `patients` are true, how wide they are, and whether the planner keeps its promises.

python -m benchmarks.coverage [--runs 1000] [means] [plans] [cohort]

The populations are simulated tables of people's measures, whose true figures are known. No bounds are given.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.generators.setting import Setting
from core.generators.synthesis import respondents_of
from core.privacy.guarantee import DEFAULT_DELTA
from core.privacy.randomness import SeededRandomness
from core.questions.checks import check
from core.questions.estimates import Estimate
from core.questions.intervals import student_margin
from core.questions.planner import answer, plan
from core.questions.request import Request
from core.questions.respondents import Respondents
from tests.support.populations import ARMS, KINDS, MIXED, by_key, population, sample, true_figures

from .common import machine, print_table
from .patients import cohort

CELLS = [(people, epsilon) for people in (45, 200, 1000) for epsilon in (1, 3)]
HEADS = [f"{people:,}, ε = {epsilon}" for people, epsilon in CELLS]
Key = tuple[str, str, str]


def trials(
    request: Request, everyone: Respondents, size: int, epsilon: float, runs: int
) -> Iterator[tuple[Respondents, dict[Key, Estimate]]]:
    for seed in range(runs):
        people = sample(everyone, size, [size, seed])
        yield people, by_key(answer(request, people, epsilon, SeededRandomness(seed), DEFAULT_DELTA))


def coverage(request: Request, everyone: Respondents, size: int, epsilon: float, runs: int) -> dict[Key, float]:
    truth, covered = true_figures(request, everyone), Counter[Key]()
    for _, found in trials(request, everyone, size, epsilon, runs):
        covered.update(key for key, value in truth.items() if found[key].low <= value <= found[key].high)
    return {key: 100 * covered[key] / runs for key in truth}


def worst(covered: dict[Key, float], *statistics: str) -> str:
    return " / ".join(f"{min(share for key, share in covered.items() if key[1] == each):.1f}" for each in statistics)


def raw_margin(values: np.ndarray) -> float:
    return student_margin(len(values)) * values.std(ddof=1) / len(values) ** 0.5


def means(runs: int) -> None:
    rows, by_arm = [], Request.of({"groups": ARMS})
    for kind in (*KINDS, "two arms", *MIXED):
        rows.append([kind])
        for size, epsilon in CELLS:
            covered = coverage(by_arm, population(kind), size, epsilon, runs)
            rows[-1].append(worst(covered, "mean", "difference"))
    print("Three measures in two arms. Per cent covered: the worst of nine means / of three differences.\n")
    print_table(["People", *HEADS], rows)
    rows = []
    for kind in ("adults", "children", "pots"):
        rows.append([kind])
        for size in (45, 200):
            ratios = [
                [
                    found[name, "mean", "all"].within / raw_margin(people.values[name])
                    for name in ("mean_rate", "resting_rate")
                ]
                for people, found in trials(Request.of({}), population(kind), size, 3, runs)
            ]
            rows[-1].append(" / ".join(f"{ratio:.2f}" for ratio in np.median(ratios, axis=0)))
    print("Three measures at ε = 3. The median interval over the raw data's own: mean rate / resting rate.\n")
    print_table(["People", "45", "200"], rows)


def plans(runs: int) -> None:
    rows, real = [], respondents_of(cohort(), Setting.of("patients", 1))
    wishes = [
        ("mean_rate,resting_rate", "", 45),
        ("minutes,mean_rate,resting_rate", "", 200),
        ("resting_rate", ARMS, 200),
        ("resting_rate", ARMS, 1000),
        ("minutes,mean_rate,resting_rate", ARMS, 1000),
    ]
    for keep, groups, size in wishes:
        request = Request(keep=keep, groups=groups, count=size)
        epsilon = plan(request).epsilon
        rows.append([keep, f"2 × {size // 2}" if groups else size, epsilon])
        for everyone in (population("adults"), real):
            held, found = [], []
            for seed in range(runs):
                people = replace(sample(everyone, size, seed), categories={"Arm": np.arange(size) % 2})
                people.values["resting_rate"][::2] += 5 if groups else 0
                estimates = answer(request, people, epsilon, SeededRandomness(seed))
                held.append(all(each["answered"] for each in check(request, estimates)))
                if groups:
                    found.append(by_key(estimates)["resting_rate", "difference", "Arm=A - Arm=B"].low > 0)
            rows[-1] += [f"{100 * np.mean(each):.0f}" if each else "" for each in (held, found)]
    heads = [f"{whom}: {what} (%)" for whom in ("Adults", "The cohort") for what in ("promise holds", "5 bpm found")]
    print_table(["Measures", "People", "Planned ε", *heads], rows)


def resampled_cohort(runs: int) -> None:
    keep = "minutes,mean_rate,resting_rate,peak_rate,night_day,episodes,episode_length,sustained_episodes"
    request = Request(keep=keep, pairs="minutes:resting_rate")
    real = respondents_of(cohort(), Setting.answering(request, 1))
    everyone, row = real.where(np.tile(np.arange(len(real)), 100)), ["The cohort, resampled"]
    for size, epsilon in CELLS:
        covered = coverage(request, everyone, size, epsilon, runs)
        row.append(worst(covered, "mean", "sd", "correlation"))
    print("Eight measures and a pair. Per cent covered: the worst mean / SD / the correlation.\n")
    print_table(["People", *HEADS], [row])


if __name__ == "__main__":
    parts = {"means": means, "plans": plans, "cohort": resampled_cohort}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=1000)
    arguments = parser.parse_args()
    print(f"{machine()}; {arguments.runs:,} runs\n")
    for name in arguments.parts:
        parts[name](arguments.runs)
