"""The flags and the reading of files that every command shares. Nothing heavy loads before a file is read."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..questions.groups import Groups, declared_text, stated_columns
from .output import note, progress_bar

if TYPE_CHECKING:
    from ..data.datasets import Dataset, Datasets
    from ..importing.importer import Imported
    from ..questions.request import Request

QUIET_SECONDS = 2  # a shorter import shows no progress bar


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the files")
    group.add_argument(
        "--timezone", metavar="ZONE", help="the wearers' zone, such as Europe/Berlin, for UTC and Apple times"
    )
    group.add_argument("--date-order", choices=["day-first", "month-first"], help="for dates like 01/02/2024")
    columns = {
        "--person-column": "the column of ids, or 'none' if the file is one person",
        "--time-column": "the column of times, or DATE+TIME for two columns",
        "--rate-column": "the column of heart rates, or 'each' if every column is one person",
    }
    for flag, meaning in columns.items():
        group.add_argument(flag, metavar="NAME", action="append", default=[], help=f"{meaning} (repeatable)")
    naming = group.add_mutually_exclusive_group()
    naming.add_argument(
        "--id-from",
        metavar="file|folder|folder:N",
        help="what to name people after, where files do not; level 1 is the folder that you name",
    )
    naming.add_argument("--person-id", metavar="ID", help="all the files that name nobody are this one person")
    group.add_argument("--no-activity", dest="activity", action="store_false", help="read no steps, METs or intensity")
    add_daily(group)
    group.add_argument(
        "--wear-column",
        metavar="NAME",
        action="append",
        default=[],
        help="of a daily table: minutes worn, to which --min-minutes applies",
    )
    group.add_argument("--about", type=Path, metavar="FILE", help="the table of people; only declared columns are kept")
    group.add_argument("--about-id", metavar="NAME", help="its column of ids")
    group.add_argument("--decimal-mark", choices=["point", "comma"], help="for figures like 7,500")
    add_groups(group)
    parser.set_defaults(request_facts=())  # see `keep_columns`


def add_daily(parser: argparse._ActionsContainer) -> None:
    meaning = (
        "a column of a daily table, as steps=TotalSteps or, for a measure of your own, as "
        "NAME=COLUMN:LOW:HIGH[:UNIT[:DIFFERENCE]]. Well-known columns need none; NAME=none, or none, leaves them out"
    )
    parser.add_argument("--daily", action="append", default=[], metavar="NAME=COLUMN", help=meaning)


def add_groups(parser: argparse._ActionsContainer) -> None:
    meaning = (
        "categories of a column of the table of people, or cut points as COLUMN=cut:40,60, or with the range of "
        "possible values as COLUMN=18:90,cut:40,60 (repeatable)"
    )
    parser.add_argument("--group", action="append", default=[], metavar="COLUMN=A,B", help=meaning)
    meaning = "a column to ask about or adjust for, with its possible range (Age=18:90) or categories (repeatable)"
    parser.add_argument("--covariate", action="append", default=[], metavar="COLUMN=LOW:HIGH", help=meaning)
    meaning = "the column of dates from which a change's windows count (default: each person's first valid day)"
    parser.add_argument("--event", metavar="COLUMN", help=meaning)


def column_options(arguments: argparse.Namespace) -> dict[str, str]:
    """The flags that declare columns, where given, as a request takes them."""
    options = {
        "groups": Groups.of(arguments.group).text,
        "covariates": declared_text(arguments.covariate),
        "event": arguments.event,
    }
    return {name: text for name, text in options.items() if text}


def keep_columns(arguments: argparse.Namespace, request: "Request | None") -> None:
    """Have `read_inputs` keep the request's columns of the table of people, so that they need no flags again."""
    arguments.request_facts = request.facts if request else ()


def read_inputs(
    paths: Sequence[Path], arguments: argparse.Namespace, *, with_people: bool = True, only_looking: bool = False
) -> "Imported":
    """Read the files. Progress and the import's notes go to stderr."""
    from ..importing.importer import ReadOptions, add_people, read_files

    stated = stated_columns(arguments.group, arguments.covariate, arguments.event)
    columns = list(dict.fromkeys([*stated, *arguments.request_facts]))
    if arguments.about_id and not arguments.about:
        raise InputError("There is no table of people for --about-id. Give one with --about.")
    options = ReadOptions(
        timezone=arguments.timezone,
        date_order=arguments.date_order,
        person_column=tuple(arguments.person_column),
        time_column=tuple(arguments.time_column),
        rate_column=tuple(arguments.rate_column),
        id_from=arguments.id_from,
        person_id=arguments.person_id,
        activity=arguments.activity,
        daily=tuple(arguments.daily) if with_people else (),
        wear_column=tuple(arguments.wear_column) if with_people else (),
        facts=() if arguments.about else tuple(column.name for column in columns),
        decimal_mark=arguments.decimal_mark,
    )
    with progress_bar("Reading", quiet_seconds=QUIET_SECONDS) as advance:
        imported = read_files(paths, options, lambda share, _: advance(share))
    if (arguments.about or stated or imported.facts) and with_people:
        imported = add_people(
            imported,
            arguments.about,
            columns,
            arguments.about_id,
            arguments.decimal_mark,
            date_order=arguments.date_order,
            only_looking=only_looking,
        )
    note(*imported.notes, *imported.reading_choices)
    return imported


def store_inputs(imported: "Imported", paths: Sequence[Path], datasets: "Datasets") -> "Dataset":
    """Store the data as a dataset, for commands whose runs go through the workspace's cache."""
    note("The readings and the trials stay in the workspace until you delete them on the Data page.")
    return imported.store(datasets, paths[0].name)
