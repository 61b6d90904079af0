"""Any table, whatever file it came in: from its header and its cells to a `Part`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Flags, Ints
from ..files.source import Source
from ..options import MONTH_FIRST, ReadOptions
from ..parsing.cells import Roster, distinct_cells, numbers, texts
from ..parsing.growing import Growing, GrowingTimes
from ..parsing.times import Times
from ..parsing.zones import find_zone
from ..problems import OtherDataError
from ..reader import BATCH_ROWS, Part
from . import column_names as named
from .columns import Columns, choose_columns, is_fitabase, person_question
from .header import Header, Rows

Cells = Mapping[int, pa.StringArray]
Body = Callable[[Sequence[int]], Iterator[Cells]]  # the wanted columns of the data rows, batch by batch

_MIXED_DATES = (
    "Its dates are written in more than one way. A spreadsheet does that when it swaps day and month wherever it can, "
    "so compare the days with the original file."
)


def cells_of(rows: Rows, indexes: Sequence[int]) -> Iterator[Cells]:
    for start in range(0, len(rows), BATCH_ROWS):
        batch = rows[start : start + BATCH_ROWS]
        yield {index: texts(row[index] if index < len(row) else "" for row in batch) for index in indexes}


def read_table(kind: str, header: Header, body: Body, source: Source, options: ReadOptions) -> Part:
    if named.file_of_summaries(source.name) and not options.rate_column:
        raise OtherDataError("By its name it holds summaries, not readings. Load the heart-rate files instead.")
    columns = choose_columns(header, source.name, options)
    roster, zones = Roster(), Roster()
    people, zone_numbers, times, rates = Growing(np.int32), Growing(np.int32), GrowingTimes(), Growing(np.float64)
    dropped: Counter[str] = Counter()
    for cells in _wanted_rows(body(columns.indexes), header, columns, source, dropped):
        times.add(columns.time.read(cells))
        rates.add(numbers(cells[columns.rate]))
        if columns.person is not None:
            people.add(roster.numbered(cells[columns.person]))
        if columns.zone is not None:
            zone_numbers.add(zones.numbered(cells[columns.zone]))
    joined, rate = times.done(), rates.done()
    if columns.measure is not None and dropped and not len(rate):
        raise OtherDataError(
            f"No row is marked as a heart rate in the column '{header.names[columns.measure]}'. "
            "If every row is one, name its column with --rate-column."
        )

    warnings: list[str] = []
    first_time = next((cell.strip() for cell in header.samples[columns.time.indexes[0]] if cell.strip()), "")
    if joined.day_first is not None and joined.has_fixed_order:
        warnings.append(_MIXED_DATES)
    # Fitabase always writes American dates with AM and PM; other dates under its header were saved again.
    american = is_fitabase(header) and first_time.upper().endswith((" AM", " PM"))
    joined, order = joined.in_order(options.date_order or (MONTH_FIRST if american else None), header.preview)
    joined = (joined.known_as_utc() if _in_utc(header, columns) else joined).zero_offset_as_utc()
    joined = _in_own_zones(joined, zones.ids, zone_numbers.done())

    ids = roster.ids
    by_minute = not np.any(joined.second % 60, where=joined.usable)
    return Part(
        format=f"{kind} ({_description(header, columns, order)})",
        times=joined,
        rate=rate,
        ids=ids,
        person=people.done() if ids else None,
        keeps_equal_rows=by_minute or columns.time.kind == "minutes",
        mean_over=_fitabase_period(source.name, joined) if by_minute and is_fitabase(header) else 0,
        dropped=dropped,
        warnings=warnings,
        odd_time=first_time,
        columns=header.names,
    )


def _description(header: Header, columns: Columns, date_order: str | None) -> str:
    sources = [] if columns.person is None else [("id", header.names[columns.person])]
    sources += [("time", columns.time.label), ("rate", header.names[columns.rate])]
    description = ", ".join(f"{role} from '{name[:80]}'" for role, name in sources)
    return f"{description}, dates {date_order.replace('-', ' ')}" if date_order else description


def _in_own_zones(times: Times, names: Sequence[str], zone_of_row: Ints) -> Times:
    """Rows whose zone column is empty, unknown or plain UTC are left to the steward's choice."""
    for index, name in enumerate(names):
        if (zone := find_zone(name)) and name.upper() not in ("UTC", "GMT"):
            times = times.in_zone(zone, zone_of_row == index)
    return times


def _wanted_rows(
    batches: Iterator[Cells], header: Header, columns: Columns, source: Source, dropped: Counter[str]
) -> Iterator[Cells]:
    """Without blank rows and other measurements. Stops to ask once a possible person column has a second value."""
    seen: dict[int, set[str]] = {index: set() for index in columns.suspects}
    for cells in batches:
        source.count_rows(len(cells[columns.rate]))
        keep = _filled(cells[columns.rate])
        if not keep.all():
            keep = np.any([_filled(column) for column in cells.values()], axis=0)
        if columns.measure is not None:
            measures, row_measure = distinct_cells(cells[columns.measure])
            heart = np.array([named.is_heart_rate(measure) for measure in measures], bool)[row_measure]
            dropped += Counter({"of other measurements": int(np.sum(keep & ~heart))})
            keep = keep & heart
        for index, values in seen.items():
            values.update(filter(None, map(str.strip, cells[index].unique().to_pylist())))
            if len(values - {header.names[index]}) > 1:
                raise person_question(header, columns.suspects)
        yield cells if keep.all() else {index: column.filter(keep) for index, column in cells.items()}


def _filled(cells: pa.StringArray) -> Flags:
    return pc.binary_length(pc.ascii_trim_whitespace(cells)).to_numpy() > 0


def _in_utc(header: Header, columns: Columns) -> bool:
    """Samsung Health and Fitbit's Takeout write UTC, and a column may say so in its name."""
    names = [header.names[index] for index in columns.time.indexes]
    compact = {named.compact(name) for name in header.names}
    return (
        any({"utc", "gmt"} & set(named.words(name)) or named.from_samsung(name) for name in names)
        or {"starttime", "timeoffset"} <= compact
        or compact - {"datasource"} == {"timestamp", "beatsperminute"}
    ) and not any("local" in named.words(name) for name in names)


def _fitabase_period(file_name: str, times: Times) -> int:
    """Fitabase exports the same readings by the second and as means over 1, 5 or 15 minutes."""
    if stated := re.search(r"heartrate_([0-9]{1,2})min", file_name, re.I):
        return int(stated[1]) * 60
    return 0 if "second" in file_name.lower() or len(times.second) < 2 else 60
