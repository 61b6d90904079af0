"""R and Excel write midnight as a bare date. A summary of a whole day is written the same way."""

import numpy as np

from ...arrays import Ints
from ..parsing.times import BARE_DATE, DATE_ONLY, LOCAL, Times

_LEAST_REACH = 3600


def with_midnights(times: Times, person: Ints) -> Times:
    """A bare date is midnight where it fits among the person's own times: within an hour, or their usual step."""
    bare = np.flatnonzero((times.offset == BARE_DATE) & times.usable)
    if not len(bare):
        return times
    second, offset = times.second.copy(), times.offset.copy()
    second[bare], offset[bare] = DATE_ONLY, LOCAL
    timed = np.flatnonzero(second > DATE_ONLY)
    timed = timed[np.lexsort((second[timed], person[timed]))]
    bare = bare[np.argsort(person[bare], kind="stable")]
    numbers, starts = np.unique(person[bare], return_index=True)
    spans = np.searchsorted(person[timed], [numbers, numbers + 1]).T
    for dates, (first, last) in zip(np.split(bare, starts[1:]), spans, strict=True):
        if first == last:
            continue
        own, midnight = times.second[timed[first:last]], times.second[dates]
        steps = np.diff(np.unique(own))
        reach = max(_LEAST_REACH, np.median(steps) if len(steps) else 0)
        after = np.searchsorted(own, midnight).clip(max=len(own) - 1)
        before = (after - 1).clip(min=0)
        nearest = np.where(np.abs(own[after] - midnight) < np.abs(own[before] - midnight), after, before)
        fits = np.abs(own[nearest] - midnight) <= reach
        second[dates[fits]], offset[dates[fits]] = midnight[fits], offset[timed[first + nearest[fits]]]
    return Times(second, offset)
