"""A number from a cell, as people and spreadsheets write it."""

import math
import re
import unicodedata

_UNIT = re.compile(r" ?(?:bpm|b/min|(?:beats|count|1)? ?(?:/|per) ?min(?:ute)?|min|m?s)$")
_PLAIN = re.compile(r"[+-]?(?:(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity)")
_GROUPED = re.compile(r"([+-]?[0-9]{1,3}([ ,.'’])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")


def number(cell: str) -> float:
    """NaN for what is no number. A lone comma or point is a decimal mark, since no rate reaches 1,000."""
    text = _UNIT.sub("", unicodedata.normalize("NFKC", cell[:64]).strip().lstrip("'").lower().replace("−", "-"))
    if len(cell) > 64:
        return math.nan
    if _PLAIN.fullmatch(text):
        return float(text.replace(",", "."))
    if grouped := _GROUPED.fullmatch(text):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    return math.nan


def has_ambiguous_comma(cell: str) -> bool:
    """'7,500' is seven and a half in Berlin, and a thousand times that in Boston."""
    return bool(re.fullmatch(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}", cell.strip()))
