"""95% intervals for a population's mean, spread and correlation, from noisy sums of values scaled to ±1.

Each interval holds the values that the sums do not contradict, given both the noise and the luck of who took part.
Where the sums say nothing of a distribution's tails, it assumes heavy ones.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

NOISE_MARGIN = 2.04  # standard deviations: the noise has heavier tails than a normal distribution
_PADDING = 2 / 3  # set on simulated normal and skewed populations: with less, small groups are covered too seldom
_SPREAD_DOUBT = 0.5  # of the logarithm of a standard deviation, before its own sum is seen
_SURELY_SOMEONE = 3  # standard deviations of a noisy count: an empty group passes this once in 200 times
_PILED_WITHIN = 1.0  # standard deviations between a mean and a bound
_CORRELATIONS = np.linspace(-1, 1, 401)


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Moments:
    """The noisy sums of one measure over one group, and the mean and variance that follow from them."""

    count: float
    values: float
    squares: float  # of 2x² - 1
    noise: float  # the standard deviation in each of the three
    kurtosis: float = 12  # the most that is allowed for

    @cached_property
    def people(self) -> float:
        return max(self.count, 2.0)

    @cached_property
    def mean(self) -> float:
        return min(max(self.values / max(self.count, 1e-9), -1.0), 1.0)

    @cached_property
    def mean_square(self) -> float:
        return min(max((self.squares / self.people + 1) / 2, 0.0), 1.0)

    @cached_property
    def variance(self) -> float:
        """Corrected for the sampling and the noise in the mean that it is taken around."""
        unsteady = (1 + self.mean**2) * (self.noise / self.people) ** 2
        return max(self.mean_square - self.mean**2 + unsteady, 0.0) * self.people / (self.people - 1)

    @cached_property
    def variance_noise(self) -> float:
        by_count = 2 * self.mean**2 - self.mean_square + 0.5
        return math.hypot(0.5, 2 * self.mean, by_count) * self.noise / (self.people - 1)

    @cached_property
    def luck_margin(self) -> float:
        return max(student_margin(max(self.people, 3)), NOISE_MARGIN)

    @cached_property
    def reach(self) -> float:
        """An upper limit on the fourth moment over the variance, from the farther bound or from the kurtosis."""
        return min((1 + abs(self.mean)) ** 2, self.kurtosis * (self.variance + 2 * self.variance_noise))

    @property
    def is_drowned(self) -> bool:
        return is_drowned(self.count, self.noise)

    @property
    def hides_spread(self) -> bool:
        return self.count <= max(2 * NOISE_MARGIN * self.noise, 1.5)


def is_drowned(count: float, noise: float) -> bool:
    """Whether noise alone could have given this count, so that there may be nobody behind a figure."""
    return count <= max(_SURELY_SOMEONE * noise, 1.5)


def student_margin(people: float) -> float:
    """Standard errors to either side of an ordinary 95% interval."""
    from scipy.special import stdtrit  # every command imports this module, and most never need SciPy

    return float(stdtrit(people - 1, 0.975))


def count_interval(count: float, noise: float) -> Interval:
    margin = NOISE_MARGIN * noise
    return Interval(max(count, 0.0), max(count - margin, 0.0), max(count, 0.0) + margin)


def mean_interval(moments: Moments) -> Interval:
    """Fieller's: at the true mean μ, values - μ × count is nothing but noise and luck."""
    if moments.is_drowned:
        return Interval(moments.mean, -1.0, 1.0)
    noise, total = (NOISE_MARGIN * moments.noise) ** 2, moments.mean * moments.count
    ends = []
    for side in (-1, 1):
        # The spread is padded upwards: for its own noise, or for an unseen person far out on this side.
        padding = _PADDING * max(
            moments.variance_noise, min((side - moments.mean) ** 2, moments.reach) / moments.people
        )
        luck = moments.luck_margin**2 * moments.people * min(moments.variance + padding, 1.0)
        ends.append(_root(moments.count**2 - noise, total * moments.count, total**2 - noise - luck, side))
    return Interval(moments.mean, max(ends[0], -1.0), min(ends[1], 1.0))


def beyond_bound(moments: Moments, found: Interval, side: int, tail: float) -> float:
    """How far clipping at one bound may have moved a mean. Infinite where people may be piled at that bound.

    The sums cannot say how far out the clipped people lie. So this allows for a tail that falls by a power law, and
    is larger the fewer deviations lie between the mean and the bound. `tail` is the shift at one deviation.
    """
    deviation = math.sqrt(min(moments.variance + _PADDING * moments.variance_noise, 1 - moments.mean**2 + 1e-6))
    if 1 - side * found.value < _PILED_WITHIN * deviation + 0.02 or max(side * found.low, side * found.high) >= 1:
        return math.inf
    return tail * deviation * (deviation / (1 - side * found.value)) ** 1.5


def deviation_interval(moments: Moments, usual: float) -> Interval:
    """As Wilson's for a share. Where noise is strong the value leans towards `usual`; the interval never does."""
    low, high = 0.0, 1.0
    if not moments.hides_spread:
        # (variance - V)² <= noise + luck × V × (reach - V)
        doubt = moments.noise / (moments.count - moments.noise)  # the noise is itself judged from noisy sums
        noise = (NOISE_MARGIN * moments.variance_noise * (1 + 3 * doubt)) ** 2
        luck, variance = moments.luck_margin**2 / moments.people, min(moments.variance, 1.0)
        low, high = (
            math.sqrt(min(max(_root(1 + luck, variance + luck * moments.reach / 2, variance**2 - noise, side), 0), 1))
            for side in (-1, 1)
        )
    return Interval(min(max(likeliest_deviation(moments, usual), low), high), low, high)


def correlation_interval(first: Moments, second: Moments, products: float, usual: tuple[float, float]) -> Interval:
    """`first` and `second` are over the same people."""
    people, x, y = first.people, first.mean, second.mean
    covariance = (products / people - x * y) * people / (people - 1)
    value = covariance / max(likeliest_deviation(first, usual[0]) * likeliest_deviation(second, usual[1]), 1e-9)
    value = min(max(value, -1.0), 1.0)
    if first.hides_spread or any(each.variance <= NOISE_MARGIN * each.variance_noise for each in (first, second)):
        return Interval(value, -1.0, 1.0)

    # How covariance - ρ × both deviations moves with the noise in each of the six sums.
    rho, both = _CORRELATIONS, math.sqrt(first.variance * second.variance)
    by_x, by_y = (rho * both / (2 * each.variance) for each in (first, second))
    by_count = np.full(len(rho), 2 * x * y - products / people)
    for weight, each in ((by_x, first), (by_y, second)):
        by_count = by_count - weight * (2 * each.mean**2 - each.mean_square + 0.5)
    slopes = 1 + (2 * x * by_x - y) ** 2 + (2 * y * by_y - x) ** 2 + (by_x**2 + by_y**2) / 4 + by_count**2
    noise = slopes * (NOISE_MARGIN * first.noise / (people - first.noise)) ** 2
    heavy_tails = max(math.sqrt(first.reach * second.reach) / both / 3, 1.0)
    luck = heavy_tails * (first.luck_margin * both * (1 - rho**2)) ** 2 / people
    held = rho[(min(max(covariance, -both), both) - rho * both) ** 2 <= noise + luck]
    step = rho[1] - rho[0]
    low, high = max(held.min(initial=value) - step, -1.0), min(held.max(initial=value) + step, 1.0)
    return Interval(value, float(low), float(high))


def share_interval(signs: float, count: float, noise: float) -> Interval:
    """Wilson's, with noise. `signs` adds up 1 for each person of whom it holds, and -1 for the others."""
    mean = min(max(signs / max(count, 1e-9), -1.0), 1.0)
    if is_drowned(count, noise):
        return Interval((mean + 1) / 2, 0.0, 1.0)
    # (signs - m × count)² <= noise × (1 + m²) + luck × (1 - m²). A third of a person more, as people are whole.
    noisy, luck = (NOISE_MARGIN * noise) ** 2, 1.96**2 * count
    totals = ((side, min(max(mean * count + side * 2 / 3, -count), count)) for side in (-1, 1))
    low, high = (_root(count**2 - noisy + luck, total * count, total**2 - noisy - luck, side) for side, total in totals)
    return Interval((mean + 1) / 2, max((min(low, mean) + 1) / 2, 0.0), min((max(high, mean) + 1) / 2, 1.0))


def difference_interval(first: Interval, second: Interval) -> Interval:
    """Of two groups that share nobody, from the ends of their own intervals (Zou and Donner 2008)."""
    value = first.value - second.value
    down = math.hypot(first.value - first.low, second.high - second.value)
    return Interval(value, value - down, value + math.hypot(first.high - first.value, second.value - second.low))


def likeliest_deviation(moments: Moments, expected: float) -> float:
    """The median, given the noisy variance and a loose expectation. The noisy variance alone is often 0."""
    most = max(1 - moments.mean**2, min(moments.variance_noise, 1.0), 1e-6)
    seen, noise = min(moments.variance, most), max(moments.variance_noise, 1e-9)
    edges = np.linspace(math.sqrt(max(seen - 5 * noise, 0)), math.sqrt(min(seen + 5 * noise, most)), 129)
    spread = (edges[1:] + edges[:-1]) / 2
    surprise = ((spread**2 - seen) / noise) ** 2 + (np.log(spread / expected) / _SPREAD_DOUBT) ** 2
    running = np.cumsum(np.exp((surprise.min() - surprise) / 2) / spread)
    return float(np.interp(running[-1] / 2, running, edges[1:]))


def _root(a: float, b: float, c: float, side: int) -> float:
    """The lower (side -1) or upper (side 1) root of a x² - 2 b x + c."""
    return (b + side * math.sqrt(max(b * b - a * c, 0.0))) / a
