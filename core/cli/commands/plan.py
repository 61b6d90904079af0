"""`pulseveil plan`"""

import argparse

from ... import limits
from ...errors import InputError
from ...generators.setting import checked_epsilon
from ...questions.checks import Check
from ...questions.offers import people_needed
from ...questions.planner import Plan, plan, typical
from ...questions.request import Request
from ..arguments import Subparsers, add_command, add_json
from ..inputs import add_daily, add_groups
from ..output import print_json
from ..plans import plan_json, print_plan
from ..request_arguments import add_request, request_options


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "plan", "say how precise answers will be, or what ε a precision takes", run)
    add_request(parser)
    add_groups(parser)
    add_daily(parser)
    parser.add_argument(
        "--epsilon", type=float, metavar="E", help="for one whole person (default: the least that serves)"
    )
    meaning = "the most that the plan may choose (default: %(default)g)"
    parser.add_argument("--max-epsilon", type=float, default=limits.PERSON_EPSILON, metavar="E", help=meaning)
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.count is None:
        raise InputError("A plan needs a number of people. Give a round figure with --count.")
    request, limit = Request.of(request_options(arguments), threshold=arguments.threshold), arguments.max_epsilon
    given = None if arguments.epsilon is None else checked_epsilon(arguments.epsilon)
    planned = Plan(request, given, given) if given else plan(request, checked_epsilon(limit))
    if not arguments.json:
        print_plan(planned)
        return
    expected = typical(request, arguments.count, planned.epsilon or planned.limit)
    figures = {
        "measures": [_figures(each) for each in expected if not each["column"]],
        "groups": [_figures(each) | {"column": each["column"]} for each in expected if each["column"]],
    }
    print_json(plan_json(planned) | figures | {"remedies": _remedies(request, planned.limit)})


def _figures(check: Check) -> dict[str, object]:
    figures = {"name": check["measure"], "within": check["within"], "sampling_alone": check["sampling"]}
    return figures | {"detectable": check.get("detectable"), "says_nothing": check["within"] is None}


def _remedies(request: Request, epsilon: float) -> dict[str, object]:
    """The ε, or else the number of people, that would answer every question. None where no amount would."""
    return {"epsilon": plan(request, limits.MAX_EPSILON).epsilon, "people": people_needed(request, epsilon)}
