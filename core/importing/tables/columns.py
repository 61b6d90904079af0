"""Choosing a table's person, time and rate columns by their names and their values. A tie becomes a question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Ints
from ...data.numbers import number
from ...errors import InputError
from ...text import listed, remedy
from ..options import EACH_COLUMN, NO_COLUMN, ReadOptions
from ..parsing.cells import HIGHEST_RATE, LOWEST_RATE, texts
from ..parsing.times import LOCAL, Times
from ..problems import Ambiguity, AmbiguityError, NoReadingsError, OtherDataError, quoted
from . import column_names as named
from .header import Header
from .time_columns import TimeColumns, column_kind, time_candidates

_MANY_ROWS = 100
A_COLUMN_EACH = {EACH_COLUMN: "Each of them: every column is one person"}
_FITABASE = ({"id", "time", "value"}, {"time", "value"})


@dataclass(frozen=True)
class Columns:
    time: TimeColumns
    rate: int
    person: int | None
    zone: int | None  # each row's offset or time zone
    measure: int | None  # says what each row holds
    marked_only: bool  # keep only rows marked as wanted; if false, drop only those marked as something else

    @property
    def indexes(self) -> list[int]:
        used = {*self.time.indexes, self.rate, self.person, self.zone, self.measure}
        return sorted(index for index in used if index is not None)


def is_fitabase(header: Header) -> bool:
    return {named.compact(name) for name in header.names if not name.startswith("column ")} in _FITABASE


def choose_columns(header: Header, file_name: str, options: ReadOptions) -> Columns:
    if header.certain and not header.rows:
        raise NoReadingsError("The table has a header but no rows. Export the data again.")
    times = time_candidates(header.names, header.samples)
    taken = {index for candidate in times for index in candidate.indexes}
    stated_rate = stated_column(header.names, options.rate_column)
    rate = _rate(header, taken, file_name) if stated_rate is None else stated_rate
    time = _time(header, times, options)
    free = [index for index in range(len(header.names)) if index != rate and index not in time.indexes]
    zone, measure = (next(iter(_having(header, free, test)), None) for test in (named.names_zone, named.names_measure))
    vague = stated_rate is None and named.might_name_rate(header.names[rate])
    return Columns(time, rate, _person(header, free, options), zone, measure, marked_only=vague)


def person_column(header: Header, options: ReadOptions) -> int | None:
    """The column of ids. None if there is none, or if the steward would have to choose it."""
    try:
        return asked_person_column(header, options)
    except AmbiguityError:
        return None


def asked_person_column(header: Header, options: ReadOptions) -> int | None:
    """The column of ids. Raises an `AmbiguityError` if the steward has to choose it."""
    return _person(header, list(range(len(header.names))), options)


def person_ambiguity(header: Header, candidates: Sequence[int]) -> AmbiguityError:
    choices = _choices(header, candidates) | {NO_COLUMN: "None: the file is one person"}
    return AmbiguityError(Ambiguity("person_column", "Which column holds the person's id?", choices, header.preview))


def roles_text(header: Header, person: int | None, others: Sequence[tuple[str, str]]) -> str:
    """For the report, as in "id from 'Id', time from 'Time'". `others` gives each further role with its column."""
    roles = others if person is None else [("id", header.names[person]), *others]
    return ", ".join(f"{role} from '{name[:80]}'" for role, name in roles)


def same_name(first: str, second: str) -> bool:
    return first.casefold().split() == second.casefold().split()


def stated_column(names: Sequence[str], wanted: Sequence[str]) -> int | None:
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
    headerless = all(name.startswith("column ") for name in header.names)
    if not found and taken and headerless and not named.file_of_other_measure(file_name):
        found = plausible if len(plausible) == 1 else []
    if len(found) == 1:
        return found[0]
    question = "Which column holds the heart rate?"
    if found:
        raise AmbiguityError(Ambiguity("rate_column", question, _choices(header, found), header.preview))
    missing = f"The heart-rate column is missing. {_its_columns(header)}"
    plausible = [
        index for index in plausible if len(header.rows) < _MANY_ROWS or not _numbers_rows(header.samples[index])
    ]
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
    if (stated := stated_column([candidate.label for candidate in candidates], options.time_column)) is not None:
        return candidates[stated]
    if (column := stated_column(header.names, options.time_column)) is not None:
        kind = column_kind("time", header.samples[column]) or "date"
        alone = [] if kind in ("date", "clock", "fraction") else [TimeColumns(header.names[column], (column,))]
        candidates = [candidate for candidate in candidates if column in candidate.indexes] or alone
    if not candidates:
        raise _no_time(header)

    def rank(candidate: TimeColumns) -> tuple[int, int, bool, bool]:
        names = [header.names[index] for index in candidate.indexes]
        local = any("local" in named.words(name) for name in names)
        start = names == ["StartDate"]  # HealthKit calls the end `Date`
        return -sum(map(named.names_secondary_time, names)), all(map(named.names_time, names)), local, start

    best = [candidate for candidate in candidates if rank(candidate) == max(map(rank, candidates))]
    cells = {index: texts(header.samples[index]) for candidate in best for index in candidate.indexes}
    read = [candidate.read(cells) for candidate in best]
    if all(np.array_equal(one.second, other.second) for one, other in pairwise(read)):
        return best[0]
    in_all = np.all([times.usable for times in read], axis=0)
    read = [times.take(in_all) for times in read]
    with_offsets = [candidate for candidate, times in zip(best, read, strict=True) if (times.offset < LOCAL).all()]
    if len(with_offsets) == 1 and all(np.array_equal(_instants(read[0]), _instants(times)) for times in read):
        return with_offsets[0]
    choices = {candidate.label: candidate.label.replace("+", " with ") for candidate in best}
    raise AmbiguityError(Ambiguity("time_column", "Which column holds the time of a reading?", choices, header.preview))


def _instants(times: Times) -> Ints:
    return times.second - np.where(times.offset < LOCAL, times.offset, 0)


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


def _person(header: Header, free: list[int], options: ReadOptions) -> int | None:
    if (stated := stated_column(header.names, options.person_column)) is not None:
        return stated
    found = _having(header, free, named.names_person)
    if {named.compact(header.names[index]) for index in found} == {"participantid", "participantidentifier"}:
        # MyDataHelps has its own key beside the id that the study gave.
        found = _having(header, found, lambda name: named.compact(name) == "participantidentifier")
    if NO_COLUMN in options.person_column:
        found = [index for index in found if any(map(str.strip, header.samples[index]))]
    plain_ids = _having(header, found, lambda name: named.compact(name) == "id")
    known = [] if NO_COLUMN in options.person_column else _having(header, free, named.names_known_id)
    found += known if found == plain_ids else []
    least = 2 if len(found) > 1 else None
    people = [index for index in found if index not in plain_ids or not counts_rows(header.samples[index], least)]
    if len(people) == 1 or (len(found) == 1 and any(map(named.names_unix_minutes, header.names))):
        return (people or found)[0]
    if found and NO_COLUMN not in options.person_column and not any(map(named.from_samsung, header.names)):
        raise person_ambiguity(header, people or found)
    return None


def counts_rows(sample: Sequence[str], least: int | None) -> bool:
    """Whether a column numbers rows, not people: many cells that never repeat, or `least` or more row numbers."""
    if len(sample) >= _MANY_ROWS:
        return len(set(sample)) == len(sample)
    return least is not None and len(sample) >= least and _numbers_rows(sample)


def _numbers_rows(sample: Sequence[str]) -> bool:
    return all(number(second) - number(first) == 1 for first, second in pairwise(sample))
