"""Finding where people lie, so that bounds fit them. It is paid for, and sees noisy sums alone.

Fixed bounds give narrow intervals around the wrong value for children, athletes and the ill, and the widest bounds
drown everyone in noise. So a small share of ε first finds each measure's centre and, where that is affordable or
nothing is known of the measure, its spread.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import NormalDist

import numpy as np

from ..arrays import Floats
from ..privacy.sums import Cube
from ..signals.measure import Measure
from .respondents import Respondents
from .sums import COUNT, AddUp, Bounds, Sum, Terms, Totals, count_of, having, scaled

COUNT_SHARE = 0.03  # of ε, for a rough number of people, which decides all later shares
MOST_SHARE = 0.3  # for the rounds that find centres and spreads
_SPREAD_SHARE = 0.05
_SURPRISES = np.linspace(-4, 4, 161)  # the spreads that are weighed, in standard errors of the logarithm
_NORMAL = np.array([NormalDist().inv_cdf((rank + 0.5) / 40) for rank in range(40)])
_FAR = 2.5  # usual deviations between people: how far a whole group's centre may well lie from usual adults'


@dataclass(frozen=True)
class Scale:
    """What is believed of a measure. A skewed one is held as the root of its distance from the range's low end."""

    measure: Measure
    centre: float
    doubt: float  # the standard error of the centre
    spread: float  # between people
    spread_doubt: float  # the standard error of its logarithm

    @classmethod
    def expected(cls, measure: Measure) -> "Scale":
        low, high = _rooted(measure, np.array(measure.range, float)).tolist()
        if measure.usual is None:
            return cls(measure, (low + high) / 2, high - low, (high - low) / 8, 0.8)
        centre, spread = measure.usual
        if measure.skewed:
            mean = centre - measure.range[0]
            spread = 0.6 * (math.sqrt(mean + 2 * spread) - math.sqrt(mean))
            centre = math.sqrt(max(mean - spread**2, mean / 4))
        return cls(measure, centre, _FAR * spread, spread, 0.3)

    def window(self, reach: float) -> Bounds:
        """`reach` deviations to either side of the centre, allowing for its doubt, inside the range."""
        half = math.hypot(reach * self.spread, 2.5 * self.doubt)
        low, high = _rooted(self.measure, np.array(self.measure.range, float)).tolist()
        return max(self.centre - half, low), min(self.centre + half, high)

    def bounds(self, reach: float) -> Bounds:
        """In the measure's own unit.

        They are never narrower than for usual adults, whom plans assume anyway: a group that is much alike can hold a
        few people who differ, such as patients with POTS among people on beta blockers.
        """
        if self.measure.usual:
            adults = Scale.expected(self.measure)
            low, high = replace(self, spread=max(self.spread, adults.spread)).window(reach)
            high = max(high, adults.centre + reach * adults.spread) if self.measure.skewed else high
        else:
            low, high = self.window(reach * math.exp(self.spread_doubt))  # nothing else speaks for its spread
        low, high = (min(self.unrooted(end), self.measure.range[1]) for end in (low, high))
        if self.measure.needs_clock:  # it sets one time of day against another: a night worker's sign is reversed
            return min(low, -high), max(high, -low)
        return low, high

    def unrooted(self, value: float) -> float:
        return self.measure.range[0] + value**2 if self.measure.skewed else value

    @property
    def lowest(self) -> float:
        return 0 if self.measure.skewed else self.measure.range[0]

    def stretch(self, value: float) -> float:
        """How many of the measure's own units one unit of this scale spans, near a value."""
        return 2 * math.sqrt(max(value - self.measure.range[0], self.spread**2 / 4)) if self.measure.skewed else 1

    @property
    def mean(self) -> float:
        return self.unrooted(self.centre) + self.spread**2 if self.measure.skewed else self.centre

    @property
    def deviation(self) -> float:
        """Between people, in the measure's own unit."""
        return self.spread * math.hypot(2 * self.centre, 1.4 * self.spread) if self.measure.skewed else self.spread


@dataclass(frozen=True)
class Known:
    """All that terms may depend on, beside a person's own row."""

    scales: Mapping[str, Scale]
    count: Totals  # rough
    noise: float = 1.0  # in the totals over everyone of the sum that is being drawn up

    @property
    def people(self) -> float:
        return self.count.of[COUNT]

    @property
    def reach(self) -> float:
        """Deviations to either side of a centre.

        Clipping moves a mean by as much in a large group as in a small one, while its interval shrinks. So bounds
        widen with the group, and further as long as the noise stays well below the luck of who took part.
        """
        people = max(self.people, 45)
        least, affordable = 2.55 + 0.4 * math.log(people / 45), 0.43 * math.sqrt(people) / self.noise
        return least * max(affordable / least, 1) ** 0.7


def find_scales(measures: Sequence[Measure], epsilon: float, add_up: AddUp) -> tuple[Known, float]:
    """What was found, and the ε that is left. `epsilon` is the whole budget."""
    # Sensitivity: 1. Budget: COUNT_SHARE of ε.
    counting = Sum(lambda people: {COUNT: np.ones(len(people))}, Cube(COUNT_SHARE * epsilon))
    counts, left = [Totals.over(counting, add_up(counting))], 1 - COUNT_SHARE
    scales = [Scale.expected(measure) for measure in measures]
    for share, with_spread in rounds(measures, counts[0].of[COUNT] * epsilon):
        # Sensitivity: 1 in each term. Budget: this share of ε.
        asked = Sum(partial(_terms, scales, with_spread), Cube(share * epsilon))
        totals = Totals.over(asked, add_up(asked))
        counts.append(Totals({COUNT: totals.of[COUNT]}, totals.noise))
        scales = [_updated(scale, totals, Totals.pooled(counts), with_spread) for scale in scales]
        left -= share
    return Known({each.measure.name: each for each in scales}, Totals.pooled(counts)), left * epsilon


def rounds(measures: Sequence[Measure], people_times_epsilon: float) -> list[tuple[float, bool]]:
    """Each round's share of ε, and whether it measures spreads. A larger group needs a smaller share."""
    if not measures:
        return []
    strength = max(people_times_epsilon, 1) / Cube(1).deviation(1 + len(measures))  # people for each unit of noise
    share = min(1.45 / math.sqrt(strength), MOST_SHARE)
    again = _SPREAD_SHARE * min(strength / 200 - 1, 1)
    later = [(again, True)] if again > 0 else []
    if any(measure.usual is None for measure in measures):
        share = min(1.6 * share + _SPREAD_SHARE, MOST_SHARE)
        return [(0.35 * share, False), (0.65 * share, True), *later]
    return [(share, False), *later]


def _rooted(measure: Measure, values: Floats) -> Floats:
    return np.sqrt(np.maximum(values - measure.range[0], 0)) if measure.skewed else values


def _windows(scale: Scale) -> tuple[Bounds, float]:
    """Where a round looks for the centre, and how far from it for the spread."""
    wide = scale.spread * math.exp(scale.spread_doubt / 3)
    return scale.window(1 if scale.doubt > scale.spread else 2.5 * wide / scale.spread), math.hypot(
        2 * wide, scale.doubt
    )


def _terms(scales: Sequence[Scale], with_spread: bool, people: Respondents) -> Terms:
    terms: Terms = {COUNT: np.ones(len(people))}
    for scale in scales:
        measure, (window, farthest) = scale.measure, _windows(scale)
        values = _rooted(measure, people.values[measure.name])
        terms[count_of([measure])] = 1.0 * having(people, [measure]) if measure.may_be_undefined else terms[COUNT]
        terms[measure.name] = np.nan_to_num(scaled(values, window))
        if with_spread:  # a distance tells a small spread far better than a square does
            terms[f"{measure.name} apart"] = np.nan_to_num(scaled(np.abs(values - scale.centre), (0, farthest)))
    return terms


def _updated(scale: Scale, totals: Totals, everyone: Totals, with_spread: bool) -> Scale:
    """The belief so far and what the round saw, each weighted by its precision."""
    name, among, ((low, high), farthest) = scale.measure.name, count_of([scale.measure]), _windows(scale)
    counted = everyone if among == COUNT else totals
    people = max(min(counted.of[among], everyone.of[COUNT] + everyone.noise), 2 * counted.noise, 1)

    def seen(term: str) -> tuple[float, float]:
        mean = min(max(totals.of[term] / people, -1), 1)
        return mean, math.hypot(totals.noise, mean * counted.noise) / people

    (mean, noise), half = seen(name), (high - low) / 2
    weight = scale.doubt**2 / (scale.doubt**2 + (half * noise) ** 2)
    centre = scale.centre + weight * (low + (mean + 1) * half - scale.centre)
    # Where the window cuts the group, its mean lies further out than it seems.
    found = replace(scale, centre=centre, doubt=math.sqrt(weight) * half * noise + mean**8 * scale.spread)
    if not with_spread:
        return found
    spreads, (apart, noise) = scale.spread * np.exp(scale.spread_doubt * _SURPRISES), seen(f"{name} apart")
    distances = np.abs(centre - scale.centre + np.outer(np.hypot(spreads, found.doubt), _NORMAL))
    misfit = (scaled(distances, (0, farthest)).mean(axis=1) - apart) / math.hypot(noise, 0.01)
    surprise = misfit**2 + np.minimum(_SURPRISES**2, 9)
    running = np.cumsum(np.exp((surprise.min() - surprise) / 2))
    likely, high = np.interp(running[-1] * np.array([0.5, 0.85]), running, spreads).tolist()
    return replace(found, spread=likely, spread_doubt=max(math.log(high / likely), 0.1))
