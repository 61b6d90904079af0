"""The ids, times and values of a table's rows, for the readers of daily figures."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ...arrays import Floats, Ints
from ..files.source import Source
from ..options import MONTH_FIRST, ReadOptions
from ..parsing.cells import Roster, filled
from ..parsing.date_order import Ordered, in_order
from ..parsing.growing import Growing, GrowingTimes
from ..parsing.times import Times
from ..problems import stopping
from ..tables.column_names import compact
from ..tables.header import Body, Cells, Header

_FITABASE_DAYS = {"activitydate", "activityday", "sleepday"}  # always with the month first


@dataclass(frozen=True)
class ParsedRows:
    ids: tuple[str, ...]  # none, where the file is one person
    person: Ints  # -1 for a row with no id
    ordered: Ordered
    values: dict[int, Floats]  # by column


def read_rows(
    header: Header,
    body: Body,
    source: Source,
    options: ReadOptions,
    *,
    person: int | None,
    time: tuple[tuple[int, ...], Callable[[Cells], Times]],
    values: Mapping[int, Callable[[pa.StringArray], Floats]],
) -> ParsedRows:
    """Read all rows but blank ones. `time` is the time's columns and parser, and `values` has a parser by column."""
    roster, people, times = Roster(), Growing(np.int32), GrowingTimes()
    columns = {index: Growing(np.float64) for index in values}
    with nullcontext() if person is None else stopping():
        for cells in body(sorted({*time[0], *values, *([] if person is None else [person])})):
            keep = np.any([filled(column) for column in cells.values()], axis=0)
            source.count_rows(len(keep))
            cells = cells if keep.all() else {index: column.filter(keep) for index, column in cells.items()}
            times.add(time[1](cells))
            people.add(np.zeros(keep.sum()) if person is None else roster.numbered(cells[person]))
            for index, read in values.items():
                columns[index].add(read(cells[index]))
    owner = people.done()
    usual = MONTH_FIRST if compact(header.names[time[0][0]]) in _FITABASE_DAYS else header.date_order
    ordered = in_order(times.done(), options.date_order, usual=usual, person=owner, preview=header.preview)
    return ParsedRows(roster.ids, owner, ordered, {index: column.done() for index, column in columns.items()})
