"""The one table that every part of the product passes around."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Flags, Floats, Ints
from .activity import UNKNOWN
from .clock import SECONDS_A_DAY
from .daily import content_digest
from .person_days import PersonDays

About = Mapping[str, Mapping[str, str]]  # by id and column: the kept cells of the table of people


def id_order(person_id: str) -> tuple[list[str | tuple[int, str]], str]:
    """A sort key that puts '2' before '10'."""
    parts = re.split(r"([0-9]+)", person_id)
    return [(len(p.lstrip("0")), p.lstrip("0")) if i % 2 else p for i, p in enumerate(parts)], person_id


@dataclass(frozen=True, eq=False)
class Readings:
    """Heart-rate readings, ordered by person, time and rate. Build one with `of` or `from_columns`.

    The fixed order makes the content hash and every seeded result independent of the order of the files.
    `ids` is the roster: it may name people who have no reading.
    """

    ids: tuple[str, ...]
    person: Ints  # index into ids
    second: Ints  # the wearer's wall clock, read as if it were UTC
    rate: Floats  # beats a minute
    activity: Ints | None = None  # the state of each reading's minute, from `data.activity`
    about: About = field(default_factory=dict)
    daily: PersonDays | None = None  # figures that were loaded by the day, on the same roster; see `with_daily`

    @classmethod
    def of(
        cls,
        ids: Sequence[str],
        person: ArrayLike,
        second: ArrayLike,
        rate: ArrayLike,
        activity: Ints | None = None,
        about: About | None = None,
    ) -> "Readings":
        """From rows in any order, where `person` indexes `ids`. Equal ids become one person."""
        roster = tuple(sorted(set(ids), key=id_order))
        position = {name: index for index, name in enumerate(roster)}
        people = np.array([position[name] for name in ids], np.int32)[np.asarray(person, np.int32)]
        seconds, rates = np.asarray(second, np.int64), np.asarray(rate, np.float64)
        order = _canonical_order(people, seconds, rates)
        readings = cls(roster, people, seconds, rates, activity, _about(about or {}, roster))
        return readings if order is None else readings.where(order)

    @classmethod
    def from_columns(cls, person_ids: Iterable[str], second: ArrayLike, rate: ArrayLike) -> "Readings":
        """Build readings from columns that have an id in every row. It is slow, so use it for small tables."""
        ids, person = np.unique(np.array(list(person_ids), dtype=object), return_inverse=True)
        return cls.of(ids.tolist(), person, second, rate)

    @classmethod
    def concat(cls, parts: Sequence["Readings"]) -> "Readings":
        if not parts:
            return cls.of([], [], [], [])
        offsets = np.cumsum([0, *(len(part.ids) for part in parts)]).tolist()
        joined = cls.of(
            [name for part in parts for name in part.ids],
            np.concatenate([part.person + offset for part, offset in zip(parts, offsets, strict=False)]),
            np.concatenate([part.second for part in parts]),
            np.concatenate([part.rate for part in parts]),
            np.concatenate([part.states for part in parts]) if any(p.activity is not None for p in parts) else None,
            {name: own for part in parts for name, own in part.about.items()},
        )
        return joined.with_daily(*(part.daily for part in parts))

    def with_daily(self, *tables: PersonDays | None) -> "Readings":
        """A copy with these daily figures in place of any earlier ones. Their people join the roster."""
        if not (parts := [table for table in tables if table]):
            return self if self.daily is None else replace(self, daily=None)
        roster = tuple(sorted(set(self.ids).union(*(part.ids for part in parts)), key=id_order))
        position = {name: index for index, name in enumerate(roster)}
        person = self.person
        if roster != self.ids:
            person = np.array([position[name] for name in self.ids], np.int32)[person]
        daily = parts[0] if len(parts) == 1 and parts[0].ids == roster else PersonDays.joined(roster, parts)
        return replace(self, ids=roster, person=person, daily=daily)

    def __len__(self) -> int:
        return len(self.rate)

    @property
    def unix_minute(self) -> Ints:
        return self.second // 60

    @property
    def day(self) -> Ints:
        return self.second // SECONDS_A_DAY

    @property
    def states(self) -> Ints:
        return np.full(len(self), UNKNOWN, np.int8) if self.activity is None else self.activity

    @property
    def days_with_readings(self) -> list[tuple[str, int]]:
        first = self.where(run_starts(self.person, self.day))
        return [(self.ids[person], day) for person, day in zip(first.person.tolist(), first.day.tolist(), strict=True)]

    @property
    def has_readings(self) -> bool:
        return len(self) > 0

    @property
    def has_activity(self) -> bool:
        return self.activity is not None and bool(np.any(self.activity != UNKNOWN))

    def where(self, keep: Flags | Ints | slice) -> "Readings":
        """Some of the rows, with the same roster."""
        activity = None if self.activity is None else self.activity[keep]
        return replace(
            self, person=self.person[keep], second=self.second[keep], rate=self.rate[keep], activity=activity
        )

    def only(self, ids: Iterable[str]) -> "Readings":
        """These people alone. An id that is not on the roster is ignored."""
        wanted = set(ids)
        kept = np.array([name in wanted for name in self.ids], dtype=bool)
        rows = self.where(kept[self.person])
        renumbered = (np.cumsum(kept, dtype=np.int32) - 1)[rows.person]
        roster = tuple(name for name in self.ids if name in wanted)
        daily = (self.daily and self.daily.only(roster)) or None
        return replace(rows, ids=roster, person=renumbered, about=_about(self.about, roster), daily=daily)

    def person_day(self, person_id: str, day: int) -> "Readings":
        """One person's readings of one day, found by bisection."""
        span = slice(0, 0)
        if person_id in self.ids:
            index = self.ids.index(person_id)
            first, last = np.searchsorted(self.person, np.array([index, index + 1], self.person.dtype))
            bounds = [day * SECONDS_A_DAY, (day + 1) * SECONDS_A_DAY]
            span = slice(*(first + np.searchsorted(self.second[first:last], bounds)))
        rows, roster = self.where(span), (person_id,)
        return replace(
            rows, ids=roster, person=np.zeros(len(rows), np.int32), about=_about(self.about, roster), daily=None
        )

    def shifted(self, days: int) -> "Readings":
        return replace(self, second=self.second + days * SECONDS_A_DAY)

    @cached_property
    def content_hash(self) -> str:
        """A hash that depends on the content alone, not on file names, formats or row order."""
        return self.hash_with(lambda name: [getattr(self, name)], has_activity=self.has_activity)

    def hash_with(self, column: Callable[[str], Iterable[ArrayLike]], *, has_activity: bool) -> str:
        """The content hash of this roster with the rows that `column` gives, by name and in any number of pieces."""
        digest = hashlib.sha256(json.dumps(self.ids).encode())

        def add(name: str, layout: str) -> None:
            for piece in column(name):
                digest.update(np.ascontiguousarray(piece, dtype=layout).data)

        for name, layout in (("person", "<i4"), ("second", "<i8"), ("rate", "<f8")):
            add(name, layout)
        if has_activity:
            digest.update(b"activity")
            add("activity", "i1")
        if self.about:
            digest.update(json.dumps(self.about, sort_keys=True).encode())
        if self.daily:
            digest.update(json.dumps(self.daily.present).encode() + content_digest(self.daily))
        return digest.hexdigest()


def _about(about: About, roster: Sequence[str]) -> About:
    return {name: about[name] for name in roster if about.get(name)}


def _canonical_order(person: Ints, second: Ints, rate: Floats) -> Ints | None:
    """The permutation that sorts by person, second and rate, or None where the rows are sorted already."""
    if len(rate) < 2:
        return None
    # One key for person and time (2**40 seconds is 35,000 years) sorts far faster than three columns.
    key = person.astype(np.int64)
    key <<= 40
    key += second
    key -= second.min()
    same = key[1:] == key[:-1]
    if not np.any((key[1:] < key[:-1]) | (same & (rate[1:] < rate[:-1]))):
        return None
    order = np.argsort(key, kind="stable")
    key.sort(kind="stable")
    same = key[1:] == key[:-1]
    tied = np.flatnonzero(np.r_[same, False] | np.r_[False, same])
    order[tied] = order[tied][np.lexsort((rate[order[tied]], key[tied]))]
    return order


def run_starts(*columns: Ints) -> Ints:
    """Where each run of equal rows begins, in columns that are sorted together."""
    begins = np.zeros(len(columns[0]), dtype=bool)
    begins[:1] = True
    for column in columns:
        begins[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(begins)
