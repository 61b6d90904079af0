"""Calibrating Gaussian noise to ε and δ with dp-accounting, for neighbours that differ by one added or removed row.

The ε that is returned is always the accountant's own figure for the noise that is returned, never the request.
dp-accounting takes a second to import, so it loads on first use.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

# Less noise than this buys no visible quality and makes the accountant slow. A huge ε is then not spent in full.
LEAST_STEP_NOISE = 0.4
_CLOSE_ENOUGH = 0.998  # of the ε that was asked for
_MOST_TRIES = 60
_MOST_GRID_POINTS = 4000  # for one step: bounds the time where ε is tiny and the noise is small


@dataclass(frozen=True)
class Calibration:
    noise: float  # the standard deviation, in units of the L2 sensitivity
    epsilon: float  # as spent


@lru_cache(maxsize=4096)
def calibrate_steps(
    epsilon: float, delta: float, *, sampling_rate: float, steps: int, beside: float | None = None
) -> Calibration:
    """For DP-SGD: `steps` Gaussian sums, each over a Poisson batch. Uses privacy loss distributions.

    `beside` is the noise of one more Gaussian answer, over all rows, that the same ε and δ must cover.
    """
    import dp_accounting as dp

    def spent(noise: float) -> float:
        step = dp.PoissonSampledDpEvent(sampling_rate, dp.GaussianDpEvent(noise))
        # The accountant rounds against us, so a coarse grid costs a little noise and no privacy.
        largest_loss = math.log1p(sampling_rate * math.expm1(10 / noise + 0.5 / noise**2))  # at ten sigmas
        interval = max(epsilon / (30 * math.sqrt(steps) + 300), largest_loss / _MOST_GRID_POINTS)
        accountant = dp.pld.PLDAccountant(value_discretization_interval=interval)
        if beside is not None:
            accountant.compose(dp.GaussianDpEvent(beside))
        return float(accountant.compose(step, steps).get_epsilon(delta))

    # The central limit of many steps (Bu, Dong, Long and Su 2020) starts the search near its end.
    whole = noise_left(calibrate_gaussian(epsilon, delta).noise, beside or math.inf) * sampling_rate
    guess = math.log1p(1 / (whole**2 * steps)) ** -0.5
    return _search(spent, epsilon, guess, LEAST_STEP_NOISE)


@lru_cache(maxsize=4096)
def calibrate_gaussian(epsilon: float, delta: float) -> Calibration:
    """For any run of Gaussian or discrete Gaussian answers whose joint L2 sensitivity is 1.

    Accounts in zero-concentrated DP, which the discrete Gaussian meets exactly (Canonne, Kamath and Steinke 2020).
    """
    import dp_accounting as dp

    orders = 1 + np.geomspace(0.02, 1e6, 200)

    def spent(noise: float) -> float:
        return float(dp.rdp.RdpAccountant(orders).compose(dp.ZCDpEvent(0.5 / noise**2)).get_epsilon(delta))

    return _search(spent, epsilon, math.sqrt(2 * math.log(1 / delta)) / epsilon, least=1e-3)


def noise_left(whole: float, beside: float) -> float:
    """The noise that spends, together with an answer of noise `beside`, what `whole` would alone. Their ρ add up."""
    return float((whole**-2 - beside**-2) ** -0.5)


def gaussian_epsilon(noise: float, delta: float) -> float:
    """The exact ε of one Gaussian answer of sensitivity 1."""
    import dp_accounting as dp

    return float(dp.get_epsilon_gaussian(noise, delta))


@cache
def warm_up() -> None:
    calibrate_steps(1.0, 1e-6, sampling_rate=0.5, steps=2)


def _search(spent: Callable[[float], float], epsilon: float, guess: float, least: float) -> Calibration:
    """The least noise found that spends at most ε. Secant steps on a log-log scale, where ε is nearly a line."""
    too_little, best = 0.0, Calibration(math.inf, 0.0)
    noise, power = max(guess, least), 1.0
    previous: Calibration | None = None
    for _ in range(_MOST_TRIES):
        tried = Calibration(noise, spent(noise))
        if tried.epsilon <= epsilon:
            best = tried
            if tried.epsilon >= _CLOSE_ENOUGH * epsilon or noise <= least:
                break
        else:
            too_little = noise
        if too_little >= best.noise * 0.9999:
            break
        excess = min(max(tried.epsilon / epsilon, 0.1), 10) / math.sqrt(_CLOSE_ENOUGH)
        if previous and 0 < previous.epsilon < math.inf and 0 < tried.epsilon < math.inf:
            power = max(0.5, math.log(previous.epsilon / tried.epsilon) / math.log(noise / previous.noise))
        previous, noise = tried, max(noise * excess ** (1 / power), least)
        if not too_little < noise < best.noise:
            noise = math.sqrt(too_little * best.noise)
    if math.isinf(best.noise):
        raise ArithmeticError(f"the accountant found no noise that gives ε = {epsilon:g}")
    return best
