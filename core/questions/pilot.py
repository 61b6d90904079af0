"""The first sum of a linear model: everyone's products of standardised variables, and the rough fit that they give."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..privacy.sums import Ball, Cube, Mechanism
from .bounds import Scale
from .intervals import NOISE_MARGIN
from .respondents import Respondents
from .sums import AddUp, Sum, Terms

_PILOT_SHARE = 0.375  # exact as a float, so that the two shares add up to 1
_WORTH_A_DELTA = 0.65  # of the cube's noise


@dataclass(frozen=True, eq=False)
class Pilot:
    """In standardised variables, with the outcome last."""

    centres: Floats  # and `spreads`: what standardises each
    spreads: Floats
    means: Floats
    precision: Floats  # the inverse of the predictors' covariance
    slopes: Floats
    residual: float  # its standard deviation
    noise: float  # in each covariance

    def influences(self, table: Floats) -> Floats:
        """By person and slope: how far the slope would move if everyone were like them."""
        centred = (table - self.centres) / self.spreads - self.means
        return centred[:, :-1] @ self.precision * (centred[:, -1] - centred[:, :-1] @ self.slopes)[:, None]

    def second_order(self, steps: Floats, step_noise: Floats) -> Floats:
        """The standard error left in each corrected slope, because the correction used the noisy covariance."""
        leverage = self.noise * np.linalg.norm(self.precision, axis=1)
        unsteadiness = NOISE_MARGIN * self.noise * np.linalg.norm(self.precision, 2)
        if unsteadiness >= 1:  # the covariance may be singular
            return np.full(len(steps), np.inf)
        return leverage * math.sqrt(steps @ steps + step_noise @ step_noise / 2 + self.noise**2) / (1 - unsteadiness**2)


def mechanisms_for(variables: int, epsilon: float, delta: float) -> tuple[Mechanism, Mechanism]:
    """For the pilot and for the correction: whichever shape puts less noise on a product.

    That follows from the number of variables alone, and never from ε.
    """
    cube = Cube(_PILOT_SHARE).deviation((variables + 1) * (variables + 2) // 2) * _largest_square(variables)
    # 4.3 is the Gaussian noise for ε = 1 and the default δ. A product stands twice in the matrix, and once in the sum.
    ball = 4.3 / math.sqrt(_PILOT_SHARE) * _largest_length(variables) / math.sqrt(2)
    if delta and ball < _WORTH_A_DELTA * cube:
        return Ball(epsilon, delta, _PILOT_SHARE), Ball(epsilon, delta, 1 - _PILOT_SHARE)
    return Cube(_PILOT_SHARE * epsilon), Cube((1 - _PILOT_SHARE) * epsilon)


def measure_pilot(
    table_of: Callable[[Respondents], Floats],
    scales: Sequence[Scale | None],
    people: float,
    mechanism: Mechanism,
    add_up: AddUp,
) -> Pilot:
    """A variable without a scale is 0 or 1."""
    centres = np.array([each.mean if each else 0.5 for each in scales])
    spreads = np.array([each.deviation if each else 0.5 for each in scales])
    first, second = np.triu_indices(len(scales) + 1)
    is_ball = bool(mechanism.delta)
    bound = (_largest_length if is_ball else _largest_square)(len(scales))
    bound *= max(1, people * mechanism.epsilon / 1000) ** 0.4  # a large group can afford to weigh fewer people down
    stretch = np.where(first == second, 1, math.sqrt(2) if is_ball else 1) / bound

    def terms(people: Respondents) -> Terms:
        table = table_of(people)
        rows = np.nan_to_num(np.column_stack([np.ones(len(table)), (table - centres) / spreads]))
        size = (rows**2).sum(axis=1) if is_ball else (rows**2).max(axis=1)
        # One weight for a person's whole row, so that the sums remain those of a weighted least squares.
        weight = np.minimum(1, bound / size) * ~np.isnan(table).any(axis=1)
        products = weight[:, None] * rows[:, first] * rows[:, second] * stretch
        return {f"product {place}": column for place, column in enumerate(products.T)}

    # Sensitivity: 1, as a length in the ball and in each term in the cube. Budget: the mechanism's.
    asked = Sum(terms, mechanism)
    products = np.zeros((len(scales) + 1,) * 2)
    products[first, second] = products[second, first] = add_up(asked)[0] / stretch
    count = max(products[0, 0], 2 * asked.noise * bound, 2)
    count = min(count, max(people, 2 * asked.noise * bound, 2))
    means, noise = np.clip(products[0, 1:] / count, -2, 2), asked.noise / stretch[1] / count
    covariance = products[1:, 1:] / count - np.outer(means, means)
    for place in (place for place, each in enumerate(scales) if not each):  # of ±1, the mean settles the variance
        means[place] = np.clip(means[place], -0.98, 0.98)
        covariance[place, place] = 1 - means[place] ** 2
    sizes, directions = np.linalg.eigh(covariance[:-1, :-1])
    precision = directions / np.maximum(sizes, max(noise, 1e-3)) @ directions.T
    slopes = precision @ covariance[:-1, -1]
    residual = max(covariance[-1, -1] - slopes @ covariance[:-1, -1], 0) + 2 * noise + 0.02
    return Pilot(centres, spreads, means, precision, slopes, math.sqrt(residual), noise)


def _largest_length(variables: int) -> float:
    """Squared, of a row with its constant: about one person in five is weighed down."""
    return 1 + variables + 1.1 * math.sqrt(2 * variables)


def _largest_square(variables: int) -> float:
    return 2.6 + 0.35 * variables
