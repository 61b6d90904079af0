"""CSV and its relatives: any separator, with whatever spreadsheets leave around the table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa
import pyarrow.csv

from ..files.source import HEAD_BYTES, Source, whole_pieces
from ..options import ReadOptions
from ..problems import OtherDataError
from ..reader import Part, Reader
from ..tables.header import SAMPLE_ROWS, Cells, Header, find_header, has_time
from ..tables.table import cells_of, read_table

SEPARATORS = ",;\t|"
_SURE_SHARE = 0.5  # of the rows that its first lines suggest, since later ones may be longer


@dataclass
class Delimited:
    source: Source
    separator: str
    header: Header
    lines_before: int
    dropped: Counter[str] = field(default_factory=Counter)
    was_passed: bool = False

    def body(self, indexes: Sequence[int]) -> Iterator[Cells]:
        self.dropped.clear()  # a table may be passed over several times
        if not self.was_passed:
            self.was_passed = True
            self._refuse_early()
        with self.source.text() as stream:
            for _ in range(self.lines_before):
                stream.readline()
            for piece in whole_pieces(stream, _end_of_last_row):
                if cells := self._regular(piece, indexes):
                    yield cells
                else:
                    yield from cells_of(self._irregular(piece), indexes)

    def _refuse_early(self) -> None:
        """Refuse a file whose size puts it well over the limit on rows. Counting them would take half an hour."""
        if self.source.packed or len(self.source.head) < HEAD_BYTES:
            return
        with self.source.open() as stream:
            at_least = int(_SURE_SHARE * stream.seek(0, io.SEEK_END) * self.source.head.count(b"\n") / HEAD_BYTES)
        self.source.count_rows(at_least)
        self.source.count_rows(-at_least)

    def _regular(self, piece: str, indexes: Sequence[int]) -> Cells | None:
        """Parse quickly with Arrow, or return None unless each line is a row and all have the same width."""
        width = len(self.header.names)
        spare = bool(self.header.rows) and len(self.header.rows[0]) == width + 1  # a trailing separator
        names = [str(index) for index in range(width + spare)]
        wanted = [names[index] for index in (*indexes, *([width] if spare else []))]
        if f'{self.separator} "' in piece:
            return None
        data = piece.encode()
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(data),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted),
            )
        except pa.ArrowInvalid:
            return None
        if len(table) != data.count(b"\n") + (not data.endswith(b"\n")):
            return None
        if spare and table[names[width]].unique().to_pylist() != [""]:
            return None
        return {index: table[names[index]].combine_chunks() for index in indexes}

    def _irregular(self, piece: str) -> list[list[str]]:
        """Parse line by line. A row with more cells than the header is dropped: its values may be out of place."""
        width = len(self.header.names)
        blank = len(piece) - len(piece := re.sub(r"\n\n+", "\n", piece))
        self.source.count_rows(blank)
        rows = [row for row, _ in split_rows(piece, self.separator, width=width)]
        kept = [row for row in rows if len(row) <= width or not "".join(row[width:]).strip()]
        self.source.count_rows(len(rows) - len(kept))
        self.dropped += Counter({"with more cells than the header has (an unquoted comma?)": len(rows) - len(kept)})
        return kept


def split_rows(text: str, separator: str, most: int | None = None, width: int = 0) -> list[tuple[list[str], int]]:
    """Each row, with the number of lines up to its end. A stray quote costs its own line and no other."""
    lines = [line + "\n" for line in text.split("\n")]
    rows: list[tuple[list[str], int]] = []
    done = 0
    while done < len(lines) and (most is None or len(rows) < most):
        start, rest = done, (lines[index] for index in range(done, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in islice(reader, None if most is None else most - len(rows)):
                if reader.line_num > done - start + 1 and _hold_a_row(
                    lines[done + 1 : start + reader.line_num], separator, width or len(row)
                ):
                    raise csv.Error("two stray quotes")
                done = start + reader.line_num
                rows.append((row, done))
        except csv.Error:
            rows.append((_lenient(lines[done], separator), done + 1))
            done += 1
    return rows


def _hold_a_row(lines: list[str], separator: str, width: int) -> bool:
    """Whether the further lines of a quoted cell are readings, which may be somebody else's, rather than a note."""
    rows = ([cell.strip(' "\n') for cell in line.split(separator)] for line in lines)
    return any(
        len(row) >= min(width, 3) and has_time(row) and (len(row) >= width or number < len(lines))
        for number, row in enumerate(rows, 1)
    )


def _lenient(line: str, separator: str) -> list[str]:
    if line.count('"') % 2 == 0 and len(line) < csv.field_size_limit():
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip(' "\n') for cell in line.split(separator)]


def _end_of_last_row(text: str) -> int:
    """The last line end outside quotes or, after a stray quote, simply the last."""
    last = end = text.rfind("\n") + 1
    quotes = text.count('"', 0, end)
    for _ in range(50):
        if quotes % 2 == 0:
            return end or last
        previous = text.rfind("\n", 0, end - 1) + 1
        quotes, end = quotes - text.count('"', previous, end), previous
    return last


def open_delimited(source: Source, daily: Sequence[str] = ()) -> Delimited:
    """Open the table with the separator under which the header is clearest and the rows fit it best."""
    text = source.head_text
    if len(source.head) == HEAD_BYTES:
        text = text[: text.rfind("\n") + 1]
        if len(text) < len(source.head_text) / 2:  # a very long line: read past it, or to the limit on a line
            with source.text() as stream:
                text = "".join(islice(whole_pieces(stream, _end_of_last_row), 2))
    found = []
    for separator in (separator for separator in SEPARATORS if separator in text):
        rows = split_rows(text, separator, SAMPLE_ROWS + 100)
        if header := find_header([row for row, _ in rows], daily):
            found.append(Delimited(source, separator, header, rows[header.skip - 1][1] if header.skip else 0))
    if not found:
        raise OtherDataError(
            "It is not a table with a time column and a heart-rate column, separated by commas, semicolons or tabs."
        )
    return max(found, key=lambda table: _fit(table.header))


def _fit(header: Header) -> tuple[bool, bool, bool, int]:
    named = not header.names[0].startswith("column ")
    even = sum(len(row) >= len(header.names) for row in header.rows) >= len(header.rows) / 2
    return header.certain, even, named, len(header.names)


def _read(source: Source, options: ReadOptions) -> list[Part]:
    table = open_delimited(source, options.daily)
    parts = read_table("Table", table.header, table.body, source, options)
    parts[0].dropped += table.dropped
    return parts


READER = Reader(lambda source: bool(source.head_text.strip()) and source.head_text.lstrip()[0] not in "<{", _read)
