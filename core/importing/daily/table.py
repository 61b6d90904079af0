"""A table with a row for each person and day. Columns that were not chosen are never read."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from ...arrays import Flags, Floats, Ints
from ...data.clock import SECONDS_A_DAY
from ...data.numbers import number
from ...data.readings import run_starts
from ...questions.columns import Column
from ...signals.own import stated_measures
from ...text import listed, remedy
from ..cleaning import NO_ID, without_faults
from ..files.source import Source
from ..options import NO_COLUMN, ReadOptions
from ..parsing.times import LOCAL, Times
from ..problems import NoReadingsError, RefusalError, quoted
from ..reader import Part
from ..tables import column_names as named
from ..tables.agreement import first_rows_of_each
from ..tables.columns import asked_person_column, person_ambiguity, person_column, roles_text, stated_column
from ..tables.header import Body, Header
from ..tables.hidden_people import check_no_column_holds_ids
from .choices import Chosen, chosen_columns
from .day_column import RUN_TOGETHER, DayColumn, day_column, has_times_of_day
from .parts import DailyPart, NothingChosenError, Offer
from .rows import ParsedRows, read_rows
from .values import daily_values, minutes_worn

NOT_WORN = "of 0, which devices write for a day not worn"
_TOTALS = ("total", "totals", "grand total", "sum", "mean", "average", "summe", "gesamt")
NO_DAY = "with no usable date or study day"
_DAYS_AND_READINGS = (
    "Some people have one row a day, and others many. Give each kind of row a file of its own."
    + remedy(command=" If all are readings, add --daily none.", page="")
)


def read_daily_table(kind: str, header: Header, body: Body, source: Source, options: ReadOptions) -> list[Part]:
    """A part for each chosen column, or none if the table's rows are not days."""
    chosen = chosen_columns(header.names, options.daily)
    if not chosen or not (day := day_column(header, options)):
        return []
    if not header.rows:
        raise NoReadingsError("The table has a header but no rows. Export the data again.")
    person, wear = asked_person_column(header, options), stated_column(header.names, options.wear_column)
    readers = {
        each.index: partial(daily_values, each, header.names[each.index], options.decimal_mark) for each in chosen
    }
    values: dict[int, Callable[[pa.StringArray], Floats]] = {} if wear is None else {wear: minutes_worn}
    values |= readers
    rows = read_rows(header, body, source, options, person=person, time=((day.index,), day.read), values=values)
    seconds = rows.ordered.times.plus(np.array(day.later)).second
    if not day.adds_up and not _rows_are_days(rows, seconds, header, options):
        source.count_rows(-len(seconds))
        return []
    if person is None:
        check_no_column_holds_ids(header, body, [day.index, *values], options)
    else:
        _check_nobody_is_timed_elsewhere(header, body, person, rows)
    used = {"day": day.index, **{each.measure.name: each.index for each in chosen}, "minutes worn": wear}
    roles = roles_text(header, person, [(role, header.names[i]) for role, i in used.items() if i is not None])
    whole = DailyPart(
        format=f"{kind} of days ({roles})",
        holds=chosen[0].measure,
        times=rows.ordered.times,
        rate=np.empty(0),
        ids=rows.ids,
        columns=header.names,
        choices=[f"Daily columns: {roles}.", *rows.ordered.choices],
        warnings=rows.ordered.warnings,
        odd_time=next(filter(None, map(str.strip, header.samples[day.index])), ""),
    )
    parts = [_part(whole, each, rows, seconds, day, wear) for each in chosen]
    parts[0].offer = _offer(header, person, day, chosen)
    parts[0].facts = list(_facts(header, body, person, options.facts))
    return [*parts]


def _part(
    whole: DailyPart, chosen: Chosen, rows: ParsedRows, seconds: Ints, day: DayColumn, wear: int | None
) -> DailyPart:
    values, (low, high) = rows.values[chosen.index], chosen.measure.range
    numbered = rows.ordered.times.offset != LOCAL
    number_among_dates = numbered & np.isin(rows.person, rows.person[~numbered])  # of the same person
    faults = {
        NOT_WORN: (values == 0) & bool(chosen.signal),
        f"outside {low:,g} to {high:,g}": (values < low) | (values > high),
        NO_DAY: ~rows.ordered.times.usable | number_among_dates,
        NO_ID: rows.person < 0,
        "in a row of totals": np.isin(
            rows.person, [n for n, name in enumerate(rows.ids) if name.casefold() in _TOTALS]
        ),
    }
    keep, dropped = without_faults(~np.isnan(values), faults)
    person, second, values, offset = rows.person[keep], seconds[keep], values[keep], rows.ordered.times.offset[keep]
    if day.adds_up:
        values = _daily_totals(person, second, values)
    return replace(
        whole,
        holds=chosen.measure,
        times=Times(second, offset),
        rate=values,
        person=person,
        worn=None if wear is None else np.nan_to_num(rows.values[wear][keep]),
        dropped=dropped,
    )


def _daily_totals(person: Ints, second: Ints, values: Floats) -> Floats:
    """For each row, the total of its person's day. A row that repeats another counts once."""
    _, first = np.unique([person, second], axis=1, return_index=True)
    day = np.unique([person, second // SECONDS_A_DAY], axis=1, return_inverse=True)[1].ravel()
    return np.bincount(day[first], values[first]).astype(float)[day]


def _rows_are_days(rows: ParsedRows, seconds: Ints, header: Header, options: ReadOptions) -> bool:
    """Whether each row is a whole day, judged for each person alone. Where people differ, the import stops."""
    usable = np.flatnonzero(rows.ordered.times.usable & (rows.person >= 0))
    if not len(usable):
        return False
    order = usable[np.lexsort((seconds[usable], rows.person[usable]))]
    person, second = rows.person[order], seconds[order]
    same_day = (np.diff(person) == 0) & (np.diff(second // SECONDS_A_DAY) == 0)
    other_time = np.diff(second) != 0
    other_values = np.any([np.diff(np.nan_to_num(each[order])) != 0 for each in rows.values.values()], axis=0)
    days = np.bincount(person[run_starts(person, second // SECONDS_A_DAY)])

    def of_each(flags: Flags) -> Ints:
        return np.bincount(person[1:][flags], minlength=len(days))

    if not rows.ids and NO_COLUMN not in options.person_column:
        maybe = [index for index, name in enumerate(header.names) if named.might_name_person(name)]
        if not (same_day & other_time).any() and (maybe or 4 * (same_day & other_values).sum() > days.sum()):
            raise person_ambiguity(header, maybe or range(min(len(header.names), 8)))
    by_time = (2 * of_each(same_day & other_time) > days) | (of_each(same_day & other_values) > 2 * days)
    at_midnight = np.bincount(person, second % SECONDS_A_DAY > 0) == 0
    by_day = ~by_time & ((days > 1) | (at_midnight & (days > 0)))
    if by_time.any() and by_day.any():
        raise RefusalError(_DAYS_AND_READINGS)
    if rows.ids and not (by_time | by_day).any():  # one more person would decide for them all
        raise RefusalError(
            "Everyone has a single day, with a time of day, so these could be days or readings. "
            "If they are days, save the dates without their times."
        )
    return bool(by_day.any())


def _check_nobody_is_timed_elsewhere(header: Header, body: Body, person: int, rows: ParsedRows) -> None:
    """Someone with no day but with times in another column would, if loaded alone, be read as having readings."""
    with_days = set(np.unique(rows.person[rows.ordered.times.usable]).tolist())
    if without := [name for place, name in enumerate(rows.ids) if place not in with_days]:
        first_rows = first_rows_of_each(header, body, person)
        if any(has_times_of_day(first_rows[name]) for name in without):
            raise RefusalError(_DAYS_AND_READINGS)


def _facts(header: Header, body: Body, person: int | None, wanted: Sequence[str]) -> Iterator[dict[str, str]]:
    """The distinct rows of the wanted columns, each with its id under the key ""."""
    columns = {
        name: index for index, name in enumerate(header.names) if any(Column(each).is_named(name) for each in wanted)
    }
    if columns and person is not None:
        columns[""] = person
        for cells in body(sorted(set(columns.values()))):
            table = pa.table({name: cells[index] for name, index in columns.items()})
            numbered = table.rename_columns(list(map(str, range(len(columns)))))
            distinct = numbered.group_by(numbered.column_names, use_threads=False).aggregate([])
            yield from distinct.rename_columns(list(columns)).to_pylist()


def _offer(header: Header, person: int | None, day: DayColumn, chosen: Sequence[Chosen]) -> Offer:
    free = {
        name: sample
        for index, (name, sample) in enumerate(zip(header.names, header.samples, strict=True))
        if index not in (person, day.index)
    }
    read_as = {header.names[each.index]: each.measure.name for each in chosen}

    def holds_numbers(sample: Sequence[str]) -> bool:
        cells = [cell for cell in sample if cell.strip()][:50]
        return 2 * sum(not math.isnan(number(cell)) for cell in cells) >= len(cells)

    def repeats(sample: Sequence[str]) -> bool:
        pairs = {
            (owner, cell.strip())
            for owner, cell in zip(header.samples[person or 0], sample, strict=True)
            if cell.strip()
        }
        return person is not None and 0 < len(pairs) == len(dict(pairs))

    facts = tuple(name for name, sample in free.items() if name not in read_as and repeats(sample))
    return Offer(
        tuple(name for name, sample in free.items() if name in read_as or holds_numbers(sample)), facts, read_as
    )


def ask_for_columns(header: Header, options: ReadOptions) -> None:
    """For a table that gave nothing: ask which columns to keep, if its rows look like days."""
    if not header.rows or NO_COLUMN in options.daily or chosen_columns(header.names, options.daily):
        return
    has_rates = any(named.names_rate(name) or named.might_name_rate(name) for name in header.names)
    if has_rates or stated_column(header.names, options.rate_column) is not None or has_times_of_day(header):
        return
    days = [name for name in header.names if named.compact(name) in ("date", "day", *RUN_TOGETHER)]
    if days and (day := day_column(header, replace(options, time_column=(*options.time_column, days[0])))):
        offer = _offer(header, person_column(header, options), day, [])
        if offer.numbers:
            advice = remedy(
                command="Give each a name and a range, as in --daily mvpa=mvpaMinutes:0:600.",
                page="Load it again, and choose some under Other measures.",
            )
            if stated := [quoted(column) for _, column in stated_measures(options.daily) if column != NO_COLUMN]:
                advice = f"It has no column {listed(stated)}: check the spelling."
            raise NothingChosenError(
                f"It has a row a day, but no column is a known measure: {listed(map(quoted, offer.numbers))}. {advice}",
                offer,
            )
