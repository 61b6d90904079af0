"""What was read of each file, kept until all files are read, and then joined some people at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ..data.batched import Batched, Span, in_batches
from ..data.readings import Readings, id_order
from .activity import FoundActivity, with_activity
from .cleaning import cleaned
from .matching import Matcher
from .merging import merge
from .meter import check_person_rows
from .parsing.cells import check_people
from .parsing.times import LOCAL, UTC, Times
from .reader import Part, Signal
from .spill import ByPerson, Spill

_NAMELESS = ""


class Kept:
    """One part's usable rows, on the wearer's clock."""

    def __init__(self, part: Part, zone: tzinfo | None, spill: Spill) -> None:
        self.in_utc = self.with_offsets = False
        self._rows, dropped, ids = ByPerson(spill), Counter[str](), list[str]()
        self._own: dict[str, tuple[bool, int]] = {}
        for piece in part.pieces():
            usable = cleaned(piece) if piece.signal is Signal.HEART_RATE else piece
            self._add(usable, zone)
            dropped += usable.dropped
            ids += usable.ids
        self.is_nameless = not ids
        self.part = replace(  # without its rows
            part,
            times=Times.from_seconds(np.empty(0), LOCAL),
            rate=np.empty(0),
            ids=tuple(ids),
            person=None,
            dropped=dropped,
            more=None,
        )

    def __len__(self) -> int:
        return self._rows.sizes.total()

    @property
    def sizes(self) -> Mapping[str, int]:
        """The number of rows of each person who has any. A part that named nobody must have its person by now."""
        return {self.part.ids[0] if self.is_nameless else name: size for name, size in self._rows.sizes.items()}

    def of(self, ids: Sequence[str]) -> Part:
        stored = [_NAMELESS] if self.is_nameless else ids
        person, own = self._rows.take(stored, ["second", "offset", "rate"])
        keeps, means = map(np.array, zip(*(self._own[name] for name in stored), strict=True))
        times = Times(own["second"], own["offset"])
        return replace(
            self.part,
            ids=tuple(ids),
            person=person,
            times=times,
            rate=own["rate"],
            keeps_equal_rows=keeps,
            mean_over=means,
        )

    def _add(self, piece: Part, zone: tzinfo | None) -> None:
        self.in_utc |= bool((piece.times.offset == UTC).any())
        self.with_offsets |= bool((piece.times.offset < LOCAL).any())
        ids, times = piece.ids or (_NAMELESS,), piece.times.in_zone(zone) if zone else piece.times
        keeps, means = (np.broadcast_to(each, len(ids)).tolist() for each in (piece.keeps_equal_rows, piece.mean_over))
        self._own |= zip(ids, zip(keeps, means, strict=True), strict=True)
        person = np.zeros(len(piece.rate), np.int32) if piece.person is None else piece.person
        named = slice(None) if person.min(initial=0) >= 0 else person >= 0  # activity is not cleaned
        second, offset = times.second[named].astype(np.int64), times.offset[named].astype(np.int32)
        self._rows.add(
            ids, person[named], {"second": second, "offset": offset, "rate": piece.rate[named].astype(float)}
        )


@dataclass(frozen=True)
class Joined:
    readings: Batched
    lost: list[Counter[str]]  # for each part of heart rates, the rows dropped as repeats
    activity: FoundActivity | None


def join(rates: Sequence[Kept], activity: Sequence[Kept], progress: Callable[[float], None]) -> Joined:
    sizes, parts_of = Counter[str](), defaultdict[str, list[int]](list)
    for place, kept in enumerate(rates):
        for name, size in kept.sizes.items():
            sizes[name] += size
            parts_of[name].append(place)
    check_people(len(sizes))
    check_person_rows(max(sizes.values(), default=0))
    roster = tuple(sorted(sizes, key=id_order))
    activity_of = _activity_by_person(roster, activity)

    spill, spans, lost = Spill(), dict[str, Span](), [Counter[str]() for _ in rates]
    found: list[FoundActivity] = []
    for ids in filter(None, in_batches({name: sizes[name] for name in roster})):
        progress(len(spans) / len(roster))
        wanted = defaultdict[int, list[str]](list)
        for name in ids:
            for place in parts_of[name]:
                wanted[place].append(name)
        readings, repeats = merge([rates[place].of(wanted[place]) for place in sorted(wanted)])
        for place, own in zip(sorted(wanted), repeats, strict=True):
            lost[place] += own
        columns = {"second": readings.second, "rate": readings.rate}
        if activity:
            parts = [replace(kept.of([spelt]), ids=(name,)) for name in ids for kept, spelt in activity_of[name]]
            readings, own_activity = with_activity(readings, parts)
            found.append(own_activity)
            columns["activity"] = readings.states
        edges = spill.add(pa.table(columns))[0] + np.searchsorted(readings.person, np.arange(len(readings.ids) + 1))
        spans |= zip(readings.ids, pairwise(edges.tolist()), strict=True)
    progress(1)
    in_all = FoundActivity.joined(found) if activity else None
    outline = Readings.of(roster, [], [], [], np.zeros(0, np.int8) if in_all and in_all.known else None)
    return Joined(Batched(outline, spans, spill.read), lost, in_all)


def _activity_by_person(roster: Sequence[str], activity: Sequence[Kept]) -> Mapping[str, list[tuple[Kept, str]]]:
    """For each person with readings, the parts that hold their activity, and their id as each part spells it."""
    matcher, found = Matcher(roster), defaultdict[str, list[tuple[Kept, str]]](list)
    for kept in activity:
        sizes = kept.sizes
        for name, spelling in matcher.spellings(kept.part.ids).items():
            if spelling in sizes:
                found[name].append((kept, spelling))
    return found
