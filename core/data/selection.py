"""Choosing people and days: from what the steward asked for to the exact person-days."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError
from ..text import counted, listed, remedy
from .clock import ALIGNED_DAY, day_text
from .days import VALID_DAY_MINUTES, DaySummary, days_by_person
from .readings import Readings

People = dict[str, list[DaySummary]]


@dataclass(frozen=True, kw_only=True)
class Request:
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


@dataclass(frozen=True)
class Selection:
    """The chosen (id, day) pairs. With `aligned`, each person's days count from 2000-01-01."""

    person_days: tuple[tuple[str, int], ...]
    aligned: bool = False
    notes: tuple[str, ...] = field(default=(), compare=False)  # who and what was left out

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name, _ in self.person_days))

    def gather(self, fetch: Callable[[str, int], Readings]) -> Readings:
        """The chosen readings, given a function that fetches one person-day."""
        parts = []
        seen: Counter[str] = Counter()
        for name, day in self.person_days:
            parts.append(fetch(name, day).shifted(ALIGNED_DAY + seen[name] - day if self.aligned else 0))
            seen[name] += 1
        return Readings.concat(parts)

    def take(self, readings: Readings) -> Readings:
        return self.gather(readings.person_day)

    def to_json(self) -> dict[str, Any]:
        return {"person_days": [list(pair) for pair in self.person_days], "aligned": self.aligned}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Selection":
        return cls(tuple((name, day) for name, day in value["person_days"]), value["aligned"])


def valid_days(days: list[DaySummary], min_minutes: int) -> list[DaySummary]:
    """One person's days that are long enough. A person's only day is never dropped."""
    return days if len(days) == 1 else [day for day in days if day.minutes >= min_minutes]


def select(summaries: list[DaySummary], request: Request, *, all_days: bool = False) -> Selection:
    """Resolve a request to one day a person or, with `all_days` and no day asked for, to every valid day."""
    people = _named_people(days_by_person(summaries), request.people)
    if request.day is not None:
        return _on_date(people, request.day)
    if request.study_day is not None:
        return _from_valid_days(people, request, slice(request.study_day - 1, request.study_day))
    if all_days:
        return _from_valid_days(people, request, slice(None))
    dates = _dates(people)
    if len(dates) == 1:
        return _on_date(people, dates[0])
    options, last = listed(map(day_text, dates)), last_study_day(people, request.min_minutes)
    raise InputError(
        f"The data covers {len(dates):,} dates. "
        + remedy(
            command=f"Choose one with --day ({options}), "
            f"or each person's Nth valid day with --study-day (1 to {last}).",
            page="Choose a Day behind the dataset button.",
        )
    )


def last_study_day(people: People, min_minutes: int) -> int:
    return max(len(valid_days(days, min_minutes)) for days in people.values())


def _dates(people: People) -> list[int]:
    return sorted({summary.day for days in people.values() for summary in days})


def _named_people(people: People, names: tuple[str, ...]) -> People:
    if not people:
        raise InputError("The data holds no readings. Load a file with at least one heart-rate reading.")
    if unknown := [name for name in names if name not in people]:
        raise InputError(f"The data has nobody with the id {listed(unknown)}. Choose from: {listed(people)}.")
    return {name: days for name, days in people.items() if not names or name in names}


def _on_date(people: People, day: int) -> Selection:
    present = [name for name, days in people.items() if any(summary.day == day for summary in days)]
    if not present:
        raise InputError(
            f"None of the chosen people has readings on {day_text(day)}. "
            f"Choose from: {listed(map(day_text, _dates(people)))}."
        )
    absent = [name for name in people if name not in present]
    notes = (f"Left out, with no readings on {day_text(day)}: {listed(absent)}.",) if absent else ()
    return Selection(tuple((name, day) for name in present), notes=notes)


def _from_valid_days(people: People, request: Request, wanted: slice) -> Selection:
    valid = {name: valid_days(days, request.min_minutes) for name, days in people.items()}
    chosen = tuple((name, summary.day) for name, days in valid.items() for summary in days[wanted])
    enough = f"{counted(request.study_day or 1, 'day')} of at least {request.min_minutes} minutes"
    if not chosen:
        lower = remedy(
            command="the minutes that a valid day needs (--min-minutes)",
            page="'Minutes that make a day valid' behind the dataset button",
        )
        earlier = (request.study_day or 1) > 1
        raise InputError(
            f"Nobody has {enough}; the most that anyone has is {last_study_day(people, request.min_minutes)}. "
            f"{'Choose an earlier study day, or lower' if earlier else 'Lower'} {lower}."
        )
    notes = []
    if short := sum(len(people[name]) - len(days) for name, days in valid.items()):
        notes.append(f"Left out {counted(short, 'day')} with under {request.min_minutes} minutes of readings.")
    if absent := [name for name, days in valid.items() if not days[wanted]]:
        notes.append(f"Left out, without {enough}: {listed(absent)}.")
    return Selection(chosen, aligned=True, notes=tuple(notes))
