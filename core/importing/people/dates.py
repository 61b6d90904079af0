"""Dates in the table of people, which are stored in one spelling."""

import re
from collections.abc import Sequence

from ...data.clock import SECONDS_A_DAY, day_text
from ...data.readings import About
from ...questions.columns import Column
from ..parsing.cells import texts
from ..parsing.date_order import in_order
from ..parsing.time_cells import read_times
from ..problems import AmbiguityError, RefusalError

_STUDY_DAY = re.compile(r"-?[0-9]{1,4}(?:\.0)?")


def with_dates_settled(about: About, columns: Sequence[Column], date_order: str | None) -> tuple[About, list[str]]:
    """Rewrite dates as YYYY-MM-DD, keep study days and drop other cells. Also returns the choices for the report."""
    settled, choices = {person: dict(own) for person, own in about.items()}, []
    for column in (each for each in columns if each.is_date):
        places = [(own, name) for own in settled.values() for name in own if column.is_named(name)]
        places = [(own, name) for own, name in places if not _STUDY_DAY.fullmatch(own[name])]
        where = f"Table of people, {column.name}"
        try:
            ordered = in_order(read_times(texts(own[name] for own, name in places), bare_dates=True), date_order)
        except AmbiguityError as error:
            raise AmbiguityError(error.ambiguity, where) from None
        except RefusalError as error:
            error.file = where
            raise
        for (own, name), second, usable in zip(
            places, ordered.times.second.tolist(), ordered.times.usable, strict=True
        ):
            own[name] = day_text(second // SECONDS_A_DAY) if usable else ""
        choices += [f"{where}: {each[0].lower()}{each[1:]}" for each in ordered.choices]
    kept = {person: {name: cell for name, cell in own.items() if cell} for person, own in settled.items()}
    return {person: own for person, own in kept.items() if own}, choices
