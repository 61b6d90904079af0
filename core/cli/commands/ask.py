"""`pulseveil ask`"""

from ...data.curves import TACHYCARDIA_BPM
from ..arguments import Subparsers, add_command, add_files, add_json, add_selection
from ..study_arguments import add_pairs_and_bounds, add_spending, lazily


def register(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "ask",
        "give a noisy answer about the group, and charge a study's budget",
        lazily("study_spending", "run_ask"),
    )
    add_files(parser)
    add_selection(parser)
    add_spending(parser)
    group = parser.add_argument_group("question")
    group.add_argument(
        "--question", metavar="Q", help="measures as A,B; or tachycardia-minutes, mean-rate or histogram"
    )
    group.add_argument("--epsilon", type=float, metavar="E", help="the cost, in the study's unit")
    add_pairs_and_bounds(group)
    group.add_argument("--proposal", type=int, metavar="N", help="in place of these: that proposal's estimates")
    group.add_argument("--threshold", type=float, default=TACHYCARDIA_BPM, metavar="BPM", help="of tachycardia (100)")
    group.add_argument("--again", action="store_true", help="pay for a new answer to a question that was asked before")
    parser.add_argument("--no-comparison", action="store_true", help="skip the trials that compare with synthetic data")
    add_json(parser)
