"""Giving each person their row. Nobody's row depends on another's: where it could, the table is refused."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ... import limits
from ...data.numbers import number
from ...data.readings import About
from ...errors import InputError
from ...questions.columns import OTHER, Column
from ...text import counted, listed, remedy
from ..matching import Matcher
from ..parsing.cells import Roster, clean_id, texts
from ..problems import quoted
from ..tables import column_names as named
from .dates import with_dates_settled
from .figures import likely_codes, with_marks_settled
from .table import PeopleTable

PEOPLE_TABLE = "table of people"  # every note and choice about one says so
MISSING = "missing"
HANDFUL = 5  # so few in a category that naming it says something about them


@dataclass(frozen=True, kw_only=True)
class Match:
    id_column: str
    people: tuple[str, ...]
    about: About  # the filled cells of the kept columns
    without_row: tuple[str, ...]
    respelled: dict[str, str]  # each person whose row writes their id another way
    unused_ids: tuple[str, ...]  # of rows whose person has no readings; never stored
    rows_without_id: int
    repeated: tuple[str, ...]  # people with several rows, which agree in the kept columns
    decimal_mark: str | None = None  # as stated, where a cell needed it
    date_choices: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        people = counted(len(self.people), "person", "people")
        return f"{len(self.people) - len(self.without_row):,} of {people} have a row, by {quoted(self.id_column)}."

    @property
    def choices(self) -> list[str]:
        ids = f"Table of people: ids from {quoted(self.id_column)}, matched whatever their leading zeros and case."
        marks = [f"Table of people: decimals follow a {self.decimal_mark}, as stated."] if self.decimal_mark else []
        return [ids, *marks, *self.date_choices] if self.about else []

    def settled(self, columns: Sequence[Column], decimal_mark: str | None, date_order: str | None = None) -> "Match":
        """Raises `AmbiguityError` where a figure such as 7,500 needs the decimal mark, or a date its order."""
        about = with_marks_settled(self.about, columns, decimal_mark)
        dated, choices = with_dates_settled(about, columns, date_order)
        mark = self.decimal_mark if about == self.about else decimal_mark
        return replace(self, about=dated, decimal_mark=mark, date_choices=tuple(choices))

    def codes(self, column: Column) -> str:
        """Why the steward must declare the column's range before going on, or nothing."""
        found = likely_codes(map(column.value, self.about.values())) if column.cuts and not column.range else []
        if not found:
            return ""
        cuts = ",".join(column.entries)
        flag = remedy(command=f' (--group "{column.name}=LOW:HIGH,cut:{cuts}")', page="")
        return (
            f"{column.name} holds {listed(f'{code:g}' for code in found)}, far from its other values, perhaps for no "
            f"answer. Declare its range{flag}, outside which a value is missing. "
            "The range is published, so give round limits of what is humanly possible."
        )

    def findings(self) -> Iterator[str]:
        if self.without_row:
            yield f"No row for {listed(self.without_row)}: they go to the category '{OTHER}', and have no value."
        if self.respelled:
            person, spelling = next(iter(self.respelled.items()))
            ids = counted(len(self.respelled), "id is", "ids are")
            yield f"{ids} written with other leading zeros or case, such as {spelling} for {person}."
        if self.repeated:
            yield f"Several rows were joined for {listed(self.repeated)}."
        if self.unused_ids:
            yield f"Left out {counted(len(self.unused_ids), 'id')} without readings."
        if self.rows_without_id:
            yield f"Left out {counted(self.rows_without_id, 'row')} without an id."

    def notes(self, columns: Sequence[Column]) -> Iterator[str]:
        yield f"Table of people: {self.summary}"
        yield from (f"Check the table of people. {finding}" for finding in self.findings())
        for column in columns:
            yield f"Table of people, {column.name}: {'; '.join(f'{k}: {n:,}' for k, n in self.sizes(column).items())}."
            yield from (f"Check the table of people. {warning}" for warning in self.warnings(column))
        if not self.about:
            how = remedy(command=" Name columns with --group, --covariate or --event.", page="")
            yield f"Nothing of the table of people is kept.{how}"

    def sizes(self, column: Column) -> dict[str, int]:
        return category_sizes(column, self.about, self.people)

    def warnings(self, column: Column) -> Iterator[str]:
        if codes := self.codes(column):
            yield codes
        filled = [own for own in self.about.values() if column.cell(own)]
        values = [value for value in map(column.value, filled) if not math.isnan(value)]
        if column.is_date:
            if lacking := [person for person in self.people if not _has_value(column, self.about.get(person, {}))]:
                yield f"{column.name} has no date that can be read for {listed(lacking)}, so they have no change."
        elif unfit := [
            column.cell(own) for own in filled if not _has_value(column, own) and column.cell(own).lower() != OTHER
        ]:
            fate = f"in '{OTHER}'" if column.makes_groups else "among the missing"
            outside = column.range and not any(math.isnan(number(cell)) for cell in unfit)
            yield (
                f"{column.name} puts {counted(len(unfit), 'filled cell')} {fate}: "
                f"{listed(map(quoted, dict.fromkeys(unfit)), 4)}. "
                + ("They are outside its range." if outside else "Look for slips of spelling.")
            )
        if column.range and values and (min(values), max(values)) == (column.range.low, column.range.high):
            yield f"The range of {column.name} is just its lowest and highest value. It is published: use round limits."
        small_and_whole = len(column.cuts) > 1 and column.cuts[0] < 10 and all(map(float.is_integer, column.cuts))
        if small_and_whole and not all(map(float.is_integer, values)):
            yield (
                f"{column.name} is cut into {'; '.join(column.categories[:-1])}. "
                "A comma separates cut points, so write a decimal with a point, as in 5.7."
            )
        sizes = self.sizes(column) if column.makes_groups else {}
        if few := [name for name, size in sizes.items() if size <= HANDFUL and name != OTHER]:
            yield (
                f"{column.name} has {HANDFUL} people or fewer in {listed(map(quoted, few))}. Noise will drown their "
                "figures. A category's name is published, so do not add one just because somebody is in it."
            )


def _has_value(column: Column, own: Mapping[str, str]) -> bool:
    if column.makes_groups:
        return column.category(own) != OTHER
    return not math.isnan(column.day(own) if column.is_date else column.value(own))


def category_sizes(column: Column, about: About, people: Sequence[str]) -> dict[str, int]:
    if not column.makes_groups:
        having = sum(_has_value(column, about.get(person, {})) for person in people)
        return {"with a date" if column.is_date else "with a value": having, MISSING: len(people) - having}
    found = Counter(column.category(about.get(person, {})) for person in people)
    return {category: found[category] for category in column.categories}


def id_column(table: PeopleTable, people: Sequence[str], stated: str | None = None) -> str:
    """The column of ids: the stated one, else the one named like an id, else the only one with anybody's id."""
    if stated:
        return column_named(table, stated)
    found = [name for name in table.columns if named.names_person(name)]
    found = found or list(filter(named.names_known_id, table.columns))
    found = found or [name for name in table.columns if named.words(name)[-1:] == ("id",)]
    if not found:
        matcher = Matcher(people)
        found = [
            name
            for place, name in enumerate(table.columns)
            if any(matcher.knows(clean_id(row[place][: limits.ID_LENGTH])) for row in table.rows)
        ]
    if len(found) != 1:
        what_to_do = remedy(command="Name it with --about-id.", page="Choose it under Column of ids.")
        raise InputError(
            f"It is not clear which column of the table of people holds the ids. {_columns(table)} {what_to_do}"
        )
    return found[0]


def column_named(table: PeopleTable, name: str) -> str:
    found = [own for own in table.columns if Column(name).is_named(own)]
    if len(found) == 1:
        return found[0]
    raise InputError(
        f"The table of people has {'several columns' if found else 'no column'} {quoted(name)}. {_columns(table)}"
    )


def _columns(table: PeopleTable) -> str:
    return f"Its columns are {listed(map(quoted, table.columns), 30)}."


def match_people(table: PeopleTable, people: Sequence[str], ids_from: str, kept: Sequence[str]) -> Match:
    place, matcher, roster = table.columns.index(ids_from), Matcher(people), Roster()
    if ids_from in kept:
        raise InputError(f"{quoted(ids_from)} holds the ids, so it cannot be kept. Choose another column.")
    _check_no_row_is_swallowed(table, place, matcher)
    numbers = roster.numbered(texts(row[place] for row in table.rows)).tolist()
    ids = roster.ids
    rows: dict[str, list[list[str]]] = {name: [] for name in ids}
    for owner, row in zip(numbers, table.rows, strict=True):
        if owner >= 0:
            rows[ids[owner]].append(row)
    spellings = matcher.spellings(ids)
    if not spellings:
        raise InputError(
            f"No id in the column {quoted(ids_from)} of the table of people is that of anyone with readings, such as "
            f"{quoted(people[0])}. Correct the ids, or "
            + remedy(command="name another column with --about-id.", page="choose another Column of ids.")
        )
    matched = {person: spellings[person] for person in people if person in spellings}
    about = {person: _cells(table, person, rows[spelling], kept) for person, spelling in matched.items()}
    used = set(matched.values())
    return Match(
        id_column=ids_from,
        people=tuple(people),
        about={person: own for person, own in about.items() if own},
        without_row=tuple(person for person in people if person not in matched),
        respelled={person: spelling for person, spelling in matched.items() if person != spelling},
        unused_ids=tuple(name for name in ids if name not in used),
        rows_without_id=numbers.count(-1),
        repeated=tuple(person for person, spelling in matched.items() if len(rows[spelling]) > 1),
    )


def _cells(table: PeopleTable, person: str, rows: list[list[str]], kept: Sequence[str]) -> dict[str, str]:
    if any("".join(row[len(table.columns) :]).strip() for row in rows):
        raise InputError(
            f"In the table of people, the row of {quoted(person)} has more cells than the header, so its values may "
            "sit under the wrong names. Put quotation marks around a cell that holds a separator."
        )
    cells: dict[str, str] = {}
    for column in kept:
        values = {" ".join(row[table.columns.index(column)].split()) for row in rows} - {""}
        if len(values) > 1:
            raise InputError(
                f"In the table of people, {quoted(person)} has several rows that differ in {quoted(column)}. "
                "Keep one row a person."
            )
        if values:
            cells[column] = values.pop()[: limits.PEOPLE_CELL_LENGTH]
    return cells


def _check_no_row_is_swallowed(table: PeopleTable, place: int, matcher: Matcher) -> None:
    """Refuse a cell that hides somebody's row. Two stray quotation marks make one cell of the lines between them."""
    cells = ((column, cell) for row in table.rows for column, cell in enumerate(row) if "\n" in cell)
    for column, cell in cells if table.separator else ():
        first, *others = (line.split(table.separator) for line in cell.split("\n"))
        hidden = [line[place] for line in others if len(line) > place] + (first[1:] if column < place else [])
        for name in (clean_id(each.strip('" \r')[: limits.ID_LENGTH]) for each in hidden):
            if matcher.knows(name):
                raise InputError(f"In the table of people, a stray quote hides the row of {quoted(name)}. Remove it.")
