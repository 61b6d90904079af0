"""Rows that wait until an import needs them again: in memory at first, and past a limit in the workspace.

Arrow sorts, packs and unpacks them. Their file has no name, so no reading outlives the process, however it ends, and
a withdrawal has nothing to find. That rules out Arrow's datasets and DuckDB, which spill to named files.
"""

import tempfile
import weakref
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .. import limits
from ..arrays import Ints
from ..data.batched import Columns, Span, joined
from ..data.readings import id_order
from ..workspace import TEMPORARY_FOLDER, Workspace, disk_advice
from .problems import RefusalError, stopping

HELD_BYTES = 64 * limits.MEGABYTE
_BLOCK_ROWS = 16_384  # the fewest that can be read back
_PACKED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_UNPACKED = pa.ipc.IpcReadOptions(use_threads=False)


class Spill:
    """An append-only table from which any span of rows can be read."""

    def __init__(self) -> None:
        self._edges = [0]
        self._blocks: list[pa.Table | Span] = []  # in memory, or these bytes of the file
        self._held = self._written = 0

    def add(self, table: pa.Table) -> Span:
        first = self._edges[-1]
        self._held += table.nbytes
        for start in range(0, len(table), _BLOCK_ROWS):
            block = table.slice(start, _BLOCK_ROWS)
            self._blocks.append(block if self._held <= HELD_BYTES else self._write(block))
            self._edges.append(self._edges[-1] + len(block))
        return first, self._edges[-1]

    def read(self, span: Span, names: Sequence[str]) -> Columns:
        return _columns(list(self.slices(span)), names)

    def slices(self, span: Span) -> Iterator[pa.Table]:
        for place in range(bisect_right(self._edges, span[0]) - 1, bisect_left(self._edges, span[1])):
            block, first = self._blocks[place], self._edges[place]
            table = self._read(block) if isinstance(block, tuple) else block
            yield table[max(span[0] - first, 0) : span[1] - first]

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile(dir=Workspace.open().folder(TEMPORARY_FOLDER))  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def _write(self, block: pa.Table) -> Span:
        with _disk_reported():
            start = self._file.seek(self._written)
            with pa.ipc.new_stream(self._file, block.schema, options=_PACKED) as writer:
                writer.write_table(block)
            self._written = self._file.tell()
        return start, self._written

    def _read(self, place: Span) -> pa.Table:
        with _disk_reported():
            self._file.seek(place[0])
            return pa.ipc.open_stream(self._file.read(place[1] - place[0]), options=_UNPACKED).read_all()


@dataclass(frozen=True)
class _Run:
    """Rows that were added together, sorted by person."""

    people: Ints
    edges: Ints


class ByPerson:
    """Takes rows in any order, and gives back those of some people. Each person's stay in the order that they came."""

    def __init__(self, spill: Spill) -> None:
        self.sizes: Counter[str] = Counter()
        self._spill = spill
        self._numbers: dict[str, int] = {}
        self._runs: list[_Run] = []

    def add(self, ids: Sequence[str], person: Ints, columns: Columns) -> None:
        """`person` indexes `ids`. People are asked for in the order of their ids, so that is the order on disk."""
        counts = np.bincount(person, minlength=len(ids))
        present = sorted(np.flatnonzero(counts).tolist(), key=lambda place: id_order(ids[place]))
        rank = np.zeros(len(ids), np.int32)
        rank[present] = np.arange(len(present))
        table, ranks = pa.table(dict(columns)), rank[person]
        if np.any(ranks[1:] < ranks[:-1]):
            table = table.take(pc.sort_indices(pa.array(ranks)))  # which is stable
        self.sizes.update({ids[place]: int(counts[place]) for place in present})
        people = np.array([self._numbers.setdefault(ids[place], len(self._numbers)) for place in present], np.int32)
        self._runs.append(_Run(people, np.cumsum([self._spill.add(table)[0], *counts[present]])))

    def take(self, ids: Sequence[str], names: Sequence[str]) -> tuple[Ints, Columns]:
        """Each row's place in `ids`, and these columns. Everyone named must have rows."""
        places = np.full(len(self._numbers), -1, np.int32)
        places[[self._numbers[name] for name in ids]] = np.arange(len(ids))
        person, tables = [], list[pa.Table]()
        for run in self._runs:
            own = np.flatnonzero(places[run.people] >= 0)
            starts, ends = run.edges[own], run.edges[own + 1]
            person.append(np.repeat(places[run.people[own]], ends - starts))
            for span in joined(zip(starts.tolist(), ends.tolist(), strict=True)):
                tables += self._spill.slices(span)
        owner, columns = np.concatenate(person), _columns(tables, names)
        if np.any(owner[1:] < owner[:-1]):
            order = pc.sort_indices(pa.array(owner)).to_numpy().view(np.int64)
            return owner[order], {name: column[order] for name, column in columns.items()}
        return owner, columns


def _columns(tables: Sequence[pa.Table], names: Sequence[str]) -> Columns:
    return {name: np.concatenate([table[name].to_numpy() for table in tables]) for name in names}


@contextmanager
def _disk_reported() -> Iterator[None]:
    """Report a disk error as a refusal, since the file that is being read is not at fault."""
    with stopping():
        try:
            yield
        except OSError as error:
            folder = Workspace.open().root / TEMPORARY_FOLDER
            raise RefusalError(
                f"A large import is sorted in {folder}, which failed: {error.strerror or error}. {disk_advice(folder)}"
            ) from None
