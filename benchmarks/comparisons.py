"""Comparisons: two workers against one, a GPU against one core, Quick, re-scoring, and Explore meanwhile."""

import argparse
import os
import resource
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from core.charts.comparison import FIGURES
from core.charts.comparison.view import View
from core.comparisons.comparison import Comparison
from core.comparisons.design import PRESETS, Design
from core.comparisons.recommendation import recommend
from core.comparisons.running import complete
from core.comparisons.scoring import Scorer
from core.data.sample import SAMPLE_NAME, sample_readings
from core.data.selection import DayChoice
from core.evaluation.criteria import Criteria
from core.evaluation.scores import Scoring
from core.generators.setting import Setting
from core.generators.synthesis import DEVICE_VARIABLE
from core.privacy.units import Unit
from core.runs.jobs import State
from core.runs.pool import default_slots
from core.runs.service import Runs
from core.workspace import Workspace
from tests.support.browser import chromium, new_tab, running_app

from .common import machine, print_table
from .explore import CURVE, GAUGE, redraw_seconds

PAPER = PRESETS["paper"].design
REPEATS = 7


def on_sample(home: Path, design: Design) -> tuple[Runs, Comparison]:
    runs = Runs(Workspace.open(home))
    dataset = runs.datasets.add(sample_readings(), SAMPLE_NAME, simulated=True)
    return runs, Comparison(dataset, design, DayChoice(study_day=1), DayChoice())


def timed(runs: Runs, comparison: Comparison, workers: int) -> tuple[float, float]:
    """Seconds on the clock, with the workers' start, and the CPU seconds that the workers used."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, used = time.perf_counter(), cpu()
    if failures := comparison.failures(complete(comparison, runs, workers=workers)):
        raise SystemExit(f"Runs failed: {failures}")
    return time.perf_counter() - began, cpu() - used


def workers(folder: Path) -> None:
    design = replace(PAPER, runs=5, fine=0)
    times = [timed(*on_sample(folder / str(count), design), count) for count in (1, 2)]
    print_table(
        [f"Workers, for {design.size} runs", "Seconds", "CPU seconds", "Times as fast"],
        ([n, f"{wall:.1f}", f"{cpu:.1f}", f"{times[0][0] / wall:.2f}"] for n, (wall, cpu) in enumerate(times, 1)),
    )


def gpu(folder: Path) -> None:
    """The table names the device that did the work, so without a GPU every row says CPU."""
    design = Design.of([Setting.of(name, 1) for name in ("dpctgan", "patectgan")], (1, 5), runs=20)
    measured = []
    for number, (device, count) in enumerate([("cpu", 1), ("auto", 1), ("auto", default_slots())]):
        runs, comparison = on_sample(folder / str(number), design)
        with patch.dict(os.environ, {DEVICE_VARIABLE: device}):
            seconds, _ = timed(runs, comparison, count)
        used = {str(runs.cache.result(task, lambda result: result["device"])) for task in comparison.tasks}
        measured.append((", ".join(sorted(used)), count, seconds))
    print_table(
        [f"Device, for {design.title}", "Workers", "Seconds", "Times as fast"],
        ([used, count, f"{seconds:.1f}", f"{measured[0][2] / seconds:.2f}"] for used, count, seconds in measured),
    )


def quick(folder: Path) -> None:
    runs, comparison = on_sample(folder / "home", PRESETS["quick"].design)
    comparison = comparison.with_cheap_attacks()
    expected = comparison.seconds_left(runs.jobs(comparison.tasks), 2)
    row = [len(comparison.tasks), f"{expected:.0f}", *(f"{each:.0f}" for each in timed(runs, comparison, 2))]
    print_table(["Jobs of Quick, on 2 workers", "Expected seconds", "Seconds", "CPU seconds"], [row])


def rescoring(folder: Path) -> None:
    """Each step scores every run, builds every figure's data and recommends. Both generators fill the whole day."""
    design = Design.of([Setting.of("timeblind", 1), Setting.of("laplace", 1)], PAPER.epsilons, runs=40)
    runs, comparison = on_sample(folder / "home", design)
    complete(comparison, runs)
    scorer = Scorer(runs, comparison)
    steps = {
        "First scoring": (scorer, Scoring()),
        "Another PIF": (scorer, Scoring(pif=5)),
        "Another weight": (scorer, Scoring(pif=5, weight=0.8)),
        "Another PIF, after a restart": (Scorer(runs, comparison), Scoring(pif=2)),
        "Another threshold": (scorer, Scoring(threshold=110)),
    }
    rows = []
    for name, (reader, scoring) in steps.items():
        began = time.perf_counter()
        results = reader.results(scoring)
        view = View(results=results, recommendation=recommend(results.outcomes, Unit.MINUTE, Criteria(min_tu=0.8)))
        assert sum(len(kind.panels(view)) for kind in FIGURES.values())
        rows.append([name, f"{time.perf_counter() - began:.2f}"])
    print_table([f"{sum(len(each.trials) for each in results.outcomes)} runs of 4 people", "Seconds"], rows)


def explore(folder: Path) -> None:
    """In Chromium, from the key press to the redrawn chart."""
    runs, comparison = on_sample(folder / "home", PAPER)
    with running_app(folder / "home") as app, chromium() as browser, new_tab(browser) as tab:

        def measure(seed: int) -> list[str]:
            tab.open(f"{app.url}/?generator=timeblind&epsilon=0.1&seed={seed}")
            tab.page.get_by_text("Trial made").wait_for()
            cells = []
            for label, watched in (("Privacy impact", GAUGE), ("Privacy budget", CURVE)):
                slider, times = tab.page.get_by_role("slider", name=label), []
                for _ in range(REPEATS):
                    tab.page.wait_for_timeout(1000)
                    times.append(redraw_seconds(tab.page, lambda slider=slider: slider.press("ArrowRight"), watched))
                cells.append(f"{statistics.median(times):.2f} (at most {max(times):.2f})")
            return cells

        alone = measure(100)
        comparison.start(runs)
        tab.page.wait_for_timeout(8000)
        during = measure(101)
        running = sum(job.state is State.RUNNING for job in runs.jobs(comparison.tasks))
    rows = [["Alone", *alone], [f"During a comparison, {running} runs at once", *during]]
    print_table(["Explore", "Another PIF, seconds", "A new ε, seconds"], rows)


PARTS = {part.__name__: part for part in (workers, gpu, quick, rescoring, explore)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(PARTS))
    only = parser.parse_args().only
    print(machine(), end="\n\n")
    for name in [only] if only else PARTS:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
