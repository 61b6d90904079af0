"""Android Health Connect's export, a SQLite database. It is opened in memory, so nothing is written to disk."""

import sqlite3
from contextlib import closing

import numpy as np

from ... import limits
from ...errors import InputError
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.growing import Growing
from ..parsing.times import UTC, Times
from ..problems import OtherDataError
from ..reader import BATCH_ROWS, Part, Reader

_SERIES, _RECORDS = "heart_rate_record_series_table", "heart_rate_record_table"
_QUERY = f"""
    SELECT CAST(epoch_millis AS REAL), CAST(beats_per_minute AS REAL), CAST(start_zone_offset AS REAL)
    FROM {_SERIES} LEFT JOIN {_RECORDS} ON parent_key = row_id"""


def _read(source: Source, options: ReadOptions) -> list[Part]:
    rows = Growing(np.float64)
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(_content(source))
            database.execute("PRAGMA trusted_schema = OFF")
            # Tables alone: a view under such a name could run for ever.
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            if not {_SERIES, _RECORDS} <= tables:
                raise OtherDataError("It is a database, but not Health Connect's. Export its readings as CSV.")
            cursor = database.execute(_QUERY)
            while batch := cursor.fetchmany(BATCH_ROWS):
                source.count_rows(len(batch))
                rows.add(np.array(batch, float).ravel())
    except (sqlite3.Error, UnicodeError) as error:
        raise InputError("The database is damaged or cut short. Export it again.") from error
    milliseconds, rate, offset = rows.done().reshape(-1, 3).T
    times = Times.from_seconds(milliseconds / 1000, UTC).ahead_of_utc(offset)
    return [Part(format="Health Connect", times=times, rate=rate, named_by_device=True)]


def _content(source: Source) -> bytearray:
    with source.open() as stream:
        content = bytearray(stream.read(limits.DATABASE_BYTES + 1))
    if len(content) > limits.DATABASE_BYTES:
        raise InputError(f"The database is over {limits.DATABASE_BYTES // limits.GIGABYTE} GB. Export it as CSV.")
    content[18:20] = b"\1\1"  # SQLite opens no copy in memory that is marked as having a write-ahead log
    return content


READER = Reader(lambda source: source.head.startswith(b"SQLite format 3\0"), _read)
