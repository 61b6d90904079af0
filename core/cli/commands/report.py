"""`pulseveil report`"""

from pathlib import Path

from ..arguments import Subparsers, add_command
from ..study_arguments import lazily


def register(subparsers: Subparsers) -> None:
    summary = "write the board report: a proposal, or the record of a release"
    parser = add_command(subparsers, "report", summary, lazily("study_actions", "run_report"))
    parser.add_argument("--study", required=True, metavar="NAME", help="the study")
    parser.add_argument("--out", required=True, type=Path, metavar="F.pdf", help="the PDF to write")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--proposal", type=int, metavar="N", help="this proposal (default: whichever came last)")
    which.add_argument("--release", type=int, metavar="N", help="this release")
    parser.add_argument(
        "--no-trials", action="store_true", help="for a release that had no proposal: mark the attacks as not tested"
    )
