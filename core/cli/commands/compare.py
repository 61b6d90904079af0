"""`pulseveil compare`"""

from __future__ import annotations

import argparse
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...errors import InputError, SynthesisError
from ...generators.synthesis import DEVICE_VARIABLE
from ...privacy.units import Unit
from ...text import counted, duration
from ...workspace import Workspace, write_json
from ..arguments import (
    Subparsers,
    add_command,
    add_device,
    add_files,
    add_json,
    add_scoring,
    add_selection,
    request_from,
    scoring_from,
)
from ..comparison_arguments import add_design, add_needs, design_from, needs_from
from ..inputs import read_inputs, store_inputs
from ..output import note, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from ...comparisons.comparison import Sweep
    from ...comparisons.recommendation import Recommendation
    from ...runs.service import Runs

FORMAT_VERSION = 1  # of comparison.json


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "compare", "run generators across ε, draw the figures, recommend a setting", run)
    add_files(parser)
    add_selection(parser)
    add_design(parser)
    add_needs(parser)
    add_scoring(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for tables and figures")
    parser.add_argument("--no-figures", action="store_true", help="write the tables alone")
    parser.add_argument("--workers", type=int, metavar="N", help="local processes (default: one a core, up to 8)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on a Dask cluster, which is sent the raw data")
    add_device(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    from ...comparisons.recommendation import recommend
    from ...comparisons.scoring import Scorer
    from ...runs.service import Runs
    from ..comparison_files import SUMMARY_FILE, write_figures, write_tables

    scoring, needs = scoring_from(arguments), needs_from(arguments)
    runs = Runs(Workspace.open())
    sweep = _prepared(arguments, runs)
    failures = _see_through(sweep, runs, arguments)
    results = Scorer(runs, sweep).results(scoring)
    if not failures and not all(map(runs.cache.has, sweep.tasks)):  # scoring came upon damaged results
        failures = _see_through(sweep, runs, arguments)
        results = Scorer(runs, sweep).results(scoring)
    if not results.outcomes:
        raise SynthesisError("No run finished, so nothing was written. The same command tries them again.")
    if lost := sweep.design.size - sum(len(outcome.trials) for outcome in results.outcomes):
        note(f"The results lack {counted(lost, 'run')}. The same command makes only those again.")
    units = [unit for unit in reversed(Unit) if any(setting.unit is unit for setting in sweep.design.settings)]
    advice = [recommend(results.outcomes, replace(needs, unit=unit)) for unit in units]
    summary = {
        "format": FORMAT_VERSION,
        **sweep.design.to_json(),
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
    else:
        _print_advice(advice)


def _prepared(arguments: argparse.Namespace, runs: Runs) -> Sweep:
    """Everything that can be refused is refused here, before the first run."""
    from ...comparisons import store
    from ...comparisons.cluster import checked_address
    from ...comparisons.comparison import Sweep
    from ...data.days import summarise_days
    from ...data.selection import select

    design, request = design_from(arguments), request_from(arguments)
    if arguments.workers is not None and arguments.workers < 1:
        raise InputError(f"There cannot be {arguments.workers} workers. Choose 1 or more.")
    if arguments.scheduler is not None:
        checked_address(arguments.scheduler)
    _check_destination(arguments.out, arguments.files)
    imported = read_inputs(arguments.files, arguments)
    groups_only = all(setting.generator.makes_new_people for setting in design.settings)
    note(*select(summarise_days(imported.readings), request, all_days=groups_only).notes)
    arguments.out.mkdir(mode=0o700, parents=True, exist_ok=True)
    dataset = store_inputs(imported, arguments.files, runs.datasets)
    sweep = Sweep(dataset, design, request, request)
    if arguments.attack or arguments.most_attack is not None:
        note(*dict.fromkeys(f"Not attacked: {why}" for why in sweep.attacks.values() if isinstance(why, str)))
        sweep = sweep.attacking(design.settings)
    elif arguments.preset:
        sweep = sweep.with_cheap_attacks()
    store.save(sweep)  # so that the Compare page shows it too
    return sweep


def _check_destination(out: Path, inputs: list[Path]) -> None:
    from ..comparison_files import SUMMARY_FILE, TABLES

    if out.exists() and not out.is_dir():
        raise InputError(f"--out names the file '{out}'. Name a folder.")
    written = {(out / name).resolve() for name in (*TABLES, SUMMARY_FILE)}
    if clash := next((path for path in inputs if path.resolve() in written), None):
        raise InputError(f"--out would overwrite the raw data in '{clash}'. Choose another folder.")


def _see_through(sweep: Sweep, runs: Runs, arguments: argparse.Namespace) -> list[tuple[str, str]]:
    from ...comparisons.running import complete
    from ...runs.jobs import State
    from ...runs.pool import default_slots

    if arguments.device:
        os.environ[DEVICE_VARIABLE] = arguments.device  # workers inherit it
    jobs, workers = runs.jobs(sweep.tasks), arguments.workers or default_slots()
    if not (left := sum(job.state is not State.DONE for job in jobs)):
        note(f"All {counted(len(jobs), 'job')} are in the cache.")
        return []
    pace = f"about {duration(sweep.seconds_left(jobs, workers))} on {counted(workers, 'worker')}"
    where = f"sending the raw data to {arguments.scheduler}" if arguments.scheduler else pace
    note(f"{left:,} of {counted(len(jobs), 'job')} to run, {where}. If stopped, the same command resumes.")
    seconds = {step.task.key: step.seconds for step, job in zip(sweep.steps, jobs, strict=True) if job.progress < 1}
    with progress_bar("Comparing") as advance:

        def tick() -> None:
            waiting = (key for key, job in runs.queue.jobs(sweep.tasks).items() if job.active)
            advance(1 - sum(seconds.get(key, 0) for key in waiting) / sum(seconds.values()))

        jobs = complete(sweep, runs, workers=workers, scheduler=arguments.scheduler, tick=tick)
    failures = sweep.failures(jobs)
    note(*(f"Failed: {title}. {message}" for title, message in failures))
    return failures


def _print_advice(advice: list[Recommendation]) -> None:
    from ...evaluation.outcomes import describe

    rows = (
        [describe(each.outcome.setting), float(each.tu.mean()), each.runs_met, each.attack_text, each.verdict]
        for recommendation in advice
        for each in recommendation.assessments
        if "unit" not in each.unmet
    )
    print_table(["Setting", "Mean TU", "Enough utility in", "Strongest attack", "Needs"], rows)
    for each in advice:
        print("", *each.sentences, sep="\n")
