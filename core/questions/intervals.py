"""95% intervals for a population's mean, spread and correlation, from noisy sums of values scaled to ±1.

Each interval holds the values that the sums do not contradict, given both the noise and the luck of who took part.
Where the sums say nothing of a distribution's tails, it assumes the worst that the bounds allow.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

NOISE_MARGIN = 2.04  # standard deviations: the noise has heavier tails than a normal distribution
_PADDING = 2 / 3  # set on simulated normal and skewed populations: with less, small groups are covered too seldom
_USUAL_SPREAD_DOUBT = 0.5  # of the logarithm of a standard deviation, before seeing anyone
_CORRELATIONS = np.linspace(-1, 1, 401)


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Sums:
    """Of one measure over one group."""

    count: float
    values: float
    squares: float  # of 2x² - 1
    noise: float  # the standard deviation in each of the three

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
        """The squared distance from the mean to the farther bound. It limits the fourth moment."""
        return (1 + abs(self.mean)) ** 2

    def is_drowned(self, times: float = 1.0) -> bool:
        return self.count <= max(times * NOISE_MARGIN * self.noise, 1.5)


def student_margin(people: float) -> float:
    """Standard errors to either side of an ordinary 95% interval."""
    from scipy.special import stdtrit  # every command imports this module, and most never need SciPy

    return float(stdtrit(people - 1, 0.975))


def count_interval(count: float, noise: float) -> Interval:
    margin = NOISE_MARGIN * noise
    return Interval(max(count, 0.0), max(count - margin, 0.0), max(count, 0.0) + margin)


def mean_interval(sums: Sums) -> Interval:
    """Fieller's: at the true mean μ, values - μ × count is nothing but noise and luck."""
    if sums.is_drowned():
        return Interval(sums.mean, -1.0, 1.0)
    noise, total = (NOISE_MARGIN * sums.noise) ** 2, sums.mean * sums.count
    ends = []
    for side in (-1, 1):
        # The spread is padded upwards: for its own noise, or for an unseen person at the bound on this side.
        padding = _PADDING * max(sums.variance_noise, (side - sums.mean) ** 2 / sums.people)
        luck = sums.luck_margin**2 * sums.people * min(sums.variance + padding, 1.0)
        ends.append(_root(sums.count**2 - noise, total * sums.count, total**2 - noise - luck, side))
    return Interval(sums.mean, max(ends[0], -1.0), min(ends[1], 1.0))


def deviation_interval(sums: Sums, usual: float) -> Interval:
    """As Wilson's for a share. Where noise is strong the value leans towards `usual`; the interval never does."""
    low, high = 0.0, 1.0
    if not sums.is_drowned(2):
        # (variance - V)² <= noise + luck × V × (reach - V)
        doubt = sums.noise / (sums.count - sums.noise)  # the noise itself is judged from a noisy mean and count
        noise = (NOISE_MARGIN * sums.variance_noise * (1 + 3 * doubt)) ** 2
        luck, variance = sums.luck_margin**2 / sums.people, min(sums.variance, 1.0)
        low, high = (
            math.sqrt(min(max(_root(1 + luck, variance + luck * sums.reach / 2, variance**2 - noise, side), 0), 1))
            for side in (-1, 1)
        )
    return Interval(min(max(_likeliest_deviation(sums, usual), low), high), low, high)


def correlation_interval(first: Sums, second: Sums, products: float, usual: tuple[float, float]) -> Interval:
    """`first` and `second` are over the same people."""
    people, x, y = first.people, first.mean, second.mean
    covariance = (products / people - x * y) * people / (people - 1)
    value = covariance / max(_likeliest_deviation(first, usual[0]) * _likeliest_deviation(second, usual[1]), 1e-9)
    value = min(max(value, -1.0), 1.0)
    if first.is_drowned(2) or any(each.variance <= NOISE_MARGIN * each.variance_noise for each in (first, second)):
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


def difference_interval(first: Interval, second: Interval) -> Interval:
    """Of two groups that share nobody, from the ends of their own intervals (Zou and Donner 2008)."""
    value = first.value - second.value
    down = math.hypot(first.value - first.low, second.high - second.value)
    return Interval(value, value - down, value + math.hypot(first.high - first.value, second.value - second.low))


def _likeliest_deviation(sums: Sums, usual: float) -> float:
    """The median, given the noisy variance and a loose expectation. The noisy variance alone is often 0."""
    most = max(1 - sums.mean**2, 1e-6)
    seen, noise = min(sums.variance, most), sums.variance_noise
    edges = np.linspace(math.sqrt(max(seen - 5 * noise, 0)), math.sqrt(min(seen + 5 * noise, most)), 129)
    spread = (edges[1:] + edges[:-1]) / 2
    surprise = ((spread**2 - seen) / noise) ** 2 + (np.log(spread / usual) / _USUAL_SPREAD_DOUBT) ** 2
    running = np.cumsum(np.exp((surprise.min() - surprise) / 2) / spread)
    return float(np.interp(running[-1] / 2, running, edges[1:]))


def _root(a: float, b: float, c: float, side: int) -> float:
    """Of a x² - 2 b x + c."""
    return (b + side * math.sqrt(max(b * b - a * c, 0.0))) / a
