"""The groups of flags that commands share: FILE..., SELECT, SETTING and scoring."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ..data.clock import parse_day
from ..data.days import VALID_DAY_MINUTES
from ..data.selection import DayChoice
from ..errors import InputError
from ..generators.registry import GENERATORS, find_generator
from ..generators.setting import Setting
from ..privacy.guarantee import DEFAULT_DELTA
from ..privacy.units import Unit
from ..signals.own import own_option
from .inputs import add_daily, add_groups, add_read_arguments, column_options

if TYPE_CHECKING:
    from ..evaluation.scores import Scoring

Subparsers: TypeAlias = "argparse._SubParsersAction[Any]"
UNITS = [unit.value for unit in Unit]


def add_command(
    subparsers: Subparsers, name: str, summary: str, run: Callable[[argparse.Namespace], None]
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(run=run)
    return parser


def comma_list(text: str) -> tuple[str, ...]:
    if items := tuple(dict.fromkeys(item.strip() for item in text.split(",") if item.strip())):
        return items
    raise argparse.ArgumentTypeError("the list is empty; separate its items by commas")


def add_files(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="files, folders or zips of readings")
    add_read_arguments(parser)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON alone on standard output")


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=["auto", "cpu", "cuda"], help="where to train (default: a GPU for a large run)"
    )


def add_selection(parser: argparse.ArgumentParser, *, days: bool = True) -> None:
    group = parser.add_argument_group("people and days")
    if days:
        group.add_argument("--day", metavar="YYYY-MM-DD", help="one calendar day")
        group.add_argument("--study-day", type=int, metavar="N", help="each person's Nth valid day, on 2000-01-01")
    else:
        parser.set_defaults(day=None, study_day=None)
    group.add_argument("--people", type=comma_list, default=(), metavar="A,B", help="ids (default: everyone)")
    group.add_argument(
        "--min-minutes",
        type=int,
        default=VALID_DAY_MINUTES,
        metavar="M",
        help="minutes of readings that make a day valid (default: %(default)s)",
    )


def people_from(arguments: argparse.Namespace) -> tuple[str, ...]:
    """The ids of --people, cleaned as an import cleans those in a file."""
    from ..importing.parsing.cells import clean_id

    return tuple(map(clean_id, arguments.people))


def day_choice_from(arguments: argparse.Namespace) -> DayChoice:
    return DayChoice(
        day=None if arguments.day is None else parse_day(arguments.day),
        study_day=arguments.study_day,
        people=people_from(arguments),
        min_minutes=arguments.min_minutes,
    )


def add_setting(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    group = parser.add_argument_group("setting")
    group.add_argument("--generator", required=required, metavar="NAME", help=", ".join(GENERATORS))
    group.add_argument("--epsilon", required=required, type=float, metavar="E", help="the privacy budget for one unit")
    group.add_argument("--delta", type=float, metavar="D", help=f"where one is needed (default: {DEFAULT_DELTA:g})")
    group.add_argument("--unit", choices=UNITS, help="what ε protects (default: the generator's first)")
    group.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help="may be repeated")
    if parser.get_default("group") is None:  # a command that reads files has it already
        add_groups(group)
        add_daily(group)


def options_from(arguments: argparse.Namespace) -> dict[str, str]:
    options = {}
    for given in arguments.option:
        key, equals, value = given.partition("=")
        if not equals:
            raise InputError(f"The option '{given}' has no value. Write it as KEY=VALUE.")
        options[key.strip()] = value
    return options


def setting_from(arguments: argparse.Namespace) -> Setting:
    options = column_options(arguments)
    if (own := own_option(arguments.daily)) and find_generator(arguments.generator).takes_questions:
        options["daily"] = own
    options |= options_from(arguments)
    return Setting.of(
        arguments.generator, arguments.epsilon, delta=arguments.delta, unit=arguments.unit, options=options
    )


def add_scoring(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("scoring")
    group.add_argument("--pif", type=float, metavar="P", help="privacy impact factor (default: 3)")
    group.add_argument("--weight", type=float, metavar="W", help="TP's share of the ratio (default: 0.5)")
    group.add_argument("--threshold", type=float, metavar="BPM", help="tachycardia is above this (default: 100)")
    group.add_argument("--minutes", choices=["worn", "all"], help="the minutes that TP covers (default: worn)")


def scoring_from(arguments: argparse.Namespace) -> Scoring:
    from ..evaluation.scores import Scoring

    given = {name: getattr(arguments, name) for name in ("pif", "weight", "threshold", "minutes")}
    return Scoring(**{name: value for name, value in given.items() if value is not None})
