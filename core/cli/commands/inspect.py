"""`pulseveil inspect`"""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from ...data.clock import day_text
from ...data.days import VALID_DAY_MINUTES, days_by_person
from ...json_values import Json
from ...questions.columns import Column
from ...questions.groups import declared_columns
from ...signals.overview import daily_overview
from ...text import counted, for_command
from ..arguments import Subparsers, add_command, add_files, add_json
from ..inputs import read_inputs
from ..output import print_json, print_table

if TYPE_CHECKING:
    from ...importing.people.match import Match

_COUNTS = ("readings", "minutes", "tachycardia_minutes")


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "inspect", "show who and what is in the files", run)
    add_files(parser)
    parser.add_argument(
        "--min-minutes",
        type=int,
        default=VALID_DAY_MINUTES,
        metavar="M",
        help="for --wear-column (default: %(default)s)",
    )
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    imported = read_inputs(arguments.files, arguments, only_looking=True)
    batched = imported.batched
    readings = len(batched)
    mean = sum(float(batch.rate.sum()) for batch in batched.batches()) / readings if readings else None
    people = {
        name: [{"day": day_text(day.day), **{key: getattr(day, key) for key in _COUNTS}} for day in days]
        for name, days in days_by_person(batched.days).items()
    }
    daily = daily_overview(batched.daily, arguments.min_minutes)
    files = {file.place: file.person for file in imported.files if file.person}
    if arguments.json:
        listing = [{"id": name, "days": people.get(name, [])} for name in batched.ids]
        print_json(
            {
                "readings": readings,
                "mean_bpm": mean,
                "notes": [for_command(line) for line in imported.notes],
                "people": listing,
                "daily": [{**vars(each), "measure": each.measure.name} for each in daily],
                "reading_choices": imported.reading_choices,
                "file_people": files,
                "activity": imported.activity and asdict(imported.activity),
                "about": imported.people_match and _matched(imported.people_match, declared_columns(imported.groups)),
            }
        )
        return
    if daily:
        rows = ([each.measure.name, each.people, each.days, each.mean, each.sd] for each in daily)
        print_table(["Daily measure", "People", "Days", "Mean over people", "SD"], rows)
    if mean is None:
        return
    print(f"{counted(readings, 'reading')} of {counted(len(people), 'person', 'people')}, mean {mean:.1f} bpm\n")
    if len(files) > 1:
        print_table(["Id", "File that names nobody"], ([person, file] for file, person in files.items()))
        print()
    print_table(
        ["Id", "Day", "Readings", "Minutes", "Tachycardia minutes"],
        ([name, *day.values()] for name, days in people.items() for day in days),
    )


def _matched(match: "Match", columns: list[Column]) -> Json:
    found = {key: value for key, value in vars(match).items() if key not in ("people", "about")}
    return found | {"groups": {column.name: match.sizes(column) for column in reversed(columns)}}
