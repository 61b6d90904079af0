"""`pulseveil plan`"""

import argparse
from dataclasses import asdict

from ... import limits
from ...errors import InputError
from ...generators.options import QUESTION_OPTIONS
from ...generators.setting import checked_epsilon
from ...questions.planner import Precision, forecast, least_epsilon, parse_wishes, remedies
from ...questions.questions import Questions
from ...questions.wording import ORDINARY_EPSILON, precision_text, wish_text
from ..arguments import Subparsers, add_command, add_json, groups_from
from ..inputs import add_groups
from ..output import note, print_json

_ASSUMED = "This reads no data: it assumes usual adults, split evenly over any categories."


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "plan", "say how precise answers will be, or what ε a precision takes", run)
    parser.add_argument("--count", required=True, type=int, metavar="N", help="the number of people")
    parser.add_argument("--keep", default=QUESTION_OPTIONS["keep"], metavar="A,B", help="(default: %(default)s)")
    parser.add_argument("--pairs", default="", metavar="A:B", help="pairs whose correlation is kept")
    parser.add_argument("--bounds", default="", metavar="A:LOW:HIGH", help="other bounds than a measure's own")
    add_groups(parser)
    parser.add_argument("--epsilon", type=float, metavar="E", help="the privacy budget for one whole person")
    parser.add_argument("--within", action="append", default=[], metavar="A=X", help="a wish for ±X (repeatable)")
    add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    questions = Questions.of(
        arguments.keep, pairs=arguments.pairs, bounds=arguments.bounds, groups=groups_from(arguments)
    )
    people, wishes = arguments.count, parse_wishes(arguments.within)
    given = None if arguments.epsilon is None else checked_epsilon(arguments.epsilon)
    if not (given or wishes):
        raise InputError("There is nothing to plan for. Give --epsilon, or a wish such as --within resting_rate=3.")
    epsilon = given or least_epsilon(questions, people, wishes)
    found = forecast(questions, people, epsilon or limits.MAX_EPSILON)
    sentences = [wish_text(questions, people, given, wishes)] if wishes else []
    if epsilon:
        sentences += [f"With {people:,} people and ε = {epsilon:g} for one whole person:", *map(precision_text, found)]
    note(_ASSUMED)
    if not arguments.json:
        print(*sentences, sep="\n")
        return
    print_json(
        {
            "epsilon": epsilon,  # null where no ε meets the wishes; the figures are then the best within reach
            "measures": [_figures(each) for each in found if not each.column],
            "groups": [
                _figures(each) | {"column": each.column.name, "detectable": each.detectable}
                for each in found
                if each.column
            ],
            "remedies": asdict(remedies(questions, people, given or ORDINARY_EPSILON, wishes)) if wishes else None,
            "notes": sentences,
        }
    )


def _figures(precision: Precision) -> dict[str, object]:
    figures = {name: getattr(precision, name) for name in ("within", "sampling_alone", "says_nothing")}
    return {"name": precision.measure.name, **figures}
