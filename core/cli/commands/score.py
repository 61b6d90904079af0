"""`pulseveil score`"""

import argparse
from pathlib import Path

from ...data.readings import Readings
from ...json_values import Json
from ..arguments import Subparsers, add_command, add_json, add_scoring, add_selection, day_choice_from, scoring_from
from ..inputs import add_read_arguments, read_inputs
from ..output import note, print_json, print_table


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "score", "score synthetic data against the raw data", run)
    parser.add_argument("raw", type=Path, metavar="RAW", help="a file, folder or zip of raw readings")
    parser.add_argument("synthetic", type=Path, metavar="SYNTH", help="the synthetic readings")
    add_selection(parser)
    add_scoring(parser)
    add_read_arguments(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    from ...evaluation.score_report import score_report
    from ...importing.importer import NoReadingsError

    scoring, choice = scoring_from(arguments), day_choice_from(arguments)
    raw = read_inputs([arguments.raw], arguments).readings
    try:
        synthetic = read_inputs([arguments.synthetic], arguments, with_people=False).readings
    except NoReadingsError:  # at a small ε a generator may well give no rows
        synthetic = Readings.concat([])
    report = score_report(raw, synthetic, choice, scoring)
    note(*report["notes"])
    if arguments.json:
        print_json(report)
    elif "cohort" in report:
        _print_group(report["cohort"])
    else:
        _print_individuals(report["people"])


def _print_individuals(people: list[Json]) -> None:
    columns = {
        "id": "Id",
        "tp": "TP",
        "routine_similarity": "Routine similarity",
        "tu": "TU",
        "raw_minutes": "Raw minutes",
        "synthetic_minutes": "Synthetic minutes",
        "ratio": "Ratio",
    }
    print_table(
        [*columns.values(), "Realistic"],
        ([*(person[key] for key in columns), "yes" if person["realism"]["realistic"] else "no"] for person in people),
    )


def _print_group(cohort: Json) -> None:
    rows = {"people": "People", "days": "Days", "minutes": "Mean tachycardia minutes a day"}
    print_table(
        ["", "Raw", "Synthetic"],
        ([label, cohort[f"raw_{key}"], cohort[f"synthetic_{key}"]] for key, label in rows.items()),
    )
    print(f"\nCohort TU {cohort['tu']:.3f}. {cohort['realism']['verdict']}")
