"""Which measurement a table holds, where its column is only called `value`: each row says so, or the file's name."""

from collections.abc import Sequence

from ..options import ReadOptions
from ..parsing.cells import distinct_cells
from ..problems import OtherDataError
from ..reader import Signal
from . import column_names as named
from .activity_columns import activity_named
from .columns import stated_column
from .header import Body, Header


def signal_of(measure: str) -> Signal | None:
    """The signal named by a row's mark, such as `activities-heart` or `HKQuantityTypeIdentifierStepCount`."""
    measure = measure.strip().removeprefix("HKQuantityTypeIdentifier").removeprefix("activities-")
    if named.names_rate(measure) or named.compact(measure) in ("heart", "88674"):  # LOINC 8867-4
        return Signal.HEART_RATE
    return activity_named(measure)


def value_column(names: Sequence[str], options: ReadOptions) -> int | None:
    """The column that would be taken for the rate, if its name does not say what it holds."""
    if (stated := stated_column(names, options.rate_column)) is not None:
        return stated if named.might_name_rate(names[stated]) or names[stated].startswith("column ") else None
    vague = [index for index, name in enumerate(names) if named.might_name_rate(name)]
    return vague[0] if vague and not any(map(named.names_rate, names)) else None


def marked_signals(header: Header, body: Body, options: ReadOptions) -> set[Signal] | None:
    """What the rows are marked as. None for a table whose rows have no marks."""
    marks = [index for index, name in enumerate(header.names) if named.names_measure(name)]
    if not marks or not header.rows or value_column(header.names, options) is None:
        return None
    measures = {measure for cells in body(marks[:1]) for measure in distinct_cells(cells[marks[0]])[0]}
    return set(filter(None, map(signal_of, measures)))


def check_file_name(header: Header, file_name: str, options: ReadOptions) -> None:
    """Skip a file whose name says that it holds no heart rates, even if it has the stated rate column."""
    if named.names_summaries(file_name):
        raise OtherDataError(
            "By its name it holds summaries, not readings. Load the heart-rate files, or rename it if it is one."
        )
    if any(map(named.names_measure, header.names)) or not named.surely_other_measure(file_name):
        return
    if value_column(header.names, options) is not None:
        raise OtherDataError(
            "By its name it holds another measurement. If it holds heart rates, call their column heart_rate."
        )
