"""Readings of a signal such as glucose, of which only daily figures are kept."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from ...arrays import Floats, Ints
from ...data.clock import SECONDS_A_DAY
from ...data.person_days import PersonDays
from ...data.readings import run_starts
from ...errors import InputError
from ...signals.own import stated_measures
from ...signals.registry import SIGNALS
from ...signals.signal import SampledSignal
from ..cleaning import DAILY, NO_ID, NO_TIME, without_faults
from ..files.source import Source
from ..options import NO_COLUMN, ReadOptions
from ..parsing.cells import Roster, numbers, rewritten
from ..parsing.zones import find_zone
from ..problems import OtherDataError, RefusalError, quoted
from ..tables import column_names as named
from ..tables.agreement import agreed_columns
from ..tables.clocks import on_own_clocks
from ..tables.columns import roles_text
from ..tables.header import Body, Header
from ..tables.hidden_people import check_people_are_apart
from .parts import DailyPart
from .rows import read_rows

_NO_READING = {"rate", "change", "scan", "strip", "trend", "mean", "average", "avg", "cv", "fasting", "time", "id"}


def sampled_columns(names: Sequence[str], options: ReadOptions) -> list[tuple[SampledSignal, str]]:
    """Each wanted signal that the header names, with its first column."""
    if NO_COLUMN in options.daily:
        return []
    unwanted = {measure.name for measure, column in stated_measures(options.daily) if column == NO_COLUMN}
    signals = [each for each in SIGNALS if isinstance(each, SampledSignal) and unwanted.isdisjoint(each.figures)]
    return [(signal, column) for signal in signals if (column := next(filter(partial(_names, signal), names), ""))]


def _names(signal: SampledSignal, column: str) -> bool:
    words = set(named.words(column))
    return not words.isdisjoint(signal.words) and words.isdisjoint(_NO_READING)


def read_samples(
    signal: SampledSignal, column: str, kind: str, header: Header, body: Body, source: Source, options: ReadOptions
) -> DailyPart:
    """Raises `OtherDataError` if nobody has a time of day, as in a table of people or of days."""
    try:
        columns = agreed_columns(header, body, source.name, replace(options, rate_column=(column,)))
    except RefusalError:
        raise
    except InputError as error:
        raise OtherDataError(error.message) from None
    time, zones = (columns.time.indexes, columns.time.read), Roster()
    parsers: dict[int, Callable[[pa.StringArray], Floats]] = {columns.rate: partial(_values, signal)}
    if columns.zone is not None:
        parsers[columns.zone] = lambda cells: zones.numbered(cells).astype(float)
    rows = read_rows(header, body, source, options, person=columns.person, time=time, values=parsers)
    zone_of_row = np.arange(0) if columns.zone is None else rows.values[columns.zone].astype(int)
    times = on_own_clocks(rows.ordered.times, rows.person, header, columns, zones.ids, zone_of_row)
    with_times_of_day = np.unique(rows.person[times.usable & (times.second % SECONDS_A_DAY > 0)])
    if not len(with_times_of_day):
        raise OtherDataError(f"The column {quoted(column)} has no times of day. Write times like 2024-01-31 14:05:00.")
    if zone := find_zone(options.timezone or ""):
        times = times.in_zone(zone)
    values = _in_own_unit(signal, column, rows.person, rows.values[columns.rate])
    low, high = signal.range
    faults = {
        f"outside {low:g} to {high:g} {signal.unit}": (values < low) | (values > high),
        NO_TIME: ~times.usable,
        NO_ID: rows.person < 0,
        DAILY: ~np.isin(rows.person, with_times_of_day),
    }
    keep, dropped = without_faults(~np.isnan(values), faults)
    roles = roles_text(header, columns.person, [("time", columns.time.label), (signal.label, column)])
    part = DailyPart(
        format=f"{kind} ({roles})",
        holds=signal,
        times=times.take(keep),
        rate=values[keep],
        ids=rows.ids,
        person=rows.person[keep],
        dropped=dropped,
        columns=header.names,
        choices=[f"Columns: {roles}.", *rows.ordered.choices],
        warnings=rows.ordered.warnings,
    )
    check_people_are_apart(header, body, columns, part, options)
    return part


def _values(signal: SampledSignal, cells: pa.StringArray) -> Floats:
    """The cells as numbers. A word of `beyond` gives its value negated, to mark that it needs no change of unit."""
    beyond = numbers(rewritten(cells, lambda cell: str(signal.beyond.get(cell.strip().lower(), ""))))
    return np.where(np.isnan(beyond), np.maximum(numbers(cells), 0), -beyond)


def _in_own_unit(signal: SampledSignal, column: str, person: Ints, values: Floats) -> Floats:
    """Convert from the unit in the column's name, else from the one that puts most of a person's values in range."""
    factors = [signal.units[word] for word in named.words(column) if word in signal.units] or [*signal.units.values()]
    low, high = signal.range
    fitting = [np.bincount(person + 1, (low <= values * each) & (values * each <= high)) for each in factors]
    factor = np.array(factors)[np.argmax(fitting, axis=0)][person + 1]
    # Rounded as a device would, so that 10.0 mmol/L stays within 180 mg/dL.
    return np.where(values < 0, -values, np.where(factor == 1, values, np.round(values * factor)))


def summarised(
    signal: SampledSignal, ids: tuple[str, ...], person: Ints, second: Ints, values: Floats
) -> tuple[PersonDays, int]:
    """The figures of the valid days, and the number of the other days. Each person's own readings give their pace."""
    order = np.lexsort((values, second, person))
    order = order[run_starts(person[order], second[order])]  # exports overlap
    person, second, values = person[order], second[order], values[order]
    pace = np.full(len(ids), float(signal.longest_step))
    firsts = run_starts(person)
    for owner, own in zip(person[firsts], np.split(second, firsts[1:]), strict=False):
        if len(own) > 1:
            pace[owner] = min(np.median(np.diff(own)), signal.longest_step)
    starts = run_starts(person, second // SECONDS_A_DAY)
    sizes = np.diff(starts, append=len(second))
    days = PersonDays.unnamed(len(starts), np.repeat(np.arange(len(starts)), sizes), second, {})
    figures = {name: figure(days, values) for name, figure in signal.figures.items()}
    valid = sizes * pace[person[starts]] >= signal.valid_share * SECONDS_A_DAY
    table = PersonDays(ids, person[starts], second[starts] // SECONDS_A_DAY, figures, [{}] * len(ids))
    return table.where(valid), int(np.count_nonzero(~valid))
