"""The day in a synthetic file that is most like a real one, for new people, of whom none stands for a real person."""

import numpy as np

from ..data.curves import EMPTY_CURVE, Curve, People
from . import metrics


class DaySearch:
    def __init__(self, people: People) -> None:
        self.days = [curve for days in people.values() for curve in days.values()]
        blocks = [metrics.block_means(curve) for curve in self.days]
        self._blocks = np.array(blocks).reshape(-1, len(metrics.block_means(EMPTY_CURVE)))

    def closest(self, raw: Curve) -> Curve:
        """By routine similarity, among the days that cover half of the real one: a few hours match anything."""
        own = metrics.block_means(raw)
        both = ~np.isnan(self._blocks + own)
        shared = both.sum(axis=1)
        if not len(enough := np.flatnonzero(shared >= max(np.count_nonzero(~np.isnan(own)) / 2, 2))):
            return EMPTY_CURVE
        real, made = (np.where(both, each, 0)[enough] for each in (own, self._blocks))
        real, made = ((each - each.sum(axis=1)[:, None] / shared[enough, None]) * both[enough] for each in (real, made))
        spread = np.sqrt((real**2).sum(axis=1) * (made**2).sum(axis=1))
        similarity = np.divide((real * made).sum(axis=1), spread, out=np.full(len(enough), -1.0), where=spread > 0)
        return self.days[enough[similarity.argmax()]]
