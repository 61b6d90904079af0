"""Times as a file gives them, before they are put on the wearer's clock."""

from dataclasses import dataclass, replace
from datetime import tzinfo

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...data.clock import SECONDS_A_DAY, day_text
from ..options import DAY_FIRST, MONTH_FIRST
from ..problems import AmbiguityError, Question
from .zones import offsets_in

# In place of a second
NO_TIME = -(2**62)
DATE_ONLY = NO_TIME + 1
# In place of an offset
LOCAL = 2**30  # the wearer's clock, with an unknown offset
UTC = LOCAL + 1  # UTC, with the wearer's offset unknown

FIRST_SECOND, LAST_SECOND = -2_208_988_800, 7_258_118_400  # the years 1900 to 2199


@dataclass(frozen=True)
class Times:
    second: Ints  # the clock as written, read as if it were UTC
    offset: Ints  # seconds ahead of UTC, or LOCAL, or UTC
    day_first: Ints | None = None  # where dates look like 1/2/2024: the other reading. `second` has the month first.
    has_fixed_order: bool = False  # some dates are written in a way that leaves no doubt

    @classmethod
    def from_seconds(cls, seconds: Floats, offset: int) -> "Times":
        usable = (seconds >= FIRST_SECOND) & (seconds < LAST_SECOND)
        whole = np.floor(np.where(usable, seconds, 0)).astype(np.int64)
        return cls(np.where(usable, whole, NO_TIME), np.full(len(seconds), offset, np.int32))

    @property
    def usable(self) -> Flags:
        return self.second > DATE_ONLY

    def take(self, rows: Flags | Ints) -> "Times":
        return Times(self.second[rows], self.offset[rows], None if self.day_first is None else self.day_first[rows])

    def plus(self, seconds: Ints) -> "Times":
        return Times(np.where(self.usable, self.second + seconds, self.second), self.offset)

    def known_as_utc(self) -> "Times":
        """For a format whose times are UTC without saying so."""
        return replace(self, offset=np.where(self.offset == LOCAL, UTC, self.offset))

    def zero_offset_as_utc(self) -> "Times":
        """Software writes UTC as +00:00. Only beside other offsets is that a wearer's clock, as in London."""
        if np.any((self.offset != 0) & (self.offset < LOCAL)):
            return self
        return replace(self, offset=np.where(self.offset == 0, UTC, self.offset))

    def in_zone(self, zone: tzinfo, rows: Flags | None = None) -> "Times":
        """With the times that are in UTC, or some of them, moved to a zone's clock."""
        moved = (self.offset == UTC) & self.usable & (True if rows is None else rows)
        if not moved.any():
            return self
        second, offset = self.second.copy(), self.offset.copy()
        offset[moved] = offsets_in(zone, second[moved])
        second[moved] += offset[moved]
        return Times(second, offset)

    def in_order(self, stated: str | None, preview: tuple[tuple[str, ...], ...] = ()) -> tuple["Times", str | None]:
        """Settle whether the day or the month comes first: by a date that fits one order only, else as stated."""
        if self.day_first is None:
            return self, None
        orders = {MONTH_FIRST: Times(self.second, self.offset), DAY_FIRST: Times(self.day_first, self.offset)}
        month, day = orders[MONTH_FIRST].usable, orders[DAY_FIRST].usable
        proven = [order for order, only in ((MONTH_FIRST, month & ~day), (DAY_FIRST, day & ~month)) if only.any()]
        if order := proven[0] if len(proven) == 1 else stated:
            return orders[order], order
        differing = month & day & (self.second != self.day_first)
        if not proven and not differing.any():
            return orders[MONTH_FIRST], None
        labels = {order: f"{order.replace('-', ' ').capitalize()}: {_span(times)}" for order, times in orders.items()}
        cause = "Some dates fit only one order and some only the other." if proven else "The dates fit both orders."
        question = f"{cause} Does the day or the month come first?"
        raise AmbiguityError(Question("date_order", question, dict(sorted(labels.items())), preview))


def _span(times: Times) -> str:
    days = times.second[times.usable] // SECONDS_A_DAY
    first, last = day_text(days.min()), day_text(days.max())
    return first if first == last else f"{first} to {last}"
