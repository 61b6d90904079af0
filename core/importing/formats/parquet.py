"""Parquet. Its typed columns become text, so that one set of rules reads every table."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...errors import InputError
from ..files.source import Source
from ..options import ReadOptions
from ..reader import BATCH_ROWS, Part, Reader
from ..tables.header import SAMPLE_ROWS, Cells, Header
from ..tables.table import read_table


def _read(source: Source, options: ReadOptions) -> list[Part]:
    try:
        with source.seekable() as stream, pq.ParquetFile(stream, pre_buffer=False) as file:
            return _parts(file, source, options)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError("The Parquet file is damaged or cut short. Export it again.") from error


def _parts(file: pq.ParquetFile, source: Source, options: ReadOptions) -> list[Part]:
    source.count_rows(file.metadata.num_rows)  # refuses before any row is read
    source.count_rows(-file.metadata.num_rows)
    names = [field.name for field in file.schema_arrow if not pa.types.is_nested(field.type)]
    first = next(file.iter_batches(SAMPLE_ROWS, columns=names, use_threads=False), None)
    rows = list(zip(*(_text(column).to_pylist() for column in first.columns), strict=True)) if first else []

    def body(indexes: Sequence[int]) -> Iterator[Cells]:
        for batch in file.iter_batches(BATCH_ROWS, columns=[names[index] for index in indexes], use_threads=False):
            yield {index: _text(column) for index, column in zip(indexes, batch.columns, strict=True)}

    if len(set(names)) < len(names):
        raise InputError("Two columns have the same name. Rename one of them.")
    return read_table("Parquet table", Header.of(names, rows), body, source, options)


def _text(column: pa.Array) -> pa.StringArray:
    """A time with a zone comes out on that zone's clock, with its offset."""
    try:
        text = pc.cast(column, pa.string())
        text.validate(full=True)
        if pa.types.is_floating(column.type):  # one empty cell makes pandas store whole ids so, and 1e+10 is no id
            whole = pc.and_(pc.equal(column, pc.floor(column)), pc.less(pc.abs(column), 1e16))
            text = pc.if_else(whole, pc.cast(pc.cast(column, pa.int64(), safe=False), pa.string()), text)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        text = pa.nulls(len(column), pa.string())
    return text.fill_null("")


READER = Reader(lambda source: source.head.startswith(b"PAR1"), _read)
