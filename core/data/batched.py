"""Readings that need not fit in memory. They are handed out in batches of whole people."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .activity import UNKNOWN
from .curves import People, day_curves
from .days import DaySummary, summarise_days
from .person_days import PersonDays
from .readings import About, Readings
from .selection import Selection

BATCH_READINGS = 1_000_000  # a batch has more only where one person has
_A_DAILY_ROW = 2  # a row of daily figures takes as much memory as this many readings

Span = tuple[int, int]  # the first row, and the one after the last
Columns = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Batched:
    outline: Readings  # the roster, facts and daily figures, without any reading
    spans: Mapping[str, Span]  # where each person's rows lie; someone without any may be missing
    read: Callable[[Span, Sequence[str]], Columns]  # these columns of those rows
    known_days: list[DaySummary] | None = None

    @classmethod
    def of(cls, readings: "Readings | Batched") -> "Batched":
        if isinstance(readings, Batched):
            return readings
        edges = np.searchsorted(readings.person, np.arange(len(readings.ids) + 1)).tolist()
        return cls(
            readings.where(slice(0, 0)),
            dict(zip(readings.ids, pairwise(edges), strict=True)),
            lambda span, names: {name: getattr(readings, name)[slice(*span)] for name in names},
        )

    @property
    def ids(self) -> tuple[str, ...]:
        return self.outline.ids

    @property
    def about(self) -> About:
        return self.outline.about

    @property
    def daily(self) -> PersonDays | None:
        return self.outline.daily

    def __len__(self) -> int:
        return sum(self._sizes.values())

    def only(self, ids: Iterable[str]) -> "Batched":
        if (wanted := set(ids)).issuperset(self.ids):
            return self
        days = self.known_days and [each for each in self.known_days if each.id in wanted]
        return replace(self, outline=self.outline.only(wanted), known_days=days)

    def plus(self, others: Readings) -> "Batched":
        """These readings together with those of other people, which are held in memory."""
        added, after = Batched.of(others), 1 + max((end for _, end in self.spans.values()), default=0)

        def read(span: Span, names: Sequence[str]) -> Columns:
            return self.read(span, names) if span[0] < after else added.read((span[0] - after, span[1] - after), names)

        spans = {name: (start + after, end + after) for name, (start, end) in added.spans.items()}
        return Batched(Readings.concat([self.outline, added.outline]), {**self.spans, **spans}, read)

    def with_outline(self, outline: Readings) -> "Batched":
        """The same rows, with other facts or daily figures."""
        return replace(self, outline=outline, known_days=vars(self).get("days", self.known_days))

    def watched(self, progress: Callable[[float], None], passes: int) -> "Batched":
        """A copy that reports its progress through about `passes` passes. A caller cancels by raising from it."""
        done, expected = 0, 2 * passes * len(self)  # a pass reads the times and the rates

        def read(span: Span, names: Sequence[str]) -> Columns:
            nonlocal done
            progress(min(done / expected, 1))
            done += len(names) * (span[1] - span[0])
            return self.read(span, names)

        watched = replace(self, read=read)
        vars(watched).update(vars(self) | vars(watched))  # keep the cached properties
        return watched

    def batches(self) -> Iterator[Readings]:
        """The batches in roster order. Everyone is in exactly one, whether or not they have a reading."""
        loaded = np.bincount(self.daily.person, minlength=len(self.ids)).tolist() if self.daily else repeat(0)
        sizes = {
            name: size + _A_DAILY_ROW * days for (name, size), days in zip(self._sizes.items(), loaded, strict=False)
        }
        return map(self._readings_of, in_batches(sizes))

    def whole(self) -> Readings:
        return self._readings_of(self.ids)

    @cached_property
    def days(self) -> list[DaySummary]:
        if self.known_days is not None:
            return self.known_days
        return [summary for batch in self.batches() for summary in summarise_days(batch)]

    @cached_property
    def has_activity(self) -> bool:
        return self.outline.activity is not None and any(np.any(each != UNKNOWN) for each in self._column("activity"))

    @cached_property
    def content_hash(self) -> str:
        return self.outline.hash_with(self._column, has_activity=self.has_activity)

    @cached_property
    def _sizes(self) -> dict[str, int]:
        return {name: end - start for name in self.ids for start, end in [self.spans.get(name, (0, 0))]}

    def _column(self, name: str) -> Iterator[NDArray[Any]]:
        if name == "person":
            return (np.full(size, place, np.int32) for place, size in enumerate(self._sizes.values()))
        return (self._columns_of(ids, [name])[name] for ids in in_batches(self._sizes))

    def _readings_of(self, ids: Sequence[str]) -> Readings:
        names = ["second", "rate"] if self.outline.activity is None else ["second", "rate", "activity"]
        person = np.repeat(np.arange(len(ids), dtype=np.int32), [self._sizes[name] for name in ids])
        columns: dict[str, Any] = self._columns_of(ids, names)
        return replace(self.outline.only(ids), person=person, **columns)

    def _columns_of(self, ids: Sequence[str], names: Sequence[str]) -> dict[str, NDArray[Any]]:
        parts = [self.read(span, names) for span in joined(self.spans[each] for each in ids if self._sizes[each])]
        if len(parts) == 1:
            return dict(parts[0])
        return {name: np.concatenate([getattr(self.outline, name), *(part[name] for part in parts)]) for name in names}


@dataclass(frozen=True, eq=False)
class Taken:
    """The selected days of batched readings: what `Selection.take` gives, one batch at a time."""

    source: Batched
    selection: Selection

    @property
    def about(self) -> About:
        return self._chosen.about

    @cached_property
    def daily(self) -> PersonDays | None:
        choice, daily = self.selection.daily, self.source.daily
        return choice.rows_of(daily) if choice and daily else None

    @property
    def has_readings(self) -> bool:
        return bool(self.selection.person_days)

    @property
    def days_with_readings(self) -> tuple[tuple[str, int], ...]:
        return self.selection.person_days

    @cached_property
    def has_activity(self) -> bool:
        return self.source.outline.activity is not None and any(batch.has_activity for batch in self.batches())

    def batches(self) -> Iterator[Readings]:
        days = defaultdict[str, list[tuple[str, int]]](list)
        for pair in self.selection.person_days:
            days[pair[0]].append(pair)
        for batch in self._chosen.batches():
            own = tuple(pair for name in batch.ids for pair in days[name])
            yield replace(self.selection, person_days=own).take(batch)

    def whole(self) -> Readings:
        return Readings.concat(list(self.batches()))

    def curves(self) -> People:
        return {person: own for batch in self.batches() for person, own in day_curves(batch).items()}

    @cached_property
    def _chosen(self) -> Batched:
        return self.source.only(self.selection.people)


def in_batches(sizes: Mapping[str, int]) -> list[list[str]]:
    """Split the ids, in order, into batches of up to BATCH_READINGS rows. There is always at least one."""
    batches: list[list[str]] = [[]]
    held = 0
    for name, size in sizes.items():
        if held and held + size > BATCH_READINGS:
            batches.append([])
            held = 0
        batches[-1].append(name)
        held += size
    return batches


def joined(spans: Iterable[Span]) -> list[Span]:
    """Spans that follow each other become one, to be read at once."""
    found: list[Span] = []
    for start, end in spans:
        found.append((found.pop()[0] if found and found[-1][1] == start else start, end))
    return found
