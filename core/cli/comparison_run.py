"""What `compare` does."""

import argparse
import os
from pathlib import Path

from ..comparisons import store
from ..comparisons.cluster import checked_address
from ..comparisons.comparison import Comparison
from ..comparisons.needs import usual_criteria
from ..comparisons.recommendation import recommend
from ..comparisons.running import complete
from ..comparisons.scoring import Scorer
from ..data.selection import select
from ..errors import InputError, SynthesisError
from ..generators.synthesis import DEVICE_VARIABLE
from ..privacy.units import Unit
from ..runs.jobs import State
from ..runs.pool import default_slots
from ..runs.service import Runs
from ..text import counted, duration
from ..workspace import Workspace, write_json
from .arguments import day_choice_from, scoring_from
from .comparison_arguments import design_from
from .comparison_files import SUMMARY_FILE, TABLES, write_figures, write_tables
from .criteria_arguments import criteria_from
from .inputs import read_inputs, store_inputs
from .output import note, print_json, print_rows, progress_bar

FORMAT_VERSION = 1  # of comparison.json


def run(arguments: argparse.Namespace) -> None:
    scoring, runs = scoring_from(arguments), Runs(Workspace.open())
    criteria = criteria_from(arguments, usual_tu=usual_criteria(design_from(arguments)).min_tu)
    comparison = _prepared(arguments, runs)
    failures = _see_through(comparison, runs, arguments)
    results = Scorer(runs, comparison).results(scoring)
    if not failures and not all(map(runs.cache.has, comparison.tasks)):  # scoring came upon damaged results
        failures = _see_through(comparison, runs, arguments)
        results = Scorer(runs, comparison).results(scoring)
    if not results.outcomes:
        raise SynthesisError("No run finished, so nothing was written. The same command tries them again.")
    if lost := comparison.design.size - sum(len(outcome.trials) for outcome in results.outcomes):
        note(f"The results lack {counted(lost, 'run')}. The same command makes only those again.")
    units = [unit for unit in reversed(Unit) if any(setting.unit is unit for setting in comparison.design.settings)]
    advice = [recommend(results.outcomes, unit, criteria) for unit in units]
    summary = {
        "format": FORMAT_VERSION,
        **comparison.design.to_json(),
        "scoring": vars(scoring),
        "recommendations": [each.to_json() for each in advice],
        "failures": [{"run": title, "message": message} for title, message in failures],
    }
    write_tables(results, arguments.out)
    write_json(arguments.out / SUMMARY_FILE, summary)
    if not arguments.no_figures:
        note(*write_figures(results, arguments.out))
    note(f"Wrote {arguments.out}. It holds ids, scores of raw data and raw curves: never give it to recipients.")
    if arguments.json:
        print_json(summary)
        return
    print_rows([row for each in advice for row in each.standings()])
    for each in advice:
        print("", *each.sentences, sep="\n")


def _prepared(arguments: argparse.Namespace, runs: Runs) -> Comparison:
    """Everything that can be refused is refused here, before the first run."""
    design, choice = design_from(arguments), day_choice_from(arguments)
    if arguments.workers is not None and arguments.workers < 1:
        raise InputError(f"There cannot be {arguments.workers} workers. Choose 1 or more.")
    if arguments.scheduler is not None:
        checked_address(arguments.scheduler)
    _check_destination(arguments.out, arguments.files)
    imported = read_inputs(arguments.files, arguments)
    groups_only = all(setting.generator.makes_new_people for setting in design.settings)
    note(*select(imported.batched.days, choice, all_days=groups_only).notes)
    arguments.out.mkdir(mode=0o700, parents=True, exist_ok=True)
    dataset = store_inputs(imported, arguments.files, runs.datasets)
    comparison = Comparison(dataset, design, choice, choice)
    if arguments.attack or arguments.max_attack is not None:
        note(*dict.fromkeys(f"Not attacked: {why}" for why in comparison.attacks.values() if isinstance(why, str)))
        comparison = comparison.attacking(design.settings)
    elif arguments.preset:
        comparison = comparison.with_cheap_attacks()
    store.save(comparison)  # so that the Compare page shows it too
    return comparison


def _check_destination(out: Path, inputs: list[Path]) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"--out names the file '{out}'. Name a folder.")
    written = {(out / name).resolve() for name in (*TABLES, SUMMARY_FILE)}
    if clash := next((path for path in inputs if path.resolve() in written), None):
        raise InputError(f"--out would overwrite the raw data in '{clash}'. Choose another folder.")


def _see_through(comparison: Comparison, runs: Runs, arguments: argparse.Namespace) -> list[tuple[str, str]]:
    if arguments.device:
        os.environ[DEVICE_VARIABLE] = arguments.device  # workers inherit it
    jobs, workers = runs.jobs(comparison.tasks), arguments.workers or default_slots()
    if not (left := sum(job.state is not State.DONE for job in jobs)):
        note(f"All {counted(len(jobs), 'job')} are in the cache.")
        return []
    pace = f"about {duration(comparison.seconds_left(jobs, workers))} on {counted(workers, 'worker')}"
    where = f"sending the raw data to {arguments.scheduler}" if arguments.scheduler else pace
    note(f"{left:,} of {counted(len(jobs), 'job')} to run, {where}. If stopped, the same command resumes.")
    seconds = {
        step.task.key: step.seconds for step, job in zip(comparison.steps, jobs, strict=True) if job.progress < 1
    }
    with progress_bar("Comparing") as advance:

        def tick() -> None:
            waiting = (key for key, job in runs.queue.jobs(comparison.tasks).items() if job.active)
            advance(1 - sum(seconds.get(key, 0) for key in waiting) / sum(seconds.values()))

        jobs = complete(comparison, runs, workers=workers, scheduler=arguments.scheduler, tick=tick)
    failures = comparison.failures(jobs)
    note(*(f"Failed: {title}. {message}" for title, message in failures))
    return failures
