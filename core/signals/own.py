"""A daily measure of the steward's own, written as NAME:LOW:HIGH, then perhaps :UNIT and :DIFFERENCE that matters."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from ..data.numbers import number
from ..errors import InputError
from .measure import Measure, averaged
from .registry import DAILY_MEASURES, MEASURES, MINUTE_FIGURES

NONE = "none"  # in place of a declaration or of a column: read no such thing
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
_UNIT = re.compile(r"[^,:;=]{0,20}")
_TAKEN = ("id", "day", "people", NONE, "ranking", "day_shape")


@lru_cache(maxsize=256)
def own_measure(text: str) -> Measure:
    name, low, high, unit, matters, *more = (part.strip() for part in f"{text}::::".split(":"))
    name, ends = name.lower(), (number(low), number(high))
    if not _NAME.fullmatch(name):
        raise InputError(f"A measure cannot be called '{name[:60]}'. Use up to 40 letters, digits and _, as in mvpa.")
    if name in (*MEASURES, *MINUTE_FIGURES, *_TAKEN) or name.endswith("_change"):
        raise InputError(f"The name '{name}' is taken. Give another, or one of: {', '.join(DAILY_MEASURES)}.")
    if not -1e9 < ends[0] < ends[1] < 1e9:
        raise InputError(f"{name} needs the widest range that a day's value can have: a lower and a higher number.")
    if any(more) or not (_UNIT.fullmatch(unit) and unit.isprintable()):
        raise InputError(f"The unit of {name} must be up to 20 characters, without , : ; or =.")
    if matters and not 0 < number(matters) < math.inf:
        raise InputError(f"The difference in {name} that matters must be a number above 0.")
    return averaged(
        name=name,
        label=name,
        question=f"What is {name} on an average day?",
        definition=f"The daily figure that the steward calls {name}, from {ends[0]:g} to {ends[1]:g}.",
        unit=unit,
        range=ends,
        skewed=ends[0] == 0,
        matters=number(matters) if matters else None,
        within_share=0.1,
    )


def own_text(measure: Measure) -> str:
    """The measure's declaration in its standard spelling, which `own_measure` reads back."""
    low, high = measure.range
    matters = f"{measure.matters:.12g}" if measure.matters else ""
    return f"{measure.name}:{low:.12g}:{high:.12g}:{measure.unit}:{matters}".rstrip(":")


def stated_measures(declarations: Sequence[str]) -> list[tuple[Measure, str]]:
    """Parse NAME=COLUMN or NAME=COLUMN:LOW:HIGH[:UNIT[:DIFFERENCE]] into each measure and its column."""
    stated = []
    for text in (each for each in declarations if each != NONE):
        name, _, rest = (part.strip() for part in text.partition("="))
        if not name or not rest:
            raise InputError(f"'{text}' names no daily column. Write steps=TotalSteps, or mvpa=mvpaMinutes:0:600.")
        if name.lower() in DAILY_MEASURES:
            stated.append((DAILY_MEASURES[name.lower()], rest))
        else:
            column, _, details = rest.partition(":")
            stated.append((own_measure(f"{name}:{details}"), column))
    ranges = {(measure.name, measure.range) for measure, _ in stated}
    if len(ranges) > len(dict(ranges)):
        raise InputError("One daily measure was given two ranges. Give it the same one for every column.")
    return stated


def own_option(declarations: Sequence[str]) -> str:
    """The steward's own measures among these declarations, as the text that a request takes."""
    own = (measure for measure, _ in stated_measures(declarations) if measure.name not in MEASURES)
    return ",".join(dict.fromkeys(map(own_text, own)))
