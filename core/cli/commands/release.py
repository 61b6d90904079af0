"""`pulseveil release`"""

from pathlib import Path

from ..arguments import Subparsers, add_command, add_device, add_files, add_json, add_selection, add_setting, comma_list
from ..study_arguments import add_spending, lazily


def register(subparsers: Subparsers) -> None:
    summary = "make synthetic data for recipients, and charge a study's budget"
    parser = add_command(subparsers, "release", summary, lazily("study_spending", "run_release"))
    add_files(parser)
    add_selection(parser)
    add_setting(parser, required=False)
    add_spending(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for recipients' files")
    parser.add_argument("--not-for", type=comma_list, default=(), metavar="A,B", help="measures to mark as not kept")
    parser.add_argument("--proposal", type=int, metavar="N", help="its number (default, with no setting: the newest)")
    parser.add_argument("--again", action="store_true", help="pay for a new release where DIR holds one like it")
    add_device(parser)
    add_json(parser)
