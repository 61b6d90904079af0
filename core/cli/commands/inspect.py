"""`pulseveil inspect`"""

import argparse

from ...data.clock import day_text
from ...data.days import days_by_person, summarise_days
from ...text import counted
from ..arguments import Subparsers, add_command, add_files, add_json
from ..inputs import read_inputs
from ..output import print_json, print_table

_COUNTS = ("readings", "minutes", "tachycardia_minutes")


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "inspect", "show who and what is in the files", run)
    add_files(parser)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    imported = read_inputs(arguments.files, arguments)
    readings, mean = len(imported.readings), float(imported.readings.rate.mean())
    people = {
        name: [{"day": day_text(day.day), **{key: getattr(day, key) for key in _COUNTS}} for day in days]
        for name, days in days_by_person(summarise_days(imported.readings)).items()
    }
    files = {file.place: file.person for file in imported.files if file.person}
    if arguments.json:
        listing = [{"id": name, "days": days} for name, days in people.items()]
        print_json(
            {
                "readings": readings,
                "mean_bpm": mean,
                "notes": imported.notes,
                "people": listing,
                "reading_choices": imported.reading_choices,
                "file_people": files,
            }
        )
        return
    print(f"{counted(readings, 'reading')} of {counted(len(people), 'person', 'people')}, mean {mean:.1f} bpm\n")
    if len(files) > 1:
        print_table(["Id", "File that names nobody"], ([person, file] for file, person in files.items()))
        print()
    print_table(
        ["Id", "Day", "Readings", "Minutes", "Tachycardia minutes"],
        ([name, *day.values()] for name, days in people.items() for day in days),
    )
