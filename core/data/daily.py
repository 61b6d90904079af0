"""Figures that were loaded by the day, and not computed from heart-rate readings."""

import hashlib
import json
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from ..arrays import Flags
from .person_days import PersonDays

_WORN = " worn"  # no figure's own name has a space


def worn_column(figure: str) -> str:
    """The column with the minutes worn behind a figure, where its table gave them."""
    return figure + _WORN


def figure_names(daily: PersonDays | None) -> list[str]:
    return [] if daily is None else [name for name in daily.figures if not name.endswith(_WORN)]


def has_any(days: PersonDays, figures: Iterable[str]) -> Flags:
    """Whether each row has a value for any of these figures."""
    found = np.zeros(len(days), bool)
    for name in figures:
        found |= ~np.isnan(days[name])
    return found


def only_figures(daily: PersonDays | None, names: Collection[str]) -> PersonDays | None:
    """Only these figures, and only the rows that have one of them. The roster stays the same."""
    if not daily or not names:
        return None
    wanted = {*names, *map(worn_column, names)}
    some = replace(daily, figures={name: column for name, column in daily.figures.items() if name in wanted})
    return some.where(has_any(some, figure_names(some)))


def worn_enough(daily: PersonDays, min_minutes: int) -> PersonDays:
    """Blank the figures of days worn for under `min_minutes`, and drop the rows that are then empty."""
    figures = dict(daily.figures)
    for name in figure_names(daily):
        if (worn := figures.pop(worn_column(name), None)) is not None:
            figures[name] = np.where(worn < min_minutes, np.nan, figures[name])
    valid = replace(daily, figures=figures)
    return valid if (keep := has_any(valid, figures)).all() else valid.where(keep)


def content_digest(daily: PersonDays) -> bytes:
    """Hash the figures. Empty columns are skipped, so a person's digest does not depend on other people's columns."""
    digest = hashlib.sha256(json.dumps(daily.declared, sort_keys=True).encode())
    digest.update(daily.day.astype("<i8").tobytes())
    digest.update(np.unique(daily.person, return_counts=True)[1].astype("<i8").tobytes())
    for name, column in sorted(daily.figures.items()):
        if (known := ~np.isnan(column)).any():
            digest.update(name.encode() + known.tobytes() + column[known].astype("<f8").tobytes())
    return digest.digest()
