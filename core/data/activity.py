"""What a person was doing in a minute, as far as their device knows."""

import numpy as np

from ..arrays import Flags, Ints

UNKNOWN, ACTIVE, STILL, AT_REST = range(4)  # STILL: not for long enough to be at rest
ACTIVE_CELLS = ("", "1", "0", "0")  # each state in the column Active of our files
SETTLING_MINUTES = 10  # at rest means that a minute and this many before it are known to be still


def activity_of(minute: Ints, moving: Flags) -> Ints:
    """The state of each of one person's ascending, distinct minutes. A minute that is not listed is no rest."""
    place = np.arange(len(minute))
    follows_gap = np.diff(minute, prepend=minute[:1] - 2) > 1
    unsettled_at = np.where(moving, place, np.where(follows_gap, place - 1, -1))
    still_for = place - np.maximum.accumulate(unsettled_at)
    return np.int8(STILL) - moving + (still_for > SETTLING_MINUTES)
