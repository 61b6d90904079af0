"""Readings on disk: Parquet inside the workspace, CSV for people."""

import csv
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..workspace import replacing
from .activity import ACTIVE_CELLS
from .batched import Batched, Columns, Span
from .clock import ALIGNED_DAY
from .person_days import PersonDays
from .readings import Readings

# Small groups let one person-day be read without the rest of a large dataset.
ROW_GROUP = 32_768


def write_parquet(readings: Readings | Batched, path: Path) -> None:
    batched, people = Batched.of(readings), 0
    waiting = _table(batched.outline, 0)
    schema = waiting.schema.with_metadata({"ids": json.dumps(batched.ids), "about": json.dumps(batched.about)})
    encodings = {"use_dictionary": ["person", "rate"], "column_encoding": {"second": "DELTA_BINARY_PACKED"}}
    with replacing(path) as temporary, pq.ParquetWriter(temporary, schema, **encodings) as writer:
        for batch in batched.batches():
            waiting, people = pa.concat_tables([waiting, _table(batch, people)]), people + len(batch.ids)
            if full := len(waiting) // ROW_GROUP * ROW_GROUP:  # only full groups, so row numbers find them
                writer.write_table(waiting[:full], ROW_GROUP)
                waiting = waiting[full:]
        if len(waiting):
            writer.write_table(waiting, ROW_GROUP)
    if batched.daily:
        write_daily(batched.daily, daily_path(path))


def _table(readings: Readings, first_person: int) -> pa.Table:
    columns = {"person": readings.person + first_person, "second": readings.second, "rate": readings.rate}
    return pa.table(columns if readings.activity is None else {**columns, "activity": readings.activity})


def read_span(path: Path, footer: pq.FileMetaData, span: Span, names: Sequence[str]) -> Columns:
    """Some columns of some rows. A large file's footer takes longer to parse than a person's rows, so it is kept."""
    first = span[0] // ROW_GROUP
    with pq.ParquetFile(path, metadata=footer) as file:
        table = file.read_row_groups(range(first, (span[1] - 1) // ROW_GROUP + 1), names, use_threads=False)
    rows = table.slice(span[0] - first * ROW_GROUP, span[1] - span[0])
    return {name: np.concatenate([chunk.to_numpy() for chunk in rows[name].chunks]) for name in names}


def read_parquet(path: Path | pa.NativeFile, row_groups: Sequence[int] | None = None) -> Readings:
    with pq.ParquetFile(path) as file:
        groups = range(file.num_row_groups) if row_groups is None else row_groups
        table = file.read_row_groups(groups, use_threads=False)
        ids = tuple(json.loads(file.schema_arrow.metadata[b"ids"]))
        about = json.loads(file.schema_arrow.metadata.get(b"about", "{}"))
    activity = table["activity"].to_numpy() if "activity" in table.column_names else None
    # Copied, since Arrow would keep their memory once they are dropped, and NumPy cannot use it.
    person, second, rate = (table[name].to_numpy().copy() for name in ("person", "second", "rate"))
    del table
    pa.default_memory_pool().release_unused()
    daily = read_daily(daily_path(path)) if row_groups is None and isinstance(path, Path) else None
    return Readings(ids, person, second, rate, activity, about, daily)


def daily_path(readings: Path) -> Path:
    return readings.with_suffix(".daily.parquet")


def write_daily(daily: PersonDays, path: Path) -> None:
    columns = {"Person": daily.person, "Day": daily.day, **daily.figures}  # a figure's name is in lower case
    table = pa.table(columns, metadata={"ids": json.dumps(daily.ids), "declared": json.dumps(daily.declared)})
    with replacing(path) as temporary:
        pq.write_table(table, temporary)


def read_daily(path: Path) -> PersonDays | None:
    if not path.exists():
        return None
    with pq.ParquetFile(path) as file:
        ids, declared = (json.loads(file.schema_arrow.metadata[key]) for key in (b"ids", b"declared"))
        columns = {name: file.read([name], use_threads=False)[0].to_numpy().copy() for name in file.schema_arrow.names}
    pa.default_memory_pool().release_unused()
    return PersonDays(tuple(ids), columns.pop("Person"), columns.pop("Day"), columns, [{}] * len(ids), declared)


def spreadsheet_text(text: str) -> str:
    """Text for a CSV cell. A leading apostrophe stops a spreadsheet from running it as a formula."""
    return f"'{text}" if text.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r")) else text


def write_days_csv(days: PersonDays, file: TextIO) -> None:
    """`Id,Day` and a column for each figure, for new people: their day 1 is 2000-01-01."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["Id", "Day", *days.figures])
    columns = (
        ("" if math.isnan(value) else f"{value:.10g}" for value in each.tolist()) for each in days.figures.values()
    )
    ids = np.array([spreadsheet_text(name) for name in days.ids], dtype=object)
    writer.writerows(zip(ids[days.person], (days.day - ALIGNED_DAY + 1).tolist(), *columns, strict=True))


def write_csv(readings: Readings, file: TextIO) -> None:
    """The paper's layout, `Id,Rate,Unix_Min`, and `Active` for activity. Rates keep every digit."""
    writer = csv.writer(file, lineterminator="\n")
    active = {} if readings.activity is None else {"Active": np.array(ACTIVE_CELLS, dtype=object)[readings.activity]}
    writer.writerow(["Id", "Rate", "Unix_Min", *active])
    ids = np.array([spreadsheet_text(name) for name in readings.ids], dtype=object)
    rates = (repr(rate).removesuffix(".0") for rate in readings.rate.tolist())
    writer.writerows(zip(ids[readings.person], rates, readings.unix_minute.tolist(), *active.values(), strict=True))
