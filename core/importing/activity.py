"""From steps, METs or intensity to the state of each reading's minute, using only that person's own rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .. import limits
from ..arrays import Flags, Floats, Ints
from ..data.activity import ACTIVE, AT_REST, UNKNOWN, activity_of
from ..data.cadence import LONGEST_GAP
from ..data.clock import MINUTES_A_DAY
from ..data.readings import Readings, run_starts
from ..text import counted, listed
from .files.source import Source
from .reader import Part, Signal

STILL_METS = 1.5
_MOST_STEPS = 250  # in a minute
_RANK = {signal: rank for rank, signal in enumerate(Signal)}


@dataclass(frozen=True)
class _Minutes:
    minute: Ints
    moving: Flags
    rank: int
    skips_still: bool = False  # a worn minute that is not listed had no steps


@dataclass(frozen=True, eq=False)
class FoundActivity:
    people: dict[str, int]  # the number of people with each kind of activity
    states: Ints  # the number of readings in each state
    without: tuple[str, ...]
    mostly_unknown: tuple[str, ...]
    never_at_rest: tuple[str, ...]

    @classmethod
    def joined(cls, parts: Sequence["FoundActivity"]) -> "FoundActivity":
        """Add up what was found for different people."""
        return cls(
            dict(sum((Counter(each.people) for each in parts), Counter[str]())),
            sum((each.states for each in parts), np.zeros(AT_REST + 1, np.int64)),
            tuple(name for each in parts for name in each.without),
            tuple(name for each in parts for name in each.mostly_unknown),
            tuple(name for each in parts for name in each.never_at_rest),
        )

    @property
    def known(self) -> float:
        """The share of all readings whose minute's activity is known."""
        return self._share(slice(UNKNOWN + 1, None))

    @property
    def active(self) -> float:
        return self._share(ACTIVE)

    @property
    def at_rest(self) -> float:
        return self._share(AT_REST)

    def _share(self, states: int | slice) -> float:
        return float(np.sum(self.states[states]) / max(self.states.sum(), 1))

    @property
    def notes(self) -> Iterator[str]:
        if not self.known:
            yield (
                "Check the activity: none was kept. It needs a row at least every "
                f"{LONGEST_GAP} minutes, with the ids and times of the heart rates."
            )
            return
        kinds = ", ".join(f"{kind} for {counted(count, 'person', 'people')}" for kind, count in self.people.items())
        yield (
            f"Activity: {kinds}. It is known for {self.known:.0%} of the readings; "
            f"{self.active:.0%} are active and {self.at_rest:.0%} at rest."
        )
        if self.without:
            yield f"Check the activity: there is none for {listed(self.without)}."
        if self.mostly_unknown:
            yield (
                f"Check the activity: it is mostly unknown for {listed(self.mostly_unknown)}, "
                "so their measures of rest and activity are left undefined."
            )
        if self.never_at_rest:
            yield (
                f"Check the activity: it shows no rest for {listed(self.never_at_rest)}. "
                "A running total of steps counts as moving."
            )


def with_activity(readings: Readings, parts: Sequence[Part]) -> tuple[Readings, FoundActivity]:
    """Add each reading's state. Every part must name its people, as the readings spell them."""
    rows_of = defaultdict[str, list[tuple[Part, Ints]]](list)
    for part in parts:
        for person, rows in _rows_by_person(part):
            rows_of[person].append((part, rows))
    states, kinds = np.full(len(readings), UNKNOWN, np.int8), Counter[str]()
    edges = np.searchsorted(readings.person, np.arange(len(readings.ids) + 1)).tolist()
    without, mostly_unknown, never_at_rest = [], [], []
    for person, first, end in zip(readings.ids, edges, edges[1:], strict=False):
        worn, series, signals = readings.second[first:end] // 60, [], set()
        unreadable: list[Ints] = [np.arange(0)]
        for part, rows in rows_of[person]:
            has_value = _has_value(part.rate[rows], part.signal)
            unreadable.append(part.times.second[rows[~has_value]] // 60)
            if len((listed_minutes := _listed(part, rows[has_value])).minute):
                series.append(listed_minutes)
                signals.add(part.signal.value)
        if sparse := [each.minute for each in series if each.skips_still]:
            series.append(_worn_on_its_days(worn, np.concatenate(sparse), np.concatenate(unreadable)))
        own = states[first:end] = _states_at(worn, series)
        if not own.any():
            without.append(person)
            continue
        kinds.update(sorted(signals))
        if np.mean(own != UNKNOWN) <= 0.5:
            mostly_unknown.append(person)
        elif AT_REST not in own:
            never_at_rest.append(person)
    counts = np.bincount(states, minlength=AT_REST + 1)
    found = FoundActivity(dict(kinds), counts, tuple(without), tuple(mostly_unknown), tuple(never_at_rest))
    return replace(readings, activity=states if found.known else None), found


def _has_value(values: Floats, signal: Signal) -> Flags:
    """Which rows hold a value. 0 METs does not count: it means that the device was off."""
    return np.isfinite(values) & (values > 0 if signal is Signal.METS else values >= 0)


def _rows_by_person(part: Part) -> Iterator[tuple[str, Ints]]:
    """Each id with the numbers of its rows that have a time."""
    rows = np.flatnonzero(part.times.usable)
    owner = np.zeros(len(rows), np.int32) if part.person is None else part.person[rows]
    order = np.argsort(owner, kind="stable")
    by_id = np.split(rows[order], np.searchsorted(owner[order], np.arange(len(part.ids))))[1:]
    return zip(part.ids, by_id, strict=True)


def _listed(part: Part, rows: Ints) -> _Minutes:
    """The minutes that one person's rows cover. A row lasts their usual step; hourly or workout totals give none."""
    minute, place = np.unique(part.times.second[rows] // 60, return_inverse=True)
    values = part.rate[rows]
    moving = np.bincount(place, values > (_still_mets(values) if part.signal is Signal.METS else 0)) > 0
    gaps = np.diff(minute, append=minute[-1:])
    step = 1 if part.only_movement else _sparse_step(gaps[:-1], values, moving) if part.may_skip_still else None
    if step:
        spans = np.full(len(minute), step)
        return _Minutes(spread(minute, spans), np.repeat(moving, spans), _RANK[part.signal], skips_still=True)
    usual = 1 if part.mean_over else np.percentile(gaps[:-1], 50, method="lower") if len(minute) > 1 else np.inf
    spans = np.where(gaps == usual, gaps, 1) * (usual <= LONGEST_GAP)
    return _Minutes(spread(minute, spans), np.repeat(moving, spans), _RANK[part.signal])


def _sparse_step(gaps: Ints, steps: Floats, moving: Flags) -> int | None:
    """The minutes that a row stands for, where still minutes are left out. None for a full list, and for totals."""
    if not len(gaps) or not moving.any():
        return None
    common = int(np.gcd.reduce(gaps))
    step = common if common <= LONGEST_GAP and len(gaps) >= 5 else 1
    totals = common % 15 == 0 or common % 20 == 0 or np.median(steps[steps > 0]) > _MOST_STEPS * step
    long_gaps = np.count_nonzero(gaps > 1.5 * np.percentile(gaps, 10))
    broken_often = long_gaps > max(2, len(gaps) / 20)  # an outage is one gap
    return step if not totals and (moving.all() or broken_often) else None


def by_minute(part: Part, seconds: Ints, source: Source) -> Part:
    """Split records that last `seconds` into a row for each minute, sharing their steps evenly."""
    start = part.times.second
    minutes = (start + np.maximum(seconds - 1, 0)) // 60 - start // 60 + 1
    minutes[~part.times.usable | (minutes > limits.STEP_RECORD_MINUTES)] = 0
    source.count_rows(int(minutes.sum()))
    record = np.repeat(np.arange(len(start)), minutes)
    return replace(
        part,
        times=part.times.take(record).plus(60 * spread(np.zeros_like(minutes), minutes)),
        rate=part.rate[record] / minutes[record],
        person=None if part.person is None else part.person[record],
        mean_over=60,
    )


def _still_mets(values: Floats) -> float:
    """The highest value that is still. Fitbit stores METs times ten, and nobody's median is 10 true METs."""
    tenfold = len(values) and np.median(values) >= 10 and not np.any(values % 1)
    return STILL_METS * (10 if tenfold else 1)


def _worn_on_its_days(worn: Ints, listed_minutes: Ints, unreadable: Ints) -> _Minutes:
    """The minutes to take as still where only steps are listed: those with a heart rate, on days with steps."""
    minute = np.unique(worn)
    gaps = np.diff(minute, append=minute[-1:] + 1)
    minute = spread(minute, np.where(gaps <= LONGEST_GAP, gaps, 1))
    minute = minute[np.isin(minute // MINUTES_A_DAY, listed_minutes // MINUTES_A_DAY) & ~np.isin(minute, unreadable)]
    return _Minutes(minute, np.zeros(len(minute), bool), len(_RANK))


def spread(starts: Ints, lengths: Ints) -> Ints:
    """Join a range for each start: starts 3, 10 and lengths 2, 3 give 3, 4, 10, 11, 12."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def _states_at(worn: Ints, series: Sequence[_Minutes]) -> Ints:
    if not series:
        return np.full(len(worn), UNKNOWN, np.int8)
    minute, moving = np.concatenate([each.minute for each in series]), np.concatenate([each.moving for each in series])
    rank = np.repeat([each.rank for each in series], [len(each.minute) for each in series])
    order = np.lexsort((~moving, rank, minute))  # of two files of one kind, the one that saw movement is believed
    best = order[run_starts(minute[order])]
    minute, states = minute[best], activity_of(minute[best], moving[best])
    place = np.searchsorted(minute, worn).clip(max=len(minute) - 1)
    return np.where(minute[place] == worn, states[place], np.int8(UNKNOWN))
