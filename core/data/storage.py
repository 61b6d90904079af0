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
from .clock import ALIGNED_DAY
from .person_days import PersonDays
from .readings import Readings

# Small groups let one person-day be read without the rest of a large dataset.
ROW_GROUP = 32_768


def write_parquet(readings: Readings, path: Path) -> None:
    columns = {"person": readings.person, "second": readings.second, "rate": readings.rate}
    if readings.activity is not None:
        columns["activity"] = readings.activity
    table = pa.table(columns, metadata={"ids": json.dumps(readings.ids), "about": json.dumps(readings.about)})
    if readings.daily:
        write_daily(readings.daily, daily_path(path))
    with replacing(path) as temporary:
        pq.write_table(
            table,
            temporary,
            row_group_size=ROW_GROUP,
            use_dictionary=["person", "rate"],
            column_encoding={"second": "DELTA_BINARY_PACKED"},
        )


def read_parquet(path: Path, row_groups: Sequence[int] | None = None) -> Readings:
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
    daily = read_daily(daily_path(path)) if row_groups is None else None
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


def count_rows(path: Path) -> int:
    """From the footer alone, which a file that is cut short lacks."""
    return int(pq.read_metadata(path).num_rows)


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
    active = [] if readings.activity is None else [np.array(ACTIVE_CELLS, dtype=object)[readings.activity]]
    writer.writerow(["Id", "Rate", "Unix_Min", *["Active"] * len(active)])
    ids = np.array([spreadsheet_text(name) for name in readings.ids], dtype=object)
    rates = (repr(rate).removesuffix(".0") for rate in readings.rate.tolist())
    writer.writerows(zip(ids[readings.person], rates, readings.unix_minute.tolist(), *active, strict=True))
