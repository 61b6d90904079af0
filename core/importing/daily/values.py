"""A daily figure from its cell. Unlike a heart rate it may pass 1,000, so 7,500 and 7.500 can be read in two ways."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats
from ..options import COMMA, POINT
from ..parsing.cells import numbers
from ..problems import Ambiguity, AmbiguityError, quoted
from .choices import Chosen

_MARKS = {POINT: r"\.", COMMA: ","}


def daily_values(chosen: Chosen, column: str, decimal_mark: str | None, cells: pa.StringArray) -> Floats:
    values = numbers(cells) * chosen.factor
    low, high = chosen.measure.range
    for mark, sign in _MARKS.items():
        open_cells = pc.match_substring_regex(cells, rf"^\s*[+-]?[1-9][0-9]{{0,2}}{sign}[0-9]{{3}}\s*$")
        thousands = open_cells.to_numpy(zero_copy_only=False) & (low <= 1000 * values) & (1000 * values <= high)
        if mark == decimal_mark or not thousands.any():
            continue
        is_count = mark == COMMA and chosen.signal and chosen.signal.whole and chosen.factor == 1
        if not decimal_mark and not is_count and (unsure := thousands & (low <= values) & (values <= high)).any():
            cell = cells[int(np.argmax(unsure))].as_py().strip()
            decimal, thousand = f"{cell.replace(',', '.')}, a decimal", "".join(filter(str.isdigit, cell))
            answers = {each: decimal if each == mark else thousand for each in _MARKS}
            raise AmbiguityError(
                Ambiguity("decimal_mark", f"What does {quoted(cell)} in {quoted(column)} mean?", answers)
            )
        values = np.where(thousands, np.round(1000 * values, 9), values)
    return values


def minutes_worn(cells: pa.StringArray) -> Floats:
    """Read minutes worn. 1,098 and 1.098 both mean 1098, since nobody records one minute to three decimals."""
    return numbers(pc.replace_substring_regex(cells, r"^\s*1[.,]([0-4][0-9]{2})\s*$", r"1\1"))
