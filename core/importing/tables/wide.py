"""A table with one column for each person, turned into one with a row for each reading."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from ..files.file_names import SURELY_AN_ID
from ..options import EACH_COLUMN, ReadOptions
from ..parsing.cells import filled
from ..problems import Ambiguity, AmbiguityError
from . import column_names as named
from .columns import A_COLUMN_EACH
from .header import SAMPLE_ROWS, Body, Cells, Header
from .time_columns import time_candidates


def as_long_table(header: Header, body: Body, file_name: str, options: ReadOptions) -> tuple[Header, Body] | None:
    """The long table, or None if this one is not wide. Unasked, only names such as P01 are taken for people."""
    names = header.names
    stated = EACH_COLUMN in options.rate_column
    if not (stated or any(map(SURELY_AN_ID.fullmatch, names))) or named.file_of_other_measure(file_name):
        return None
    if any(named.names_rate(name) or named.names_person(name) or name in options.rate_column for name in names):
        return None
    times = {index for candidate in time_candidates(names, header.samples) for index in candidate.indexes}
    shared = [
        i for i, name in enumerate(names) if named.names_zone(name) or (i in times and not SURELY_AN_ID.fullmatch(name))
    ]
    people = [i for i, name in enumerate(names) if i not in shared and not name.startswith(("column ", "Unnamed"))]
    if not shared or not people:
        return None
    if not stated and not all(SURELY_AN_ID.fullmatch(names[index]) for index in people):
        choices = A_COLUMN_EACH | {names[index]: names[index] for index in people}
        raise AmbiguityError(Ambiguity("rate_column", "Which column holds the heart rate?", choices, header.preview))

    def long_body(wanted: Sequence[int]) -> Iterator[Cells]:
        for cells in body(sorted([*shared, *people])):
            for index in people:
                columns = [pa.repeat(names[index], len(cells[index])), cells[index], *(cells[i] for i in shared)]
                worn = filled(cells[index])
                yield {position: columns[position].filter(worn) for position in wanted}

    first = zip(header.samples[people[0]], *(header.samples[index] for index in shared), strict=True)
    rows = [(names[people[0]], *row) for row in first][:SAMPLE_ROWS]
    return Header(("Person", "Heart rate", *(names[index] for index in shared)), rows), long_body
