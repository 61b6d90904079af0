"""Choosing people and days: from what the steward asked for to the exact person-days."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..errors import InputError
from ..text import counted, listed, remedy
from .clock import ALIGNED_DAY, day_text
from .daily import worn_enough
from .days import VALID_DAY_MINUTES, DaySummary, days_by_person
from .person_days import PersonDays
from .readings import Readings, id_order

DaysByPerson = dict[str, list[DaySummary]]
NO_HEART_RATE = (
    "This needs heart-rate readings, and the data has daily figures alone. "
    "For those, use the generator patients, whose ε covers a whole person."
)


@dataclass(frozen=True, kw_only=True)
class DayChoice:
    """What was asked for: a date, each person's Nth valid day, or neither."""

    day: int | None = None
    study_day: int | None = None
    people: tuple[str, ...] = ()  # none named means everyone
    min_minutes: int = VALID_DAY_MINUTES

    def __post_init__(self) -> None:
        if self.day is not None and self.study_day is not None:
            raise InputError("A date and a study day were both given. Choose one of the two.")
        if self.study_day is not None and self.study_day < 1:
            raise InputError(f"There is no study day {self.study_day}. Study days count from 1.")
        if not 0 <= self.min_minutes <= 1440:
            raise InputError(f"A valid day cannot need {self.min_minutes} minutes. Choose from 0 to 1,440.")

    def rows_of(self, daily: PersonDays) -> PersonDays:
        """The rows of a daily table that belong to the chosen people and days."""
        valid = worn_enough(daily.only(self.people) if self.people else daily, self.min_minutes)
        if self.study_day is not None:
            return valid.where(
                np.arange(len(valid)) - np.searchsorted(valid.person, valid.person) + 1 == self.study_day
            )
        return valid if self.day is None else valid.where(valid.day == self.day)


@dataclass(frozen=True)
class Selection:
    """The chosen (id, day) pairs of heart-rate readings. With `aligned`, each person's days count from 2000-01-01."""

    person_days: tuple[tuple[str, int], ...]
    aligned: bool = False
    notes: tuple[str, ...] = field(default=(), compare=False)  # who and what was left out
    daily: DayChoice | None = None  # for figures that were loaded by the day. It names everyone who has any

    @cached_property
    def people(self) -> tuple[str, ...]:
        with_readings = tuple(dict.fromkeys(name for name, _ in self.person_days))
        return tuple(sorted({*with_readings, *self.daily.people}, key=id_order)) if self.daily else with_readings

    def without(self, gone: Collection[str]) -> "Selection":
        left = tuple(name for name in self.daily.people if name not in gone) if self.daily else ()
        daily = replace(self.daily, people=left) if self.daily and left else None
        return replace(self, person_days=tuple(pair for pair in self.person_days if pair[0] not in gone), daily=daily)

    def with_daily(self, daily: PersonDays | None, choice: DayChoice) -> "Selection":
        """With the chosen people's daily figures, if they have any."""
        people = choice.rows_of(daily).present if daily else ()
        return replace(self, daily=replace(choice, people=people) if people else None)

    def count_days(self, daily: PersonDays | None) -> int:
        """The number of chosen person-days. A day with both readings and daily figures counts once."""
        if not (daily and self.daily):
            return len(self.person_days)
        rows = self.daily.rows_of(daily)
        spans = dict(zip(rows.ids, rows.spans(), strict=True))
        return len(rows) + sum(day not in rows.day[spans.get(name, slice(0))] for name, day in self.person_days)

    def gather(self, fetch: Callable[[str, int], Readings]) -> Readings:
        """The chosen readings, given a function that fetches one person-day."""
        parts = []
        seen: Counter[str] = Counter()
        for name, day in self.person_days:
            parts.append(fetch(name, day).shifted(ALIGNED_DAY + seen[name] - day if self.aligned else 0))
            seen[name] += 1
        return Readings.concat(parts)

    def take(self, readings: Readings) -> Readings:
        taken = self.gather(readings.person_day)
        if not (self.daily and readings.daily):
            return taken
        about = {name: readings.about[name] for name in self.people if name in readings.about}
        return replace(taken.with_daily(self.daily.rows_of(readings.daily)), about=about)

    def to_json(self) -> dict[str, Any]:
        daily = {"daily": asdict(self.daily)} if self.daily else {}
        return {"person_days": [list(pair) for pair in self.person_days], "aligned": self.aligned, **daily}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Selection":
        daily = DayChoice(**own | {"people": tuple(own["people"])}) if (own := value.get("daily")) else None
        return cls(tuple((name, day) for name, day in value["person_days"]), value["aligned"], daily=daily)


def valid_days(days: list[DaySummary], min_minutes: int, *, measured: bool = False) -> list[DaySummary]:
    """One person's days that are long enough. A person's only day always counts, unless it is to be `measured`."""
    return days if len(days) == 1 and not measured else [day for day in days if day.minutes >= min_minutes]


def select(
    summaries: list[DaySummary], choice: DayChoice, *, all_days: bool = False, daily: PersonDays | None = None
) -> Selection:
    """Resolve a choice to one day a person or, with `all_days` and no day asked for, to every valid day.

    `all_days` is for measuring whole people, so a day that is not valid then counts for nothing, even if it is named,
    and every day keeps its place in time. Only then do the `daily` figures take part.
    """
    if daily and all_days:
        return _with_daily(summaries, choice, daily)
    if daily:
        without = set(daily.ids).difference(each.id for each in summaries)
        if without.issuperset(choice.people or daily.ids):
            raise InputError(NO_HEART_RATE)
        choice = replace(choice, people=tuple(name for name in choice.people if name not in without))
    people = _named_people(days_by_person(summaries), choice.people)
    if choice.day is not None:
        found = _on_date(people, choice.day)
        if not all_days:
            return found
        that_day = {name: [each for each in people[name] if each.day == choice.day] for name in found.people}
        valid = _from_valid_days(that_day, choice, slice(None), measured=True)
        return Selection(valid.person_days, notes=(*found.notes, *valid.notes))
    if choice.study_day is not None:
        return _from_valid_days(people, choice, slice(choice.study_day - 1, choice.study_day), measured=all_days)
    if all_days:
        return _from_valid_days(people, choice, slice(None), measured=True)
    dates = _dates(people)
    if len(dates) == 1:
        return _on_date(people, dates[0])
    options, last = listed(map(day_text, dates)), last_study_day(people, choice.min_minutes)
    raise InputError(
        f"The data covers {len(dates):,} dates. "
        + remedy(
            command=f"Choose one with --day ({options}), "
            f"or each person's Nth valid day with --study-day (1 to {last}).",
            page="Choose a Day behind the dataset button.",
        )
    )


def _with_daily(summaries: list[DaySummary], choice: DayChoice, daily: PersonDays) -> Selection:
    """A day can be valid for its readings, for its daily figures, or for both."""
    if unknown := sorted(set(choice.people).difference(daily.ids), key=id_order):
        raise InputError(f"The data has nobody with the id {listed(unknown)}. Choose from: {listed(daily.ids)}.")
    asked = choice.people or daily.ids
    named = set(asked)
    try:
        readings = select([each for each in summaries if each.id in named], replace(choice, people=()), all_days=True)
    except InputError:  # none of them has a valid day of readings
        readings = Selection(())
    chosen = readings.with_daily(daily, choice)
    if not (people := set(chosen.people)):
        raise InputError(
            "Nobody has a valid day among those chosen. Choose other people or days, or lower "
            + remedy(command="--min-minutes.", page="'Minutes that make a day valid' behind the dataset button.")
        )
    notes = [f"Heart rate: {note[0].lower()}{note[1:]}" for note in readings.notes]
    own = daily.only(asked)
    if short := len(own) - len(worn_enough(own, choice.min_minutes)):
        notes.append(f"Left out {counted(short, 'day')} worn for under {choice.min_minutes} minutes.")
    if absent := [name for name in asked if name not in people]:
        notes.append(f"Left out, without a valid day: {listed(absent)}.")
    return replace(chosen, notes=tuple(notes))


def last_study_day(people: DaysByPerson, min_minutes: int) -> int:
    return max(len(valid_days(days, min_minutes)) for days in people.values()) if people else 0


def _dates(people: DaysByPerson) -> list[int]:
    return sorted({summary.day for days in people.values() for summary in days})


def _named_people(people: DaysByPerson, names: tuple[str, ...]) -> DaysByPerson:
    if not people:
        raise InputError("The data holds no readings. Load a file with at least one heart-rate reading.")
    if unknown := [name for name in names if name not in people]:
        raise InputError(f"The data has nobody with the id {listed(unknown)}. Choose from: {listed(people)}.")
    return {name: days for name, days in people.items() if not names or name in names}


def _on_date(people: DaysByPerson, day: int) -> Selection:
    present = [name for name, days in people.items() if any(summary.day == day for summary in days)]
    if not present:
        raise InputError(
            f"None of the chosen people has readings on {day_text(day)}. "
            f"Choose from: {listed(map(day_text, _dates(people)))}."
        )
    absent = [name for name in people if name not in present]
    notes = (f"Left out, with no readings on {day_text(day)}: {listed(absent)}.",) if absent else ()
    return Selection(tuple((name, day) for name in present), notes=notes)


def _from_valid_days(people: DaysByPerson, choice: DayChoice, wanted: slice, *, measured: bool) -> Selection:
    valid = {name: valid_days(days, choice.min_minutes, measured=measured) for name, days in people.items()}
    chosen = tuple((name, summary.day) for name, days in valid.items() for summary in days[wanted])
    enough = f"{counted(choice.study_day or 1, 'day')} of at least {choice.min_minutes} minutes"
    if not chosen:
        lower = remedy(
            command="the minutes that a valid day needs (--min-minutes)",
            page="'Minutes that make a day valid' behind the dataset button",
        )
        earlier = (choice.study_day or 1) > 1
        raise InputError(
            f"Nobody has {enough}; the most that anyone has is {max(map(len, valid.values()))}. "
            f"{'Choose an earlier study day, or lower' if earlier else 'Lower'} {lower}."
        )
    notes = []
    if short := sum(len(people[name]) - len(days) for name, days in valid.items()):
        notes.append(f"Left out {counted(short, 'day')} with under {choice.min_minutes} minutes of readings.")
    if absent := [name for name, days in valid.items() if not days[wanted]]:
        notes.append(f"Left out, without {enough}: {listed(absent)}.")
    return Selection(chosen, aligned=not measured, notes=tuple(notes))
