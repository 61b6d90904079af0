"""Both forms are held to the textbook distributions. Margins are over six standard errors, since one has no seed."""

import numpy as np
import pytest

from core.privacy.randomness import SecureRandomness, SeededRandomness

DRAWS = 20_000


@pytest.fixture(params=[lambda: SeededRandomness(1), SecureRandomness], ids=["seeded", "secure"])
def randomness(request):
    return request.param()


def assert_frequencies(draws, values, weights):
    expected = weights / weights.sum()
    found = (np.ravel(draws)[:, None] == values).mean(axis=0)
    assert np.all(np.abs(found - expected) <= 6.5 * np.sqrt(expected / np.size(draws)) + 4 / np.size(draws))


def test_discrete_laplace(randomness):
    noise = np.arange(-40, 41)
    draws = randomness.laplace_counts(np.full((2, DRAWS // 2), 5), 1.5)
    assert draws.shape == (2, DRAWS // 2)
    assert_frequencies(draws, 5 + noise, np.exp(-np.abs(noise) / 1.5))


@pytest.mark.parametrize("sigma", [0.6, 2.5])
def test_discrete_gaussian(randomness, sigma):
    noise = np.arange(-20, 21)
    assert_frequencies(
        randomness.gaussian_counts(np.full(DRAWS, 5), sigma), 5 + noise, np.exp(-(noise**2) / (2 * sigma**2))
    )


def test_laplace_and_gaussian_have_their_scales(randomness):
    assert np.abs(randomness.laplace(np.full(DRAWS, 7.0), 3) - 7).mean() == pytest.approx(3, rel=0.05)
    noise = randomness.gaussian(3, DRAWS * 10)
    assert np.quantile(noise, [0.025, 0.5, 0.8413]) == pytest.approx([-5.88, 0, 3], abs=0.12)


def test_the_exponential_mechanism(randomness):
    scores = np.array([0.0, 2.0, 4.0])
    assert_frequencies([randomness.choose(scores, 2) for _ in range(3000)], np.arange(3), np.exp(scores / 2))


def test_a_poisson_batch_holds_each_row_independently(randomness):
    subsets = [int((2 ** randomness.poisson_batch(3, 0.25)).sum()) for _ in range(5000)]
    sizes = np.array([subset.bit_count() for subset in range(8)])
    assert_frequencies(subsets, np.arange(8), 0.25**sizes * 0.75 ** (3 - sizes))


def test_groups_and_permutations_are_even(randomness):
    assert_frequencies(randomness.assign(DRAWS, 7), np.arange(7), np.ones(7))
    assert_frequencies([randomness.permutation(4)[0] for _ in range(3000)], np.arange(4), np.ones(4))


def test_public_draws_neither_move_nor_mirror_the_noise():
    disturbed = SeededRandomness(3)
    public = disturbed.public("preview").random(5)
    noise = SeededRandomness(3).uniform(5)
    assert np.array_equal(disturbed.uniform(5), noise)
    assert len({*public, *noise, *disturbed.public("other").random(5)}) == 15


def test_the_secure_form_never_repeats():
    assert SecureRandomness().uniform(4).tolist() != SecureRandomness().uniform(4).tolist()
