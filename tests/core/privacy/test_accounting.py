import math

import pytest
from scipy.stats import norm

from core.privacy.accounting import LEAST_STEP_NOISE, calibrate_gaussian, calibrate_steps


def exact_delta(noise, epsilon):
    """Of one Gaussian answer with sensitivity 1 (Balle and Wang 2018, theorem 8)."""
    shift, scaled = 0.5 / noise, epsilon * noise
    return norm.cdf(shift - scaled) - math.exp(epsilon + norm.logcdf(-shift - scaled))


@pytest.mark.parametrize("delta", [1e-12, 1e-6, 1e-3])
@pytest.mark.parametrize("epsilon", [0.001, 0.1, 1, 10, 1000])
def test_gaussian_noise_meets_the_exact_curve_and_uses_the_budget(epsilon, delta):
    found = calibrate_gaussian(epsilon, delta)
    assert 0.99 * epsilon <= found.epsilon <= epsilon
    assert exact_delta(found.noise, found.epsilon) <= delta
    assert exact_delta(found.noise / 2, found.epsilon) > delta


@pytest.mark.parametrize("epsilon", [0.001, 1, 10])
def test_full_batches_compose_to_one_gaussian(epsilon):
    found = calibrate_steps(epsilon, 1e-6, sampling_rate=1.0, steps=100)
    assert exact_delta(found.noise / 10, found.epsilon) <= 1e-6 < exact_delta(0.97 * found.noise / 10, found.epsilon)


@pytest.mark.parametrize(
    ("epsilon", "delta", "rate", "steps"),
    [
        (0.001, 1e-12, 0.05, 500),
        (0.001, 1e-3, 0.05, 500),
        (1, 1e-6, 0.001, 500),
        (0.0009, 1e-3, 2**-10, 500),
        (5, 1e-12, 0.5, 1),
    ],
)
def test_steps_never_spend_more_than_asked(epsilon, delta, rate, steps):
    assert 0.98 * epsilon <= calibrate_steps(epsilon, delta, sampling_rate=rate, steps=steps).epsilon <= epsilon


def test_sampled_steps_agree_with_another_librarys_bound():
    from opacus.privacy_analysis import compute_rdp, get_privacy_spent

    found = calibrate_steps(2, 1e-6, sampling_rate=0.05, steps=500)
    orders = list(range(2, 64))
    looser, _ = get_privacy_spent(orders, compute_rdp(0.05, found.noise, 500, orders), 1e-6)
    assert found.epsilon < looser < 1.3 * found.epsilon


def test_a_huge_epsilon_is_reported_as_spent_and_not_as_asked():
    found = calibrate_steps(1000, 1e-6, sampling_rate=0.05, steps=500)
    assert found.noise == LEAST_STEP_NOISE
    assert 20 < found.epsilon < 200
