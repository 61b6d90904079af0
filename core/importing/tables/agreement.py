"""Choosing the columns of a table of several people, so that nobody's rows decide how another's are read.

Each person's own first rows vote for the columns. Someone whose times cannot be read has no vote. The steward is asked
if two people disagree, if someone's values are no heart rates, or if all usable times come after the first rows.
So an added person leaves the choice as it was, or stops the import.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError
from ..options import ReadOptions
from ..parsing.cells import Roster
from ..parsing.time_cells import read_times
from ..problems import Ambiguity, AmbiguityError, OtherDataError, stopping
from . import column_names as named
from .columns import Columns, choose_columns, is_fitabase, person_column, same_name, stated_column
from .header import Body, Cells, Header

_ROWS_A_PERSON = 25


def agreed_columns(header: Header, body: Body, file_name: str, options: ReadOptions) -> Columns:
    stated = any(same_name(name, own) for name in options.rate_column for own in header.names)
    has_rate = stated or any(named.names_rate(name) or named.might_name_rate(name) for name in header.names)
    person = person_column(header, options) if has_rate and header.rows else None
    if person is None:
        return choose_columns(header, file_name, options)
    fixed = replace(options, person_column=(header.names[person],))
    if len(header.names) == 3 and (is_fitabase(header) or any(map(named.names_rate, header.names))):
        only_way = _choice(header, file_name, fixed)  # saves a pass over the commonest and largest files
        if isinstance(only_way, Columns) and only_way.person == person:
            return only_way
    with stopping():
        choices = [_choice(own, file_name, fixed) for own in first_rows_of_each(header, body, person).values()]
    if not any(isinstance(choice, Columns | AmbiguityError) for choice in choices):
        choices += _late_choices(header, body, person, file_name, fixed, choices)
    votes = list(dict.fromkeys(c for c in choices if isinstance(c, Columns) and c.person == person))
    votes = [vote for vote in votes if any(same_name(vote.time.label, t) for t in options.time_column)] or votes
    if not votes:
        if ambiguity := next((choice for choice in choices if isinstance(choice, AmbiguityError)), None):
            raise ambiguity
        columns = choose_columns(header, file_name, fixed)  # nearly always raises, and says what is missing
        if any(isinstance(choice, OtherDataError) for choice in choices):
            raise _odd_values(header, columns)
        return columns
    for option, role, names in (
        ("rate_column", "heart rate", [header.names[vote.rate] for vote in votes]),
        ("time_column", "time of a reading", [vote.time.label for vote in votes]),
    ):
        if len(set(names)) > 1:
            text = f"People's rows are filled in differently. Which column holds the {role}?"
            raise AmbiguityError(Ambiguity(option, text, {name: name for name in names}, header.preview))
    if any(isinstance(choice, OtherDataError) for choice in choices):
        raise _odd_values(header, votes[0])
    return votes[0]


def _odd_values(header: Header, columns: Columns) -> AmbiguityError:
    """Loaded alone, some people's rows would be skipped as another measurement."""
    name, text = header.names[columns.rate], "Some people's values are odd. Which column holds the heart rate?"
    return AmbiguityError(Ambiguity("rate_column", text, {name: name}, header.preview))


def _late_choices(
    header: Header, body: Body, person: int, file_name: str, options: ReadOptions, first: list[Columns | InputError]
) -> list[Columns | InputError]:
    """The votes of rows further down, for a table in which nobody's first rows have a time.

    They count only for a stated column, since an added person's first rows could vote for another.
    """
    if all(isinstance(choice, OtherDataError) for choice in first):
        return []

    def rows_with_times(indexes: Sequence[int]) -> Iterator[Cells]:
        for cells in body(indexes):
            clocks = [pc.match_substring_regex(column, "[0-9]:[0-9]{2}") for column in cells.values()]
            times = [read_times(cells[index]).usable for index in indexes if named.names_time(header.names[index])]
            keep = np.any([*clocks, *times], axis=0)
            yield {index: column.filter(keep) for index, column in cells.items()}

    late = [_choice(own, file_name, options) for own in first_rows_of_each(header, rows_with_times, person).values()]
    labels = [choice.time.label for choice in late if isinstance(choice, Columns)]
    if labels and stated_column([*labels, *header.names], options.time_column) is None:
        text = "Nobody's first rows have a time. Which column holds the time of a reading?"
        raise AmbiguityError(Ambiguity("time_column", text, {label: label for label in labels}, header.preview))
    return late


def _choice(header: Header, file_name: str, options: ReadOptions) -> Columns | InputError:
    try:
        return choose_columns(header, file_name, options)
    except InputError as error:
        return error.with_traceback(None)


def first_rows_of_each(header: Header, body: Body, person: int) -> dict[str, Header]:
    """For each id, the header with only that person's first rows."""
    roster = Roster()
    samples: dict[int, list[tuple[str, ...]]] = {}
    for cells in body(range(len(header.names))):
        people = roster.numbered(cells[person])
        order = np.argsort(people, kind="stable")
        numbers, starts = np.unique(people[order], return_index=True)
        for number, rows in zip(numbers.tolist(), np.split(order, starts[1:]), strict=False):
            if number >= 0 and (room := _ROWS_A_PERSON - len(samples.setdefault(number, []))):
                samples[number] += zip(
                    *(column.take(rows[:room]).to_pylist() for column in cells.values()), strict=True
                )
    ids = roster.ids
    return {ids[number]: replace(header, rows=rows) for number, rows in samples.items()}
