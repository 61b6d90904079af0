"""Cells of figures that could be misread: a comma that may group thousands, and codes that stand for no answer."""

import math
import re
from collections.abc import Iterable, Sequence

from ...data.numbers import has_ambiguous_comma, number
from ...data.readings import About
from ...questions.columns import Column
from ..options import COMMA, POINT, check_decimal_mark
from ..problems import Ambiguity, AmbiguityError, quoted

_CODE = re.compile(r"9+9[78]?(?:\.9+)?|8{3,}|7{3,}|-9+(?:\.9+)?|-[1-8]|-9+[0-8]|-88+|-77+")


def with_marks_settled(about: About, columns: Sequence[Column], decimal_mark: str | None) -> About:
    """Rewrite each cell that could mean thousands or decimals, as the steward says. No cell decides another's."""
    check_decimal_mark(decimal_mark)

    def settled(name: str, cell: str) -> str:
        column = next((column for column in columns if (column.cuts or column.range) and column.is_named(name)), None)
        # Three decimals after a point are common, so those are doubted only in a column that reaches thousands.
        if not column or not has_ambiguous_comma(cell.replace(".", ",") if _highest(column) >= 1000 else cell):
            return cell
        thousands, decimal = re.sub("[.,]", "", cell), f"{number(cell):g}"
        meanings = {POINT: thousands, COMMA: decimal} if "," in cell else {POINT: decimal, COMMA: thousands}
        if decimal_mark:
            return meanings[decimal_mark]
        question = f"In the table of people, {column.name} holds {quoted(cell)}. Is that {thousands} or {decimal}?"
        labels = {mark: f"{meant}: decimals follow a {mark}" for mark, meant in meanings.items()}
        raise AmbiguityError(Ambiguity("decimal_mark", question, labels))

    return {person: {name: settled(name, cell) for name, cell in own.items()} for person, own in about.items()}


def _highest(column: Column) -> float:
    return column.cuts[-1] if column.cuts or not column.range else column.range.high


def likely_codes(values: Iterable[float]) -> list[float]:
    """Values such as 999 and -99 that lie far from all the others, and so probably mean "no answer"."""
    distinct = {value for value in values if math.isfinite(value)}
    codes = {value for value in distinct if _CODE.fullmatch(f"{value:.12g}")}
    if not (others := distinct - codes):
        return []
    low, high = min(others), max(others)
    reach = max(high - low, abs(high))
    return sorted(code for code in codes if code < 0 <= low or not low - reach <= code <= high + reach)
