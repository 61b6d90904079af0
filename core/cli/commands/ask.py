"""`pulseveil ask`"""

from pathlib import Path

from ..arguments import Subparsers, add_command, add_files, add_json, add_selection
from ..request_arguments import add_request
from ..study_arguments import add_spending, lazily


def register(subparsers: Subparsers) -> None:
    summary = "give a noisy answer about the group, and charge a study's budget"
    parser = add_command(subparsers, "ask", summary, lazily("study_spending", "run_ask"))
    add_files(parser)
    add_selection(parser)
    add_spending(parser)
    group = parser.add_argument_group("question")
    group.add_argument(
        "--question", metavar="Q", help="measures as A,B; or histogram; or, under a smaller unit than person, mean-rate"
    )
    group.add_argument("--epsilon", type=float, metavar="E", help="the cost, in the study's unit")
    add_request(group)
    group.add_argument("--proposal", type=int, metavar="N", help="in place of these: that proposal's estimates")
    group.add_argument("--again", action="store_true", help="pay for a new answer to a question that was asked before")
    parser.add_argument("--out", type=Path, metavar="DIR", help="also write the files for recipients there")
    add_json(parser)
