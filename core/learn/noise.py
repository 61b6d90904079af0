"""How much noise hides one person in a count, and what it matters who adds it."""

import math

import numpy as np

from ..arrays import Floats
from ..privacy.accounting import calibrate_gaussian
from ..privacy.guarantee import DEFAULT_DELTA
from .coin import coin_error

# One person moves a count by at most 1, so every sensitivity here is 1, and each answer takes all of ε.


def laplace_density(offset: Floats, epsilon: float) -> Floats:
    return epsilon / 2 * np.exp(-epsilon * np.abs(offset))


def laplace_margin(epsilon: float) -> float:
    """The noise stays within this, 19 times in 20."""
    return math.log(20) / epsilon


def gaussian_density(offset: Floats, epsilon: float) -> Floats:
    sigma = calibrate_gaussian(epsilon, DEFAULT_DELTA).noise
    return np.exp(-((offset / sigma) ** 2) / 2) / (sigma * math.sqrt(2 * math.pi))


def gaussian_margin(epsilon: float) -> float:
    return 1.96 * calibrate_gaussian(epsilon, DEFAULT_DELTA).noise


def local_error(epsilon: float, people: int) -> float:
    """The standard deviation of a share of yes, when each person tosses coins of their own."""
    return coin_error(math.tanh(epsilon / 2), people)


def central_error(epsilon: float, people: int) -> float:
    """The standard deviation of that share when a trusted steward counts and adds Laplace noise once."""
    return math.sqrt(2) / (epsilon * people)


def crowd_to_match(epsilon: float, people: int) -> int:
    """How many people must toss their own coins to be as exact as a trusted steward is with `people`."""
    return math.ceil((local_error(epsilon, 1) / central_error(epsilon, people)) ** 2)
