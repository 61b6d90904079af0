"""Results go to standard output; progress and notes go to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ..text import for_command


def note(*lines: str) -> None:
    for line in lines:
        print(_printable(for_command(line)), file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def print_rows(rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        print_table(list(rows[0]), (list(row.values()) for row in rows))


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else _printable(str(value))


def _printable(text: str) -> str:
    """Ids come from files, and a terminal would obey control characters in them."""
    return "".join(character if character.isprintable() else "?" for character in text)


@contextmanager
def progress_bar(label: str, *, quiet_seconds: float = 0) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share done. In a log, the bar is redrawn only now and then."""
    from tqdm import tqdm

    with tqdm(
        total=1.0,
        desc=label,
        file=sys.stderr,
        bar_format="{desc} {percentage:3.0f}%|{bar:30}| {elapsed} elapsed, {remaining} left",
        mininterval=0.2 if sys.stderr.isatty() else 10,
        delay=quiet_seconds,
        miniters=0,
        smoothing=0,
    ) as bar:

        def advance(share: float) -> None:
            bar.update(min(max(share, bar.n), 1.0) - bar.n)

        yield advance
        advance(1.0)
