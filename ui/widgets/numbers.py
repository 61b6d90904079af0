"""Numbers that are typed as text.

Streamlit's number box keeps its old value where the new one is out of range or empty, while it shows the new one.
"""

import math

from core.data.numbers import number
from core.errors import InputError


def typed_number(text: str, what: str) -> float:
    if not math.isfinite(value := number(text)):
        raise InputError(f"{what} must be a number, such as 0.5. Correct it, and try again.")
    return value


def number_text(value: float | None) -> str:
    return "" if value is None else repr(float(value)).removesuffix(".0")
