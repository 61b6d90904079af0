"""Numbers and ids from cells of text."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...arrays import Flags, Floats, Ints
from ...data.numbers import number
from ...data.storage import spreadsheet_text
from ...errors import InputError
from ...text import remedy
from ..problems import RefusalError, quoted, stopping

LOWEST_RATE, HIGHEST_RATE = 20, 250

_LONGEST = 64


# What Excel saves for a long number in a narrow column: the digits after the sixth are gone.
ROUNDED_BY_EXCEL = re.compile(r"[0-9](?:[.,][0-9]{1,5})?E\+(?:0[7-9]|[1-9][0-9])")


def texts(cells: Iterable[str]) -> pa.StringArray:
    cells = list(cells)
    try:
        return pa.array(cells, pa.string())
    except UnicodeError:  # JSON can spell half of a surrogate pair
        return pa.array([cell.encode(errors="replace").decode() for cell in cells], pa.string())


def as_text(value: object) -> str:
    """A value from JSON or a spreadsheet as a cell."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None or isinstance(value, dict | list) else str(value)


def numbers(cells: pa.StringArray) -> Floats:
    """The cells as numbers. Arrow's fast cast agrees with `number`, so one odd cell changes no other."""
    try:
        return np.where(pc.binary_length(cells).to_numpy() > _LONGEST, np.nan, pc.cast(cells, pa.float64()).to_numpy())
    except pa.ArrowInvalid:
        distinct, index = distinct_cells(cells)
        return np.array([number(cell) for cell in distinct])[index]


def filled(cells: pa.StringArray) -> Flags:
    return pc.binary_length(pc.ascii_trim_whitespace(cells)).to_numpy() > 0


def distinct_cells(cells: pa.StringArray) -> tuple[list[str], Ints]:
    """The distinct cells and each row's index into them, so that slow Python sees each value once."""
    encoded = cells.dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def rewritten(cells: pa.StringArray, rewrite: Callable[[str], str]) -> pa.StringArray:
    distinct, index = distinct_cells(cells)
    return texts(map(rewrite, distinct)).take(index)


def clean_id(cell: str) -> str:
    """An id without padding, invisible characters, the apostrophe that our CSV files add, and a whole number's `.0`.

    It sees one cell alone: a ledger knows people by their ids, so an id must read the same in any company.
    """
    text = unicodedata.normalize("NFC", cell)
    text = "".join(" " if c.isspace() else c for c in text if c.isspace() or unicodedata.category(c) not in _UNSEEN)
    text = text.strip().lstrip("\ufeff\u200b").rstrip("\u200b")
    if len(text) > limits.ID_LENGTH:
        raise InputError(f"The id {quoted(text)} is longer than {limits.ID_LENGTH} characters. Use shorter ids.")
    text = text[1:] if text.startswith("'") and spreadsheet_text(text[1:]) == text else text
    return text.removesuffix(".0") if _SAVED_AS_DECIMAL.fullmatch(text) else text


_UNSEEN = ("Cc", "Cs")
_SAVED_AS_DECIMAL = re.compile(r"-?[0-9]+\.0")
_ROUNDED_AS_FLOAT = re.compile(r"[0-9](?:\.[0-9]+)?e\+(?:1[6-9]|[2-9][0-9])")  # more digits than a float holds


class Roster:
    """Gives each id a number, across all the batches of a file. An empty cell is -1."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._of_cell = cache(lambda cell: self._number(clean_id(cell)))  # shuffled rows bring every id in each batch

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(self._numbers)

    def numbered(self, cells: pa.StringArray) -> Ints:
        distinct, index = distinct_cells(cells)
        with stopping():
            return np.array(list(map(self._of_cell, distinct)), np.int32)[index]

    def _number(self, name: str) -> int:
        if ROUNDED_BY_EXCEL.fullmatch(name) or _ROUNDED_AS_FLOAT.fullmatch(name):
            raise InputError(
                f"A spreadsheet has rounded the ids, such as {quoted(name)}, so different people may now share one. "
                "Load the original file, or format the column as text before saving."
            )
        check_people(len(self._numbers) + (bool(name) and name not in self._numbers))
        return self._numbers.setdefault(name, len(self._numbers)) if name else -1


def check_people(count: int) -> None:
    if count > limits.PEOPLE:
        raise RefusalError(
            f"There are more than {limits.PEOPLE:,} people, the most that one import takes. "
            f"Check that the person column holds people's ids{remedy(command=' (--person-column)', page='')}, "
            "or load fewer at a time."
        )
