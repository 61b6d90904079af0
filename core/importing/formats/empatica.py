"""Empatica E4 `HR.csv`: no header. Line 1 is the Unix start time, line 2 the rate in Hz, then one value a line."""

from collections.abc import Iterator

import numpy as np

from ...data.numbers import number
from ..files.source import Source, whole_pieces
from ..options import ReadOptions
from ..parsing.cells import numbers, texts
from ..parsing.date_order import in_order
from ..parsing.time_cells import read_times
from ..problems import OtherDataError
from ..reader import Part, Reader
from ..tables.time_columns import cell_kind


def _cells(text: str) -> Iterator[str]:
    return filter(None, (line.strip(' \t",;') for line in text.split("\n")))


def _start(source: Source) -> tuple[int, str, float] | None:
    """How many title lines come first, the start time and the Hz."""
    cells = list(_cells(source.head_text[:2000]))[:10]
    for titles, (start, hertz) in enumerate(zip(cells, map(number, cells[1:]), strict=False)):
        if cell_kind(start) in ("seconds", "text") and hertz in (1, 4, 32, 64):
            return titles, start, hertz
    return None


def _read(source: Source, options: ReadOptions) -> list[Part]:
    found = _start(source)
    assert found
    titles, start, hertz = found
    if hertz != 1:  # the wristband's other signals share the layout
        raise OtherDataError("It holds another Empatica signal, since heart rate comes at 1 Hz. Load HR.csv.")
    values = []
    with source.text() as stream:
        for piece in whole_pieces(stream, lambda text: text.rfind("\n") + 1):
            source.count_rows(piece.count("\n"))
            values.append(numbers(texts(_cells(piece))))
    rate = np.concatenate(values)[titles + 2 :]
    first = in_order(read_times(texts([start])), options.date_order).times.known_as_utc()
    times = first.take(np.zeros(len(rate), int)).plus(np.arange(len(rate)))
    return [Part(format="Empatica E4", times=times, rate=rate, odd_time=start)]


READER = Reader(lambda source: _start(source) is not None, _read)
