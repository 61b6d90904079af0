"""The flags that state criteria, for `compare` and for a study."""

import argparse
from dataclasses import replace

from ..errors import InputError
from ..evaluation.criteria import CRITERIA, Criteria


def add_criteria(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("criteria (in a study, those given replace all others but the limit on ε)")
    for name, criterion in CRITERIA.items():
        group.add_argument(f"--{name.replace('_', '-')}", type=float, metavar="X", help=criterion.label)
    group.add_argument("--within-percent", type=float, metavar="X", help="in place of TU: minutes within X%% of raw")
    group.add_argument("--within-minutes", type=float, metavar="Y", help="or within Y minutes, whichever is more")
    group.add_argument("--for", dest="whom", choices=["median", "worst"], help="whom that TU is for (default: median)")


def criteria_from(arguments: argparse.Namespace, usual_tu: float | None = None) -> Criteria:
    criteria = Criteria(**{name: getattr(arguments, name) for name in (*CRITERIA, "within_minutes")})
    least = usual_tu if criteria.min_tu is None and criteria.min_worst_tu is None else criteria.min_tu
    if arguments.within_percent is not None or arguments.within_minutes is not None:
        if criteria.min_tu is not None:
            raise InputError("--min-tu and --within-percent or --within-minutes state the same. Give one form.")
        least = round(1 - min(arguments.within_percent or 0, 99) / 100, 9)  # TU is 0 for any miss of 100% or more
    if arguments.whom == "worst" and least is not None:
        return replace(criteria, min_tu=None, min_worst_tu=least)
    return replace(criteria, min_tu=least)
