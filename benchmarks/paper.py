"""The paper's study on the benchmark day, as the tables of docs/benchmarks.md.

Runs are cached in the workspace (PULSEVEIL_HOME), so a stopped benchmark resumes.
"""

import argparse

import numpy as np

from core.comparisons.comparison import Comparison
from core.comparisons.design import PRESETS, Design
from core.comparisons.running import complete
from core.comparisons.scoring import Scorer
from core.data.curves import single_day_curves
from core.data.readings import Readings
from core.data.selection import DayChoice
from core.evaluation.outcomes import Outcome, epsilon_basis, mean_interval
from core.evaluation.scores import Scoring, score_people
from core.generators.setting import Setting
from core.importing.importer import read_files
from core.runs.service import Runs
from core.workspace import Workspace

from .common import BENCHMARK_DAY, machine, print_table
from .generators import OURS, run

SCORINGS = Scoring(), Scoring(minutes="all")


def name(outcome: Outcome) -> str:
    basis = f", {epsilon_basis(outcome.setting)}" if outcome.setting.generator.replaces_values else ""
    return f"`{outcome.setting.generator.name}`{basis}"


def spread(table: np.ndarray) -> np.ndarray:
    """Each person's interquartile range over runs."""
    return np.subtract(*np.percentile(table, [75, 25], axis=0))


def each(values: np.ndarray) -> str:
    return " ".join(f"{value:.2f}" for value in values)


def ours(worn: list[Outcome], whole: list[Outcome]) -> None:
    print("Medians over runs; a row of four figures is individuals 1 to 4.\n")
    print_table(
        ["Generator", "ε", "TP, worn", "TP, all", "TU", "IQR of TP, all", "IQR of TU", "Ratio, all", "Seconds"],
        (
            [
                name(one),
                f"{one.setting.epsilon:g}",
                f"{np.median(one.tp, axis=0).mean():.2f}",
                each(np.median(other.tp, axis=0)),
                each(np.median(one.tu, axis=0)),
                " ".join(f"{value:.3f}" for value in spread(other.tp)),
                f"{spread(one.tu).mean():.2f}",
                "{:.3f} ({:.3f} to {:.3f})".format(*mean_interval(other.ratio.mean(axis=1))),
                f"{min(trial.seconds for trial in one.trials):.2f}",  # the least, which other work disturbs least
            ]
            for one, other in zip(worn, whole, strict=True)
            if not one.fine
        ),
    )
    fine = [outcome for outcome in whole if outcome.fine and not outcome.setting.generator.replaces_values]
    bands = np.array_split(sorted({outcome.setting.epsilon for outcome in fine}), 8) if fine else []
    print("The fine sweep: mean TU over people and over the runs in each band of ε.\n")
    print_table(
        ["Generator", *(f"{band[0]:g} to {band[-1]:g}" for band in bands)],
        (
            [
                label,
                *(f"{np.mean([o.tu for o in fine if name(o) == label and o.setting.epsilon in b]):.2f}" for b in bands),
            ]
            for label in dict.fromkeys(map(name, fine))
        ),
    )


def smartnoise(day: Readings, limit: float) -> None:
    raw, rows = single_day_curves(day), []
    for name, epsilon in [("mst", 1), ("aim", 1), *((name, epsilon) for name in OURS for epsilon in (1, 5))]:
        peer = run(day, f"smartnoise-{name}", epsilon, limit=limit)
        made = single_day_curves(peer.synthetic)
        worn, whole = (list(score_people(raw, made, scoring)[0].values()) for scoring in SCORINGS)
        cut = f", cut short at {peer.share:.0%}" if peer.share < 1 else ""
        scores = (each([getattr(score, field) for score in whole]) for field in ("tp", "tu"))
        tp, ratio = np.mean([score.tp for score in worn]), np.mean([score.ratio for score in whole])
        rows.append(
            [
                f"`smartnoise-{name}`",
                f"{epsilon:g}",
                f"{tp:.2f}",
                *scores,
                f"{ratio:.2f}",
                f"{peer.seconds:.0f}{cut}",
            ]
        )
    print_table(["Generator", "ε", "TP, worn", "TP, all", "TU", "Ratio, all", "CPU seconds"], sorted(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--smartnoise", type=float, metavar="SECONDS", help="also run SmartNoise, for this long each")
    arguments = parser.parse_args()
    runs = Runs(Workspace.open())
    dataset = runs.datasets.add(read_files([BENCHMARK_DAY]).readings, "Benchmark day")
    paper = PRESETS["paper"].design
    worn, whole = [], []
    for design in (paper, Design.of([Setting.of("laplace", 1)], paper.epsilons, paper.runs)):
        comparison = Comparison(dataset, design, DayChoice(), DayChoice())
        if failures := comparison.failures(complete(comparison, runs, workers=arguments.workers)):
            raise SystemExit(f"Runs failed: {failures}")
        for outcomes, scoring in zip((worn, whole), SCORINGS, strict=True):
            outcomes += Scorer(runs, comparison).results(scoring).outcomes
    print(f"{machine()}; {paper.runs} runs of each setting.\n")
    ours(worn, whole)
    if arguments.smartnoise:
        smartnoise(dataset.readings(), arguments.smartnoise)


if __name__ == "__main__":
    main()
