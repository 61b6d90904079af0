"""Times as a file gives them, before they are put on the wearer's clock."""

from dataclasses import dataclass, replace
from datetime import tzinfo

import numpy as np

from ...arrays import Flags, Floats, Ints
from .zones import MAX_OFFSET, offsets_in

# In place of a second
NO_TIME = -(2**62)
DATE_ONLY = NO_TIME + 1
# In place of an offset
LOCAL = 2**30  # the wearer's clock, with an unknown offset
UTC = LOCAL + 1  # UTC, with the wearer's offset unknown
BARE_DATE = LOCAL + 2  # a date alone, at its midnight: see `with_midnights`

FIRST_SECOND, LAST_SECOND = -2_208_988_800, 7_258_118_400  # the years 1900 to 2199


@dataclass(frozen=True)
class Times:
    second: Ints  # the clock as written, read as if it were UTC
    offset: Ints  # seconds ahead of UTC, or LOCAL, or UTC
    day_first: Ints | None = None  # where dates look like 1/2/2024: the other reading. `second` has the month first.
    has_fixed_order: bool = False  # some dates are written in a way that leaves no doubt
    has_am_pm: bool = False  # some of the others have AM or PM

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
        """Mark times without an offset as UTC, for a format that writes UTC without saying so."""
        return replace(self, offset=np.where(self.offset == LOCAL, UTC, self.offset))

    def zero_offset_as_utc(self, person: Ints | None = None) -> "Times":
        """Take +00:00 for UTC, unless the person has other offsets too, as a Londoner has in summer."""
        zero = self.offset == 0
        if not zero.any():
            return self
        other = ~zero & (self.offset < LOCAL)
        on_a_clock = other.any() if person is None else np.isin(person, person[other])
        return replace(self, offset=np.where(zero & ~on_a_clock, UTC, self.offset))

    def ahead_of_utc(self, offset: Floats) -> "Times":
        """Move each time in UTC to the wearer's clock by its offset, skipping offsets that no zone has."""
        known = (self.offset == UTC) & self.usable & (np.abs(offset) <= MAX_OFFSET)
        ahead = np.where(known, offset, 0).astype(np.int32)
        return Times(self.second + ahead, np.where(known, ahead, self.offset))

    def in_zone(self, zone: tzinfo, rows: Flags | None = None) -> "Times":
        """Move the times that are in UTC to a zone's clock, in all rows or only in `rows`."""
        moved = (self.offset == UTC) & self.usable & (True if rows is None else rows)
        if not moved.any():
            return self
        second, offset = self.second.copy(), self.offset.copy()
        offset[moved] = offsets_in(zone, second[moved])
        second[moved] += offset[moved]
        return Times(second, offset)
