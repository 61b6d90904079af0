"""Choosing the columns of a table of several people, so that nobody's rows decide how another's are read.

Each person's own first rows choose. Someone whose times cannot be read has no say. Two who disagree, or one whose
values are no heart rates, make it a question for the steward. So an added person leaves the choice as it was,
or stops the import.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ..options import ReadOptions
from ..parsing.cells import Roster
from ..problems import Ambiguity, AmbiguityError, OtherDataError, stopping
from . import column_names as named
from .columns import Columns, choose_columns, is_fitabase, person_column, same_name
from .header import Body, Header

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
        choices = [_choice(own, file_name, fixed) for own in _each_persons(header, body, person)]
    votes = list(dict.fromkeys(c for c in choices if isinstance(c, Columns) and c.person == person))
    votes = [vote for vote in votes if any(same_name(vote.time.label, t) for t in options.time_column)] or votes
    if not votes:
        if ambiguity := next((choice for choice in choices if isinstance(choice, AmbiguityError)), None):
            raise ambiguity
        return choose_columns(header, file_name, fixed)
    for option, role, names in (
        ("rate_column", "heart rate", [header.names[vote.rate] for vote in votes]),
        ("time_column", "time of a reading", [vote.time.label for vote in votes]),
    ):
        if len(set(names)) > 1:
            text = f"People's rows are filled in differently. Which column holds the {role}?"
            raise AmbiguityError(Ambiguity(option, text, {name: name for name in names}, header.preview))
    if any(isinstance(choice, OtherDataError) for choice in choices):
        # By themselves, these people's rows would be passed over as another measurement.
        name, text = header.names[votes[0].rate], "Some people's values are odd. Which column holds the heart rate?"
        raise AmbiguityError(Ambiguity("rate_column", text, {name: name}, header.preview))
    return votes[0]


def _choice(header: Header, file_name: str, options: ReadOptions) -> Columns | InputError:
    try:
        return choose_columns(header, file_name, options)
    except InputError as error:
        return error.with_traceback(None)


def _each_persons(header: Header, body: Body, person: int) -> Iterator[Header]:
    """The header with one person's first rows."""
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
    return (replace(header, rows=rows) for rows in samples.values())
