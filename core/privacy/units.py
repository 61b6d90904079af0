"""The unit of a guarantee: what may be added or removed unnoticed."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import assert_never

import numpy as np

from ..arrays import Ints
from ..data.curves import minute_means, worn_minutes
from ..data.readings import Readings


@dataclass(frozen=True, kw_only=True)
class _Definition:
    phrase: str
    rows: Callable[[Readings], Readings]
    owners: Callable[[Readings], Ints]
    most_minutes: int | None
    most_a_day: str = ""  # how many of it a person has


class Unit(StrEnum):
    """What one ε protects. Callers use its properties, never its identity, so a new unit must define each."""

    READING = "reading"
    MINUTE = "minute"
    PERSON = "person"

    @property
    def _definition(self) -> _Definition:
        match self:
            case Unit.READING:
                return _Definition(
                    phrase="one reading",
                    rows=lambda readings: readings,
                    owners=_each_its_own,
                    most_minutes=1,
                    most_a_day="thousands of readings",
                )
            case Unit.MINUTE:
                return _Definition(
                    phrase="one minute of one person",
                    rows=minute_means,  # not filled: one minute would become several rows for the price of one
                    owners=_each_its_own,
                    most_minutes=1,
                    most_a_day="up to 1,440 minutes",
                )
            case Unit.PERSON:
                return _Definition(
                    phrase="one whole person", rows=worn_minutes, owners=lambda rows: rows.person, most_minutes=None
                )
            case _:
                assert_never(self)

    @property
    def phrase(self) -> str:
        return self._definition.phrase

    def rows(self, readings: Readings) -> Readings:
        """What a mechanism may be given. Adding or removing one unit changes no rows but its own."""
        return self._definition.rows(readings)

    def owners(self, rows: Readings) -> Ints:
        """Ascending numbers, equal for the rows of one unit. A mechanism bounds what those rows add together."""
        return self._definition.owners(rows)

    @property
    def most_minutes(self) -> int | None:
        """How many minutes with a reading one unit can change; None where there is no limit."""
        return self._definition.most_minutes

    @property
    def covers_person(self) -> bool:
        """If so, the roster is secret, all valid days are used, and synthetic people are new ones."""
        return self.most_minutes is None

    @property
    def row_is_minute(self) -> bool:
        return self._definition.rows in (minute_means, worn_minutes)

    @property
    def warning(self) -> str | None:
        """What must stand beside an ε whose unit is smaller than a person."""
        if self.covers_person:
            return None
        return f"This is no meaningful guarantee for a whole person, who has {self._definition.most_a_day} a day."

    @property
    def import_caveat(self) -> str:
        """What a unit smaller than a person leaves open before any mechanism runs."""
        return (
            "How a person's file was read, such as which of their rows are repeats: "
            f"ε is for one {self} of the data as imported."
        )


def _each_its_own(rows: Readings) -> Ints:
    return np.arange(len(rows))
