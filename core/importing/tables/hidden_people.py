"""Asking before several people are read as one, which would give them one budget. This only ever stops an import."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ... import limits
from ...arrays import Ints
from ...data.numbers import number
from ..options import NO_COLUMN, ReadOptions
from ..parsing.cells import distinct_cells
from ..problems import Ambiguity, AmbiguityError
from ..reader import Part, Signal
from . import column_names as named
from .columns import Columns, counts_rows, person_ambiguity, stated_column
from .header import Body, Header
from .time_columns import column_kind

_LIKE_AN_ID = re.compile(r"[A-Za-z]{1,12}[-_ ]?[0-9]{1,12}|0[0-9]+")
_FLAGS = {"true", "false", "yes", "no", "y", "n", "0", "1", "na", "null"}
_FEWEST_CLASHES = 10
_ROWS_A_PERSON = 5  # at the least, for a column whose name says nothing


def check_people_are_apart(header: Header, body: Body, columns: Columns, part: Part, options: ReadOptions) -> None:
    """Ask for the column of ids if an unused column looks like one, or if one person's rows contradict each other."""
    if _is_settled(header, options):
        return
    spare = _spare_columns(header, columns.indexes)
    varied = _varied_columns(header, body, spare) if spare and len(part.ids) < 2 and not part.more else {}
    if not part.ids:
        _ask_about_likely_ids(header, varied)
    if part.signal not in (Signal.HEART_RATE, Signal.DAILY):  # a watch and a phone count the same steps differently
        return
    # Readings within one minute or second stand together. A second person shows in another column, or starts over.
    repeating = [
        index
        for index, seen in varied.items()
        if len(seen.values) <= seen.filled / 2
        and not (seen.numeric and named.names_something_else(header.names[index]))
    ]
    if repeating:
        clash = _rows_clash(part, np.arange(len(part.rate)), apart=False)
    else:
        clash = not columns.time.unix_minutes and any(
            _rows_clash(piece, _rows_of_those_who_start_over(piece), apart=True) for piece in part.pieces()
        )
    if clash:
        choices = {header.names[index]: header.names[index] for index in repeating or spare}
        own = NO_COLUMN if columns.person is None else header.names[columns.person]
        choices[own] = "None: the file is one person" if columns.person is None else f"{own}: each id is one person"
        text = "One person has different values at the same times, as if they were several. Which column holds the id?"
        raise AmbiguityError(Ambiguity("person_column", text, choices, header.preview))


def check_no_column_holds_ids(header: Header, body: Body, used: Sequence[int], options: ReadOptions) -> None:
    """For a daily table that is about to be read as one person."""
    if not _is_settled(header, options) and (spare := _spare_columns(header, used)):
        _ask_about_likely_ids(header, _varied_columns(header, body, spare))


def _is_settled(header: Header, options: ReadOptions) -> bool:
    stated = NO_COLUMN in options.person_column or stated_column(header.names, options.person_column) is not None
    return stated or any(map(named.from_samsung, header.names))


def _spare_columns(header: Header, used: Sequence[int]) -> list[int]:
    return [index for index in range(len(header.names)) if index not in used and not _holds_times(header, index)]


def _holds_times(header: Header, index: int) -> bool:
    name = header.names[index]
    return named.names_time(name) and column_kind(name, header.samples[index]) is not None


@dataclass
class _Seen:
    """What a column holds. It stops looking once there are more values than there can be people."""

    name: str
    values: set[str] = field(default_factory=set)
    rows: int = 0
    filled: int = 0
    runs: int = 0  # stretches of equal cells
    last: str | None = None

    def add(self, cells: pa.StringArray) -> None:
        if not len(cells) or len(self.values) > limits.PEOPLE:
            return
        distinct, index = distinct_cells(cells)
        distinct = [cell.strip() for cell in distinct]
        filled = index[np.array([cell not in ("", self.name) for cell in distinct])[index]]
        self.values.update(set(distinct) - {"", self.name})
        self.rows, self.filled = self.rows + len(cells), self.filled + len(filled)
        if len(filled):
            self.runs += int(np.count_nonzero(np.diff(filled))) + (distinct[filled[0]] != self.last)
            self.last = distinct[filled[-1]]

    @property
    def numeric(self) -> bool:
        return sum(np.isnan(number(cell)) for cell in self.values) <= len(self.values) / 2


def _varied_columns(header: Header, body: Body, indexes: Sequence[int]) -> dict[int, _Seen]:
    columns = {index: _Seen(header.names[index]) for index in indexes}
    for cells in body(indexes):
        for index, seen in columns.items():
            seen.add(cells[index])
    return {index: seen for index, seen in columns.items() if len(seen.values) > 1}


def _ask_about_likely_ids(header: Header, varied: dict[int, _Seen]) -> None:
    if likely := [index for index, seen in varied.items() if _could_be_ids(header, index, seen)]:
        raise person_ambiguity(header, likely)


def _could_be_ids(header: Header, index: int, seen: _Seen) -> bool:
    name, unnamed = header.names[index], header.names[index].startswith(("column ", "Unnamed"))
    if counts_rows(header.samples[index], 2 if unnamed else None) or (unnamed and _mostly_rises(header.samples[index])):
        return False
    # By distinct values, so that one person with an odd id and many rows does not hide the column.
    like_ids = sum(bool(_LIKE_AN_ID.fullmatch(cell)) for cell in seen.values) >= len(seen.values) / 2
    if unnamed or like_ids or named.might_name_person(name):
        return True
    if named.names_something_else(name) or seen.filled < seen.rows / 2 or set(map(str.lower, seen.values)) <= _FLAGS:
        return False
    if not seen.numeric:
        return len(seen.values) <= seen.filled / 2
    long_numbers = all(len(cell) >= 4 and cell.isdigit() for cell in seen.values)
    in_blocks = seen.runs == len(seen.values) and all(number(cell).is_integer() for cell in seen.values)
    return (long_numbers or in_blocks) and len(seen.values) <= seen.filled / _ROWS_A_PERSON


def _mostly_rises(sample: Sequence[str]) -> bool:
    """Whether the cells mostly rise, as the row numbers of a filtered or joined table do."""
    return sum(number(first) < number(second) for first, second in pairwise(sample)) >= 0.9 * (len(sample) - 1)


def _rows_of_those_who_start_over(part: Part) -> Ints:
    """The rows of people whose times go back somewhere. Only these need the slow search for clashes."""
    back = part.times.second[1:] < part.times.second[:-1]
    if part.person is None:
        return np.arange(len(part.rate) if back.any() else 0)
    people = np.unique(part.person[1:][back & (part.person[1:] == part.person[:-1])])
    return np.flatnonzero(np.isin(part.person, people)) if len(people) else np.arange(0)


def _rows_clash(part: Part, rows: Ints, *, apart: bool) -> bool:
    """Whether a quarter of somebody's rows give another rate for a time that they had. A clock change gives fewer."""
    person = np.zeros(len(rows), np.int32) if part.person is None else part.person[rows]
    usable = part.times.usable[rows] & (part.rate[rows] > 0) & (person >= 0)
    rows, person = rows[usable], person[usable]
    moments = np.sort((person.astype(np.int64) << 40) + part.times.second[rows])
    if np.count_nonzero(moments[1:] == moments[:-1]) < _FEWEST_CLASHES:  # spares shuffled rows a far slower sort
        return False
    order = np.lexsort((part.times.second[rows], person))
    rows, person = rows[order], person[order]
    same = (np.diff(person) == 0) & (np.diff(part.times.second[rows]) == 0) & (np.diff(part.times.offset[rows]) == 0)
    clashing = same & (np.diff(part.rate[rows]) != 0)
    if apart:
        clashing &= np.diff(rows) > 1
    totals = np.bincount(person)
    clashes = np.bincount(person[1:][clashing], minlength=len(totals))
    return bool(np.any((clashes >= _FEWEST_CLASHES) & (clashes >= totals / 4)))
