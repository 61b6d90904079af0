"""A table's rows once their cells are parsed, handed back some whole people at a time."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...data import batched
from ...data.readings import id_order
from ..meter import check_person_rows
from ..parsing.cells import Roster
from ..parsing.date_order import deciding_rows
from ..parsing.growing import Growing, GrowingTimes
from ..parsing.times import Times
from ..spill import ByPerson, Spill

_NOBODY = ""


@dataclass(frozen=True)
class Piece:
    """All the rows of some people."""

    ids: tuple[str, ...]
    person: Ints  # index into ids, or -1; in a table that names nobody, 0
    times: Times  # with the month first
    day_first: Ints
    rate: Floats
    zone: Ints


class TableRows:
    def __init__(self) -> None:
        self.roster, self.zones, self.count = Roster(), Roster(), 0
        self._rows, self._waiting = ByPerson(Spill()), 0
        self._person, self._zone, self._rate = Growing(np.int32), Growing(np.int32), Growing(np.float64)
        self._times, self._deciding, self._deciders = GrowingTimes(), GrowingTimes(), Growing(np.int32)

    def add(self, times: Times, rate: Floats, person: Ints | None, zone: Ints | None) -> None:
        self._times.add(times)
        self._rate.add(rate)
        self._person.add(np.full(len(rate), -1) if person is None else person)
        self._zone.add(np.full(len(rate), -1) if zone is None else zone)
        self.count, self._waiting = self.count + len(rate), self._waiting + len(rate)
        if self._waiting >= batched.BATCH_READINGS:
            self._put_away()

    def finish(self) -> tuple[Times, Ints]:
        """End the table. Returns the few times that decide the order of its dates, and whose they are."""
        self._put_away()
        return self._deciding.done(), self._deciders.done()

    def batches(self) -> list[list[str]]:
        """The ids in batches for `piece`. There is at least one, and the first includes the rows with no id."""
        sizes = {name: self._rows.sizes[name] for name in sorted(self.roster.ids, key=id_order)}
        first, *others = batched.in_batches(sizes)
        return [[_NOBODY, *first] if _NOBODY in self._rows.sizes else first, *others]

    def piece(self, batch: list[str]) -> Piece:
        if not batch:
            none = np.zeros(0, np.int32)
            return Piece((), none, Times(none.astype(np.int64), none), none.astype(np.int64), np.zeros(0), none)
        ids = tuple(filter(None, batch))
        place, own = self._rows.take(batch, ["second", "offset", "later", "rate", "zone"])
        person = place - 1 if ids and batch[0] == _NOBODY else place
        times = Times(own["second"], own["offset"])
        return Piece(ids, person, times, own["second"] + own["later"], own["rate"], own["zone"])

    def _put_away(self) -> None:
        times, person, self._times, self._waiting = self._times.done(), self._person.done(), GrowingTimes(), 0
        rows = deciding_rows(times, person)
        self._deciding.add(replace(times.take(rows), has_fixed_order=times.has_fixed_order, has_am_pm=times.has_am_pm))
        self._deciders.add(person[rows])
        # The other reading of a date is kept as a difference, which packs to next to nothing.
        later = np.zeros(len(person), np.int64) if times.day_first is None else times.day_first - times.second
        columns = {"second": times.second, "offset": times.offset, "later": later, "zone": self._zone.done()}
        self._rows.add((_NOBODY, *self.roster.ids), person + 1, {**columns, "rate": self._rate.done()})
        check_person_rows(max(self._rows.sizes.values(), default=0))
