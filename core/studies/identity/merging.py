"""Making one person of ids that have the same readings."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from ...data.readings import Readings, id_order


def merged(readings: Readings, same: Mapping[str, list[str]], charged: Collection[str]) -> Readings:
    """An id that was charged is kept, so that its budget stays theirs. Else it is the first in order."""
    circles: list[set[str]] = []
    for person, others in same.items():
        joined = [circle for circle in circles if circle & {person, *others}]
        circles = [*(circle for circle in circles if circle not in joined), {person, *others}.union(*joined)]
    parts = [readings.only(set(readings.ids).difference(*circles))]
    for circle in circles:
        ids = sorted(circle, key=lambda each: (each not in charged, id_order(each)))
        about = {column: cell for each in reversed(ids) for column, cell in readings.about.get(each, {}).items()}
        seen = np.zeros(0, np.int64)
        for own in (readings.only([each]) for each in ids):
            new = own.where(~np.isin(own.second, seen))
            seen = np.union1d(seen, new.second)
            parts.append(Readings.of(ids[:1], new.person, new.second, new.rate, new.activity, {ids[0]: about}))
            parts[-1] = parts[-1].with_daily(own.daily and replace(own.daily, ids=(ids[0],)))
    return Readings.concat(parts)
