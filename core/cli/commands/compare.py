"""`pulseveil compare`"""

from pathlib import Path

from ..arguments import Subparsers, add_command, add_device, add_files, add_json, add_scoring, add_selection
from ..comparison_arguments import add_design
from ..criteria_arguments import add_criteria
from ..study_arguments import lazily


def register(subparsers: Subparsers) -> None:
    summary = "run generators across ε, draw the figures, recommend a setting"
    parser = add_command(subparsers, "compare", summary, lazily("comparison_run", "run"))
    add_files(parser)
    add_selection(parser)
    add_design(parser)
    add_criteria(parser)
    add_scoring(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for tables and figures")
    parser.add_argument("--no-figures", action="store_true", help="write the tables alone")
    parser.add_argument("--workers", type=int, metavar="N", help="local processes (default: one a core, up to 8)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on a Dask cluster, which is sent the raw data")
    add_device(parser)
    add_json(parser)
