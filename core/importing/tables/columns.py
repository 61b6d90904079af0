"""Choosing a table's person, time and rate columns by their names and their values. A tie becomes a question."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...data.numbers import number
from ...errors import InputError
from ...text import listed, remedy
from ..options import EACH_COLUMN, NO_COLUMN, ReadOptions
from ..parsing.cells import HIGHEST_RATE, LOWEST_RATE, texts
from ..problems import Ambiguity, AmbiguityError, NoReadingsError, OtherDataError, quoted
from . import column_names as named
from .header import Header
from .time_columns import TimeColumns, column_kind, time_candidates

_LIKE_AN_ID = re.compile(r"[A-Za-z]{1,12}[-_ ]?[0-9]{1,12}|0[0-9]+")
_MANY_ROWS = 100
A_COLUMN_EACH = {EACH_COLUMN: "Each of them: every column is one person"}
_FITABASE = ({"id", "time", "value"}, {"time", "value"})


@dataclass(frozen=True)
class Columns:
    time: TimeColumns
    rate: int
    person: int | None
    zone: int | None  # each row's offset or time zone
    measure: int | None  # says which rows are heart rates
    suspects: tuple[int, ...]  # may be the person column, if they turn out to vary

    @property
    def indexes(self) -> list[int]:
        used = {*self.time.indexes, self.rate, self.person, self.zone, self.measure, *self.suspects}
        return sorted(index for index in used if index is not None)


def is_fitabase(header: Header) -> bool:
    return {named.compact(name) for name in header.names if not name.startswith("column ")} in _FITABASE


def choose_columns(header: Header, file_name: str, options: ReadOptions) -> Columns:
    if header.certain and not header.rows:
        raise NoReadingsError("The table has a header but no rows. Export the data again.")
    times = time_candidates(header.names, header.samples)
    taken = {index for candidate in times for index in candidate.indexes}
    stated_rate = _stated(header.names, options.rate_column)
    rate = _rate(header, taken, file_name) if stated_rate is None else stated_rate
    time = _time(header, times, options)
    free = [index for index in range(len(header.names)) if index != rate and index not in time.indexes]
    person, suspects = _person(header, free, options)
    vague = stated_rate is None and named.might_name_rate(header.names[rate])
    measure = next(iter(_having(header, free, named.names_measure)), None) if vague else None
    return Columns(time, rate, person, next(iter(_having(header, free, named.names_zone)), None), measure, suspects)


def person_column(header: Header, options: ReadOptions) -> int | None:
    """The one that is stated or named as such. None if there is none, or if it is an open question."""
    try:
        return _person(header, list(range(len(header.names))), options)[0]
    except AmbiguityError:
        return None


def person_ambiguity(header: Header, candidates: Sequence[int]) -> AmbiguityError:
    choices = _choices(header, candidates) | {NO_COLUMN: "None: the file is one person"}
    return AmbiguityError(Ambiguity("person_column", "Which column holds the person's id?", choices, header.preview))


def same_name(first: str, second: str) -> bool:
    return first.casefold().split() == second.casefold().split()


def _stated(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    exact = (names.index(name) for name in wanted if name in names)
    loose = (index for name in wanted for index, own in enumerate(names) if same_name(name, own))
    return next(exact, next(loose, None))


def _having(header: Header, indexes: Sequence[int], test: Callable[[str], bool]) -> list[int]:
    return [index for index in indexes if test(header.names[index])]


def _choices(header: Header, indexes: Sequence[int]) -> dict[str, str]:
    return {header.names[index]: header.names[index] for index in indexes}


def _its_columns(header: Header) -> str:
    return f"Its columns are {listed(map(quoted, header.names))}."


def _plausible(sample: Sequence[str]) -> bool:
    values = [value for value in map(number, sample[:: 1 + len(sample) // 100]) if value > 0]
    return sum(LOWEST_RATE <= value <= HIGHEST_RATE for value in values) > len(values) / 2


def _rate(header: Header, taken: set[int], file_name: str) -> int:
    free = [index for index in range(len(header.names)) if index not in taken]
    plausible = [index for index in free if _plausible(header.samples[index])]
    found = _having(header, free, named.names_rate)
    if len(found) > 1:  # 'hr' may be the hour; but an empty column may fill further down
        empty = [index for index in found if not any(number(cell) > 0 for cell in header.samples[index])]
        found = [index for index in found if index in plausible or index in empty] or found
    if not found:
        vouched = (is_fitabase(header) and len(header.names) > 2) or _having(header, free, named.names_measure)
        if vouched or not named.file_of_other_measure(file_name):
            found = _having(header, free if vouched else plausible, named.might_name_rate)
    if not found and taken and header.names[0] == "column 1" and len(plausible) == 1:
        found = _having(header, plausible, lambda name: name.startswith("column "))
    if len(found) == 1:
        return found[0]
    question = "Which column holds the heart rate?"
    if found:
        raise AmbiguityError(Ambiguity("rate_column", question, _choices(header, found), header.preview))
    missing = f"The heart-rate column is missing. {_its_columns(header)}"
    plausible = [index for index in plausible if not named.names_person(header.names[index])]
    wide = len(plausible) > 1 and not any(map(named.names_person, header.names))
    raise OtherDataError(
        f"{missing} Call it Rate or heart_rate{remedy(command=', or name it with --rate-column', page='')}.",
        Ambiguity(
            "rate_column",
            f"No column is named as a heart rate. {question}",
            (A_COLUMN_EACH if wide else {}) | _choices(header, plausible),
            header.preview,
        )
        if plausible and taken
        else None,
    )


def _time(header: Header, candidates: list[TimeColumns], options: ReadOptions) -> TimeColumns:
    if (stated := _stated([candidate.label for candidate in candidates], options.time_column)) is not None:
        return candidates[stated]
    if (column := _stated(header.names, options.time_column)) is not None:
        kind = column_kind("time", header.samples[column]) or "date"
        alone = [] if kind in ("date", "clock", "fraction") else [TimeColumns(header.names[column], (column,))]
        candidates = [candidate for candidate in candidates if column in candidate.indexes] or alone
    if not candidates:
        raise _no_time(header)

    def rank(candidate: TimeColumns) -> tuple[int, int, bool]:
        names = [header.names[index] for index in candidate.indexes]
        local = any("local" in named.words(name) for name in names)
        return -sum(map(named.names_secondary_time, names)), all(map(named.names_time, names)), local

    best = [candidate for candidate in candidates if rank(candidate) == max(map(rank, candidates))]
    cells = {index: texts(header.samples[index]) for candidate in best for index in candidate.indexes}
    if all(np.array_equal(one.read(cells).second, other.read(cells).second) for one, other in pairwise(best)):
        return best[0]
    choices = {candidate.label: candidate.label.replace("+", " with ") for candidate in best}
    raise AmbiguityError(Ambiguity("time_column", "Which column holds the time of a reading?", choices, header.preview))


def _no_time(header: Header) -> InputError:
    for name, sample in zip(header.names, header.samples, strict=True):
        if named.names_time(name):
            cell = next((cell for cell in sample[1:] + sample if cell.strip()), "")
            lack = {"date": "dates with no time of day", "clock": "times of day with no date"}
            holds = lack.get(column_kind(name, sample) or "", "no date and time that can be read")
            return InputError(
                f"There is no usable time: the column {quoted(name)} holds {holds}, such as {quoted(cell)}. "
                "Write times like 2024-01-31 14:05:00"
                f"{remedy(command=', or name another column with --time-column', page='')}."
            )
    return InputError(
        f"The time column is missing. {_its_columns(header)} Call it Time or Unix_Min"
        f"{remedy(command=', or name it with --time-column', page='')}."
    )


def _person(header: Header, free: list[int], options: ReadOptions) -> tuple[int | None, tuple[int, ...]]:
    if (stated := _stated(header.names, options.person_column)) is not None:
        return stated, ()
    found = _having(header, free, named.names_person)
    if NO_COLUMN in options.person_column:
        found = [index for index in found if any(map(str.strip, header.samples[index]))]
    least = 2 if len(found) > 1 else _MANY_ROWS
    plain_ids = _having(header, found, lambda name: named.compact(name) == "id")
    people = [index for index in found if index not in plain_ids or not _counts_rows(header.samples[index], least)]
    if len(people) == 1 or (len(found) == 1 and any(map(named.names_unix_minutes, header.names))):
        return (people or found)[0], ()
    if NO_COLUMN in options.person_column or any(map(named.from_samsung, header.names)):
        return None, ()
    if found:
        raise person_ambiguity(header, people or found)
    return None, tuple(index for index in free if _might_be_person(header.names[index], header.samples[index]))


def _counts_rows(sample: Sequence[str], least: int) -> bool:
    """Row numbers, or so many rows with an id of their own that these must be records' ids: people would repeat."""
    if len(sample) >= _MANY_ROWS:
        return len(set(sample)) == len(sample)
    return len(sample) >= least and all(number(second) - number(first) == 1 for first, second in pairwise(sample))


def _might_be_person(name: str, sample: Sequence[str]) -> bool:
    cells = [cell.strip() for cell in sample if cell.strip()]
    if not cells or _counts_rows(sample, 2 if name.startswith(("column ", "Unnamed")) else _MANY_ROWS):
        return False
    return named.might_name_person(name) or name.startswith("column ") or _mostly_ids(cells)


def _mostly_ids(cells: Sequence[str]) -> bool:
    """By distinct values, so that one person with an odd id and many rows does not hide the column."""
    distinct = set(cells)
    return sum(bool(_LIKE_AN_ID.fullmatch(cell)) for cell in distinct) >= len(distinct) / 2
