"""Any table, whatever file it came in: from its header and its cells to a `Part`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice, starmap

import numpy as np

from ...arrays import Ints
from ...data.cadence import LONGEST_GAP
from ...errors import InputError
from ...text import remedy
from ..activity import by_minute
from ..daily.samples import read_samples, sampled_columns
from ..daily.table import ask_for_columns, read_daily_table
from ..files.source import Source
from ..options import DAY_FIRST, MONTH_FIRST, ReadOptions
from ..parsing.cells import clean_id, distinct_cells, filled, numbers, texts
from ..parsing.date_order import in_order
from ..parsing.times import Times
from ..problems import OtherDataError, RefusalError, stopping
from ..reader import BATCH_ROWS, OTHER_MEASUREMENT, Part, Signal
from . import column_names as named
from .activity_columns import activity_columns, activity_values, holds_totals
from .agreement import agreed_columns
from .clocks import from_takeout, on_own_clocks
from .columns import Columns, is_fitabase, person_ambiguity, roles_text, stated_column
from .header import Body, Cells, Header, Rows
from .hidden_people import check_people_are_apart
from .measurements import check_file_name, marked_signals, signal_of, value_column
from .rows import Piece, TableRows
from .time_columns import end_columns
from .wide import as_long_table

_MIXED_DATES = (
    "Its dates are written in more than one way. A spreadsheet does that when it swaps day and month wherever it can, "
    "so compare the days with the original file."
)


def cells_of(rows: Rows, indexes: Sequence[int]) -> Iterator[Cells]:
    for start in range(0, len(rows), BATCH_ROWS):
        batch = rows[start : start + BATCH_ROWS]
        yield {index: texts(row[index] if index < len(row) else "" for row in batch) for index in indexes}


def read_table(kind: str, header: Header, body: Body, source: Source, options: ReadOptions) -> list[Part]:
    """Read a table as daily figures if its rows are days, and else as heart rates, activity and glucose."""
    if daily := read_daily_table(kind, header, body, source, options):
        return daily
    sampled = sampled_columns(header.names, options)
    only_sampled = sampled and not any(map(named.names_rate, header.names)) and not options.rate_column
    parts: list[Part] = []
    failures: list[OtherDataError] = []
    if not only_sampled:
        try:
            parts += _read_minutes(kind, header, body, source, options)
        except OtherDataError as error:
            failures.append(error)
    for signal, column in sampled:
        try:
            parts.append(read_samples(signal, column, kind, header, body, source, options))
        except OtherDataError as error:
            failures.append(error)
    if not parts:
        ask_for_columns(header, options)  # last, since it looks at the first rows only
        raise failures[0]
    return parts


def _read_minutes(kind: str, header: Header, body: Body, source: Source, options: ReadOptions) -> list[Part]:
    """Read a table's heart rates, if it has any, and then each kind of activity."""
    name = named.telling_name(source.path)
    header, body = as_long_table(header, body, name, options) or (header, body)
    activity, marked = activity_columns(header), marked_signals(header, body, options)
    value = value_column(header.names, ReadOptions())
    if not activity and value is not None:
        by_name = [Signal.STEPS] if marked is None and named.file_of_steps(name) else []
        activity = dict.fromkeys(sorted((marked or set()) - {Signal.HEART_RATE}) or by_name, value)
    activity = activity if options.activity else {}
    try:
        check_file_name(header, name, options)
        if (
            marked is not None
            and Signal.HEART_RATE not in marked
            and stated_column(header.names, options.rate_column) is None
        ):
            raise OtherDataError(
                "No row is marked as a heart rate. If every row is one, "
                + remedy(command="name its column with --rate-column.", page="call the column of values heart_rate.")
            )
        columns = agreed_columns(header, body, name, options)
    except OtherDataError as no_rates:
        if not activity or holds_totals(header, name):
            raise
        return _activity_alone(kind, header, body, source, options, activity, no_rates)
    rates = _read_column(kind, header, body, columns, source, options)
    check_people_are_apart(header, body, columns, rates, options)
    counted_already = replace(source, count_rows=lambda _: None)
    return [rates] + [
        _read_activity(
            kind,
            header,
            body,
            replace(columns, rate=index),
            counted_already,
            options,
            signal,
            own_rows=index == columns.rate,
        )
        for signal, index in activity.items()
        if index not in columns.indexes or (marked and index == columns.rate)
    ]


def _activity_alone(
    kind: str,
    header: Header,
    body: Body,
    source: Source,
    options: ReadOptions,
    activity: dict[Signal, int],
    no_rates: OtherDataError,
) -> list[Part]:
    stated = replace(options, rate_column=tuple(header.names[index] for index in activity.values()))
    try:
        columns = agreed_columns(header, body, source.name, stated)
        parts = [
            _read_activity(kind, header, body, replace(columns, rate=index), source, options, signal, own_rows=True)
            for signal, index in activity.items()
        ]
        check_people_are_apart(header, body, columns, parts[0], options)
    except RefusalError as refusal:
        way_out = remedy(command="give --no-activity", page="untick Keep activity")
        refusal.args = (f"{refusal.args[0]} To load without this table's activity, {way_out}.",)
        raise
    except InputError:
        raise no_rates from None
    parts[0].lacks_rates = no_rates.with_traceback(None)
    return parts


def _read_activity(
    kind: str,
    header: Header,
    body: Body,
    columns: Columns,
    source: Source,
    options: ReadOptions,
    signal: Signal,
    *,
    own_rows: bool,
) -> Part:
    """Read one kind of activity. Steps in `own_rows` may skip the still minutes, and may have a start and an end."""
    marked = named.might_name_rate(header.names[columns.rate])
    columns = replace(columns, measure=columns.measure if marked else None, marked_only=marked)
    part = _read_column(kind, header, body, columns, source, options, signal)
    if signal is not Signal.STEPS or not own_rows:
        return part
    part.may_skip_still = True
    part.only_movement = from_takeout(header, "steps")
    if not (end := end_columns(header.names, header.samples, columns.time)):
        return part
    ends = _read_column(
        kind, header, body, replace(columns, time=end), replace(source, count_rows=lambda _: None), options, signal
    )

    def minutes_of(starts: Part, ends: Part) -> Part:
        seconds = np.where(ends.times.usable, ends.times.second - starts.times.second, 0)
        owner = np.zeros(len(seconds), np.int32) if starts.person is None else starts.person + 1
        # Somebody whose records are mostly long has totals by the hour or the workout, which give no minutes.
        totals = np.bincount(owner, seconds > 60 * (LONGEST_GAP + 1)) > np.bincount(owner) / 2
        return by_minute(replace(starts, rate=np.where(totals[owner], np.nan, starts.rate)), seconds, source)

    def more() -> Iterator[Part]:
        return starmap(minutes_of, islice(zip(part.pieces(), ends.pieces(), strict=True), 1, None))

    return replace(minutes_of(part, ends), more=more if part.more else None)


def _read_column(
    kind: str,
    header: Header,
    body: Body,
    columns: Columns,
    source: Source,
    options: ReadOptions,
    signal: Signal = Signal.HEART_RATE,
) -> Part:
    values = numbers if signal is Signal.HEART_RATE else activity_values
    rows, dropped = TableRows(), Counter[str]()
    with nullcontext() if columns.person is None else stopping():
        for cells in _wanted_rows(body(columns.indexes), header, columns, signal, source, dropped):
            rows.add(
                columns.time.read(cells),
                values(cells[columns.rate]),
                None if columns.person is None else rows.roster.numbered(cells[columns.person]),
                None if columns.zone is None else rows.zones.numbered(cells[columns.zone]),
            )
    dates, whose = rows.finish()
    if dropped and not rows.count:
        raise OtherDataError("Its rows are marked as other measurements. Load the heart-rate files.")
    if columns.person is not None and rows.count and not rows.roster.ids:
        raise person_ambiguity(header, [])

    mixed = dates.day_first is not None and dates.has_fixed_order
    # Fitabase always writes American dates with AM and PM; other dates under its header were saved again.
    fitabase = is_fitabase(header) or "ActivityMinute" in header.names
    usual = MONTH_FIRST if fitabase and dates.has_am_pm else header.date_order
    ordered = in_order(dates, options.date_order, usual=usual, person=whose, preview=header.preview)
    role = "rate" if signal is Signal.HEART_RATE else signal
    description = roles_text(header, columns.person, [("time", columns.time.label), (role, header.names[columns.rate])])

    def part_of(piece: Piece) -> Part:
        """Once the order of dates is settled, each person's own rows decide the rest."""
        person, second = piece.person, piece.day_first if ordered.order == DAY_FIRST else piece.times.second
        times = on_own_clocks(Times(second, piece.times.offset), person, header, columns, rows.zones.ids, piece.zone)

        def count_each(own: Ints) -> Ints:
            return np.bincount(own + 1, minlength=max(len(piece.ids), 1) + 1)[1:]  # -1 is nobody

        on_minutes = count_each(person[times.usable & (times.second % 60 != 0)]) == 0
        means = is_fitabase(header) and on_minutes.any()
        return Part(
            format=f"{kind} ({description}{', dates ' + ordered.order.replace('-', ' ') if ordered.order else ''})",
            times=times,
            rate=piece.rate,
            signal=signal,
            ids=piece.ids or ((clean_id(header.participant),) if header.participant else ()),
            person=person if piece.ids else None,
            keeps_equal_rows=on_minutes | columns.time.unix_minutes,
            mean_over=on_minutes * _fitabase_period(source.name, count_each(person)) if means else 0,
        )

    first, *others = rows.batches()
    return replace(
        part_of(rows.piece(first)),
        dropped=dropped,
        warnings=[_MIXED_DATES, *ordered.warnings] if mixed else ordered.warnings,
        choices=[f"Columns: {description}.", *ordered.choices] if rows.roster.ids else ordered.choices,
        odd_time=next((cell.strip() for cell in header.samples[columns.time.indexes[0]] if cell.strip()), ""),
        columns=header.names,
        more=(lambda: map(part_of, map(rows.piece, others))) if others else None,
    )


def _wanted_rows(
    batches: Iterator[Cells], header: Header, columns: Columns, signal: Signal, source: Source, dropped: Counter[str]
) -> Iterator[Cells]:
    """The batches without blank rows and rows of other measurements."""
    vague = named.might_name_rate(header.names[columns.rate])

    def is_wanted(measure: str) -> bool:
        if columns.marked_only:
            return signal_of(measure) is signal
        return not (named.names_summaries(measure) or (vague and named.surely_other_measure(measure)))

    for cells in batches:
        source.count_rows(len(cells[columns.rate]))
        keep = filled(cells[columns.rate])
        if not keep.all():
            keep = np.any([filled(column) for column in cells.values()], axis=0)
        if columns.measure is not None:
            measures, row_measure = distinct_cells(cells[columns.measure])
            wanted = np.array(list(map(is_wanted, measures)), bool)[row_measure]
            dropped += Counter({OTHER_MEASUREMENT: int(np.sum(keep & ~wanted))})
            keep = keep & wanted
        yield cells if keep.all() else {index: column.filter(keep) for index, column in cells.items()}


def _fitabase_period(file_name: str, rows_of_each: Ints) -> Ints | int:
    """The seconds that each row averages, or 0. Fitabase exports readings, and means over 1, 5 or 15 minutes."""
    if stated := re.search(r"heartrate_([0-9]{1,2})min", file_name, re.I):
        return int(stated[1]) * 60
    return 0 if "second" in file_name.lower() else np.where(rows_of_each < 2, 0, 60)
