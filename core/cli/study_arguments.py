"""The flags that the commands of a study share."""

import argparse
from collections.abc import Callable
from importlib import import_module


def lazily(module: str, name: str) -> Callable[[argparse.Namespace], None]:
    """What a command does is imported when it runs, so that --help starts quickly."""
    return lambda arguments: getattr(import_module(f".{module}", __package__), name)(arguments)


def add_spending(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("study")
    group.add_argument("--study", required=True, metavar="NAME", help="the study whose budget pays")
    group.add_argument("--recipients", default="", metavar="TEXT", help="who gets it (default: the study's)")
    group.add_argument("--confirm-ids", action="store_true", help="the ids that are in doubt have been checked")
    add_merge_ids(group)
    group.add_argument("--dry-run", action="store_true", help="check everything and show the cost, but charge nothing")


def add_merge_ids(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--merge-ids", action="store_true", help="make one person of ids that have the same readings")
