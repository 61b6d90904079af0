"""Recognising the same daily figures under another id, without keeping them.

A mark is a keyed hash of a stretch of one person's values of one figure. It ignores the dates and the figure's name. A
stretch is just long enough to hold FEWEST_BITS of surprise. Days that are too few or too plain for that get no mark:
it could be found by trying all such stretches, and two people could share it.
"""

import hashlib
from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Floats
from ...data.daily import figure_names
from ...data.person_days import PersonDays

FEWEST_BITS = 48
_AROUND = 5  # a stretch begins at a value that tops this many to either side, wherever an export happens to start


def daily_marks(daily: PersonDays | None, key: bytes) -> dict[str, frozenset[int]]:
    if daily is None:
        return {}
    names = figure_names(daily)
    return {
        person: frozenset(mark for name in names for mark in _marks(daily[name][rows], key))
        for person, rows in zip(daily.ids, daily.spans(), strict=True)
    }


def _marks(column: Floats, key: bytes) -> Iterator[int]:
    values = np.round(100 * column[~np.isnan(column)]).astype("<i8")
    if len(values) < 3:
        return
    # A change counts log2 of its size, in the finest step that these values use. A return to the last value counts 0.
    changes = np.abs(np.diff(values))
    surprise = np.log2(1 + changes / max(np.gcd.reduce(changes), 1)) * np.r_[True, values[2:] != values[:-2]]
    bits = np.r_[0, np.cumsum(np.round(16 * surprise))]  # whole numbers, so earlier days cause no rounding error
    padded = np.pad(values, _AROUND, constant_values=values.max() + 1)
    tops = sliding_window_view(padded, 2 * _AROUND + 1).argmax(axis=1)
    starts = np.r_[0, np.flatnonzero(tops == _AROUND)]
    lasts = np.searchsorted(bits, bits[starts] + 16 * FEWEST_BITS)
    for start, last in zip(starts.tolist(), lasts.tolist(), strict=True):
        if last < len(values):
            digest = hashlib.blake2b(values[start : last + 1].tobytes(), key=key, digest_size=8, person=b"daily")
            yield int.from_bytes(digest.digest(), signed=True)
