"""`pulseveil synth`"""

import argparse
import secrets
from pathlib import Path

from ... import limits
from ...data.days import summarise_days
from ...data.selection import select
from ...errors import InputError
from ...generators.synthesis import person_days_of, synthesise
from ...outputs import writing_text_out
from ...privacy.randomness import SeededRandomness
from ...questions.wording import estimate_text
from ...workspace import Workspace
from ..arguments import (
    Subparsers,
    add_command,
    add_device,
    add_files,
    add_json,
    add_selection,
    add_setting,
    day_choice_from,
    setting_from,
)
from ..inputs import keep_columns, read_inputs
from ..output import note, print_json, print_table, progress_bar

NO_RELEASE = (
    "Warning: this is a trial, not a release. It is charged to no budget, and whoever knows or guesses its seed "
    "can subtract the noise. Treat it as raw data; to share data, use 'pulseveil release'."
)


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "synth", "make a trial: synthetic data for your own eyes", run)
    add_files(parser)
    add_selection(parser)
    add_setting(parser)
    parser.add_argument("--seed", type=int, metavar="N", help="repeats a trial (default: a new one, which is printed)")
    parser.add_argument("--out", required=True, type=Path, metavar="F", help="the CSV to write")
    add_device(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    from ...data.storage import write_csv, write_days_csv
    from ...runs.spec import RunSpec
    from ...runs.trial_log import TrialLog

    setting, choice = setting_from(arguments), day_choice_from(arguments)
    _check_destination(arguments.out, [*arguments.files, *filter(None, [arguments.about])])
    trials = TrialLog(Workspace.open())
    keep_columns(arguments, setting.request)
    imported = read_inputs(arguments.files, arguments)
    readings = imported.readings
    setting.check_data(readings, clock_unknown=imported.clock_unknown)
    selection = select(
        summarise_days(readings), choice, all_days=setting.generator.makes_new_people, daily=readings.daily
    )
    seed = secrets.randbelow(limits.MAX_SEED) if arguments.seed is None else arguments.seed
    spec = RunSpec(readings.content_hash, selection, setting, seed)
    note(*selection.notes, *filter(None, [setting.advice(len(selection.people))]))
    with progress_bar(setting.generator.name) as advance:
        synthesis = synthesise(
            selection.take(readings),
            setting,
            SeededRandomness(seed),
            observer=lambda share, _: advance(share),
            device=arguments.device,
        )
    trials.record(spec.task)
    with writing_text_out(arguments.out) as file:
        if setting.needs_readings:
            write_csv(synthesis.readings, file)
        else:
            write_days_csv(person_days_of(synthesis.readings, setting), file)
    note(*synthesis.notes, NO_RELEASE)
    guarantee = synthesis.guarantee
    if arguments.json:
        print_json(synthesis.facts(seed, selection.notes))
        return
    how = f"seed {seed}, {synthesis.device}, {synthesis.seconds:.1f} s"
    print(f"Wrote {synthesis.rows:,} rows to {arguments.out} ({how}).")
    print(f"{guarantee.headline}{'' if guarantee.holds else ', as claimed by the library: it does not hold'}.")
    print(guarantee.neighbours, "Not protected:", *(f"- {item}" for item in guarantee.unprotected), sep="\n")
    for caution in guarantee.cautions:
        print(caution)
    if synthesis.estimates:
        rows = ([each.group, each.label, estimate_text(each)] for each in synthesis.estimates)
        print_table(["Group", "Figure", "Estimate (95% interval)"], rows)


def _check_destination(out: Path, inputs: list[Path]) -> None:
    """Check the destination before the run, which may take minutes."""
    if out.is_dir():
        raise InputError(f"--out names the folder '{out}'. Name a file, such as {out / 'trial.csv'}.")
    if not out.parent.is_dir():
        raise InputError(f"The folder '{out.parent}' does not exist. Create it, or choose another --out.")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"--out would overwrite the raw data in '{out}'. Choose another name.")
