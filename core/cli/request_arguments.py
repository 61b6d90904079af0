"""The flags that state a request, for `plan`, `ask` and a study."""

import argparse

from ..data.curves import TACHYCARDIA_BPM
from ..questions.groups import declared_text
from ..questions.statistics import STATISTICS
from ..signals.own import own_option
from .inputs import column_options


def add_request(group: argparse._ActionsContainer) -> None:
    """Add a request's flags, but for those that declare columns: commands that read files have them already."""
    for name, statistic in STATISTICS.items():
        meaning = f"{statistic.asks_for}, such as {statistic.example}"
        group.add_argument(f"--{name}", action="append", default=[], metavar="A,B", help=meaning)
    repeated = {
        "--changes": (
            "A:FROM..TO:FROM..TO",
            "the change in A between two windows of days, such as steps:-14..-1:0..13",
        ),
        "--within": ("A=X", "the smallest difference in A that matters (default: the measure's own)"),
        "--split": ("COLUMN=60,40", "rough shares of a column's categories (default: even)"),
        "--bounds": ("A:LOW:HIGH", "clip a measure to these (default: bounds are found, and figures are unclipped)"),
    }
    for flag, (shape, meaning) in repeated.items():
        group.add_argument(flag, action="append", default=[], metavar=shape, help=meaning)
    group.add_argument("--count", type=int, metavar="N", help="about how many people there are; it becomes public")
    group.add_argument("--threshold", type=float, default=TACHYCARDIA_BPM, metavar="BPM", help="of tachycardia (100)")


def request_options(arguments: argparse.Namespace) -> dict[str, object]:
    """The request's flags that were given, as `Request.of` takes them."""
    options: dict[str, object] = {
        **{name: ",".join(getattr(arguments, name)) for name in (*STATISTICS, "changes", "within", "bounds")},
        **column_options(arguments),
        "daily": own_option(arguments.daily),
        "split": declared_text(arguments.split),
    }
    given = {name: value for name, value in options.items() if value}
    return given if arguments.count is None else given | {"count": arguments.count}
