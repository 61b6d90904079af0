"""A measure's median and quartiles, read off a noisy histogram. A person is in one bin, so bins cost little."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...privacy.sums import Diamond, Mechanism
from ...signals.measure import Measure
from ..bounds import Known
from ..estimates import Estimate, Figures
from ..intervals import NOISE_MARGIN, is_drowned
from ..respondents import Respondents
from ..sums import COUNT, Terms, Totals
from ..variables import Variables
from .base import Question, Statistic

_RANKS = {"q25": (0.25, "lower quartile"), "median": (0.5, "median"), "q75": (0.75, "upper quartile")}
_FEWEST_BINS, _MOST_BINS = 10, 60
_REACH = 2.0  # deviations to either side of the centre; the first and the last bin hold the rest
_WITHIN_A_BIN = 0.3  # of its width: people need not be spread evenly over one
_PILE_MARGIN = 0.02
_TIES = 0.08  # deviations: in a bin this narrow all may have one value, such as a whole age, anywhere in it
_STEPS = 8  # to a bin, at which the distribution is tested


@dataclass(frozen=True)
class Quartiles(Statistic):
    measure: Measure

    option = "quartiles"
    asks_for = "measures whose median and quartiles are wanted"
    example = "minutes"
    shares_sum = False

    @classmethod
    def parse(cls, entries: Sequence[str], variables: Variables) -> list[Statistic]:
        return list(map(cls, variables.find_all(list(entries))))

    @property
    def text(self) -> str:
        return self.measure.name

    @property
    def label(self) -> str:
        return f"{self.measure.label}: median and quartiles"

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (self.measure,)

    def questions(self, wishes: Mapping[str, float]) -> list[Question]:
        matters, unit = wishes.get(self.text, self.measure.matters), self.measure.unit
        asked = Question(measure=self.text, statistics=tuple(_RANKS), label=self.label, unit=unit, matters=matters)
        return [replace(asked, grows_with=self.text)]

    def _edges(self, known: Known) -> Floats:
        """On the measure's scale, a root if it is skewed. As many as keep the noise below the luck of who took part."""
        bins = min(max(round(0.25 * known.people / known.noise**2), _FEWEST_BINS), _MOST_BINS)
        return np.linspace(*known.scales[self.text].window(_REACH), bins - 1)

    def terms(self, people: Respondents, known: Known) -> Terms:
        values, edges = people.values[self.text], self._edges(known)
        place = np.searchsorted([known.scales[self.text].unrooted(edge) for edge in edges], values)
        bins = {f"bin {each}": 1.0 * ((place == each) & ~np.isnan(values)) for each in range(len(edges) + 1)}
        return bins | {"no bin": 1.0 * np.isnan(values)}

    def mechanism(self, epsilon: float) -> Mechanism:
        return Diamond(epsilon)

    def count(self, totals: Totals) -> Totals:
        return Totals({COUNT: sum(totals.of.values())}, totals.noise * math.sqrt(len(totals.of)))

    def estimates(self, totals: Totals, known: Known) -> list[Estimate]:
        edges, scale, (least, most) = self._edges(known), known.scales[self.text], self.measure.range
        running = np.cumsum([totals.of[f"bin {each}"] for each in range(len(edges) + 1)])
        count, bins = float(running[-1]), len(running)
        place = np.linspace(0, len(edges) - 1, _STEPS * (len(edges) - 1) + 1)
        points, below = (np.interp(place, np.arange(len(edges)), each) for each in (edges, running[:-1]))
        drowned, found = is_drowned(count, totals.noise * math.sqrt(bins)), []
        width = float(edges[1] - edges[0])
        padding = max(_WITHIN_A_BIN * width, min(width, _TIES * scale.spread))

        def ends(excess: Floats, margin: Floats) -> tuple[float, float]:
            """The outermost points at which the number of people below does not contradict the rank."""
            first, last = _crossing(points, excess + margin), -_crossing(-points[::-1], (margin - excess)[::-1])
            middle = (first + last) / 2 if math.isfinite(first + last) else first if math.isfinite(first) else last
            low, high = (middle + side * math.hypot(end - middle, padding) for side, end in ((-1, first), (1, last)))
            low = least if not low > points[0] - padding else max(scale.unrooted(max(low, scale.lowest)), least)
            return low, most if not high < points[-1] + padding else min(scale.unrooted(high), most)

        for statistic, (rank, words) in _RANKS.items():
            excess, luck = below - rank * count, rank * (1 - rank) * max(count, 2)
            noise = totals.noise**2 * ((1 - rank) ** 2 * (place + 1) + rank**2 * (bins - place - 1))
            low, high = ends(excess, NOISE_MARGIN * np.sqrt(luck + noise))
            # Noise can make the count below fall back, so the value is the middle of where it passes the rank.
            value = min(max(scale.unrooted(float(points[min(np.sum(excess < 0), len(points) - 1)])), low), high)
            low, high = (least, most) if drowned else (low, high)
            # What the raw data would give, from how densely people lie there: by the normal curve if noise hides that.
            density = math.exp(-0.23 * (rank != 0.5)) / (2.5 * scale.spread)
            sampling = 1.96 * math.sqrt(luck) / max(count, 2) / density * scale.stretch(value)
            if low > least and high < most:
                sampling = (high - low) / 2 * math.sqrt(luck / (luck + float(np.mean(noise))))
            found.append(
                Estimate(
                    measure=self.text,
                    statistic=statistic,
                    value=None if drowned else value,
                    low=low,
                    high=high,
                    label=f"{self.measure.label}, {words}",
                    unit=self.measure.unit,
                    sampling=sampling,
                    vague=(low, high) == (least, most),
                )
            )
        return found

    def plain(self, people: Respondents) -> dict[tuple[str, str], float]:
        values = people.values[self.text]
        values = values[~np.isnan(values)]
        return {
            (self.text, statistic): float(np.quantile(values, rank)) if len(values) else math.nan
            for statistic, (rank, _) in _RANKS.items()
        }

    def misses(self, people: Respondents, figures: Figures, size: int) -> list[Floats]:
        values = people.values[self.text]
        columns: list[Floats] = []
        piles: dict[float, list[Floats]] = {}
        for statistic, (rank, _) in _RANKS.items():
            if (estimate := figures.get((self.text, statistic))) and estimate.value is not None and not estimate.vague:
                reach = estimate.within / 2 + 1e-9
                if estimate.value in self.measure.range:
                    # People pile up at an end, such as 0 minutes, and a little more than the rank's share must.
                    share = _PILE_MARGIN + (rank if estimate.value == self.measure.range[0] else 1 - rank)
                    inside = np.where(np.isnan(values), np.nan, np.abs(values - estimate.value) <= reach)
                    piles.setdefault(estimate.value, []).append(inside - share)
                else:
                    # A soft step, so that the people on either side of a quartile lie close to it.
                    below = np.clip(0.5 + (estimate.value - values) / reach, 0, 1)
                    columns.append((below - rank) * 2 * min(estimate.sampling / estimate.within, 1))
        return columns + [np.min(each, axis=0) for each in piles.values()]


def _crossing(points: Floats, values: Floats) -> float:
    """The first point at which the values are 0 or more: -inf if they start so, and the last if they never are."""
    if values[0] >= 0:
        return -math.inf
    if not (reached := np.flatnonzero(values >= 0)).size:
        return float(points[-1])
    at = reached[0]
    return float(np.interp(0, values[at - 1 : at + 1], points[at - 1 : at + 1]))
