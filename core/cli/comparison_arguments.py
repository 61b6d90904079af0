"""The flags of `compare` that say what to run."""

import argparse
from dataclasses import replace

from ..comparisons.design import PRESETS, Design, generator_settings
from ..errors import InputError
from ..generators.registry import GENERATORS, missing_generators
from .arguments import UNITS, comma_list, options_from
from .inputs import column_options
from .output import note

DEFAULT_RUNS = 10


def _numbers(text: str) -> list[float]:
    try:
        return [float(item) for item in comma_list(text)]
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a list of numbers, such as 0.5,1,2") from None


def add_design(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what to run")
    group.add_argument("--preset", choices=list(PRESETS), help="in place of --generators and --epsilons")
    group.add_argument("--generators", type=comma_list, metavar="A,B", help=", ".join(GENERATORS))
    group.add_argument("--epsilons", type=_numbers, metavar="0.5,1", help="privacy budgets for one unit")
    group.add_argument("--runs", type=int, metavar="N", help=f"of each setting (default: {DEFAULT_RUNS})")
    group.add_argument("--fine", type=int, metavar="N", help="further values of ε, run once each for the scatter")
    group.add_argument("--unit", choices=UNITS, help="what ε protects (default: each generator's first)")
    group.add_argument("--delta", type=float, metavar="D", help="where one is needed")
    group.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="[GENERATOR.]KEY=VALUE",
        help="for all that have it; repeatable",
    )
    group.add_argument("--attack", action="store_true", help="attack every setting too, in 20 further runs each")


def design_from(arguments: argparse.Namespace) -> Design:
    sizes = {name: value for name in ("runs", "fine") if (value := getattr(arguments, name)) is not None}
    if arguments.preset:
        fixed = ("generators", "epsilons", "unit", "delta", "option", "group")
        if given := [name for name in fixed if getattr(arguments, name)]:
            raise InputError(f"--preset fixes what --{given[0]} would change. Give one of the two.")
        note(*filter(None, [missing_generators()]))
        return replace(PRESETS[arguments.preset].design, **sizes)
    if not (arguments.generators and arguments.epsilons):
        raise InputError("Say what to compare: --generators and --epsilons, or --preset quick.")
    options = options_from(arguments) | column_options(arguments)
    generators = generator_settings(arguments.generators, unit=arguments.unit, delta=arguments.delta, options=options)
    return Design.of(generators, arguments.epsilons, **{"runs": DEFAULT_RUNS} | sizes)
