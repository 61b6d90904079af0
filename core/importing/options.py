"""What the steward can tell the readers."""

import re
from dataclasses import dataclass, replace

from ..errors import InputError
from ..signals.own import stated_measures
from ..text import remedy
from .parsing.zones import find_zone

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
POINT, COMMA = "point", "comma"
NO_COLUMN, EACH_COLUMN = "none", "each"


def check_decimal_mark(mark: str | None) -> None:
    if mark not in (None, POINT, COMMA):
        raise InputError(f"'{mark}' is not a decimal mark. Choose {POINT} or {COMMA}.")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """A column option lists names: each table uses the first that it has, and finds its own if it has none."""

    timezone: str | None = None  # for times in UTC
    date_order: str | None = None  # for dates like 01/02/2024
    person_column: tuple[str, ...] = ()
    time_column: tuple[str, ...] = ()  # "Date+Time" names a pair
    rate_column: tuple[str, ...] = ()
    id_from: str | None = None  # "file", "folder" or "folder:N", for files that name nobody
    person_id: str | None = None  # one id for all the files that name nobody
    activity: bool = True  # whether steps, METs and intensity are read
    daily: tuple[str, ...] = ()  # as `signals.own.stated_measures` takes them; well-known columns need none
    wear_column: tuple[str, ...] = ()  # minutes worn, in a daily table
    facts: tuple[str, ...] = ()  # columns of daily tables that serve as the table of people
    decimal_mark: str | None = None  # for daily figures like 7.500
    file_people: tuple[tuple[str, str], ...] = ()  # a file that names nobody, and its person

    def __post_init__(self) -> None:
        stated_measures(self.daily)
        check_decimal_mark(self.decimal_mark)
        if self.timezone is not None and find_zone(self.timezone) is None:
            raise InputError(
                f"'{self.timezone}' is not a time zone. "
                + remedy(command="Give --timezone a name", page="Under Time zone and ids, choose one")
                + " such as Europe/Berlin, America/New_York or UTC."
            )
        if self.date_order not in (None, DAY_FIRST, MONTH_FIRST):
            raise InputError(f"'{self.date_order}' is not a date order. Choose {DAY_FIRST} or {MONTH_FIRST}.")
        if self.id_from is not None and not re.fullmatch("file|folder(:[1-9][0-9]?)?", self.id_from):
            raise InputError(f"Ids cannot come from '{self.id_from}'. Choose file, folder, or folder:N for a level.")
        if self.person_id is not None and not self.person_id.strip():
            raise InputError(
                "The person's id is empty. "
                + remedy(
                    command="Give --person-id some text, or leave it out.", page="Type it under Time zone and ids."
                )
            )
        if self.person_id and self.id_from:
            raise InputError("Files can be named after their path or given one id, but not both. Leave one out.")

    def answered(self, option: str, answer: str) -> "ReadOptions":
        """A copy with the steward's answer to an `Ambiguity`."""
        earlier = getattr(self, option)
        return replace(self, **{option: (*earlier, answer) if isinstance(earlier, tuple) else answer})  # type: ignore[arg-type]
