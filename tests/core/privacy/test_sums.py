from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.privacy.randomness import SecureRandomness, SeededRandomness
from core.privacy.sums import Cube, bounded_total


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=12).map(np.array))
def test_a_contribution_is_bounded_and_keeps_its_direction(values):
    bounded = bounded_total([values], len(values), 1000)
    assert np.abs(bounded).sum() <= 1000
    assert bounded == pytest.approx(1000 * values / max(1, np.abs(values).sum()), abs=1.001)


def test_each_row_is_bounded_on_its_own_and_what_is_no_number_adds_nothing():
    assert bounded_total([np.array([[3.0, 1], [0.5, np.nan], [np.inf, 0]])], 2, 100).tolist() == [125, 25]


def test_a_row_adds_at_most_one_to_each_entry_of_a_cube_sum():
    rows = np.array([[5.0, -0.25, np.nan], [np.inf, -9, 0.5]])
    assert Cube(1000).sum(rows, SeededRandomness(0)) == pytest.approx([2, -1.25, 0.5], abs=0.02)


@pytest.mark.parametrize("randomness", [SeededRandomness(0), SecureRandomness()], ids=["seeded", "secure"])
def test_cube_noise_has_the_stated_frequencies_on_a_small_lattice(randomness):
    draws = 20_000 if randomness.repeatable else 3000
    seen = Counter(tuple(randomness.cube_counts(np.zeros(2, np.int64), 0.8)) for _ in range(draws))
    whole = 1 + sum(8 * radius * np.exp(-radius / 0.8) for radius in range(1, 100))
    for point in product(range(-2, 3), repeat=2):
        expected = draws * np.exp(-max(map(abs, point)) / 0.8) / whole
        assert abs(seen[point] - expected) < (4 if randomness.repeatable else 6) * np.sqrt(expected)


def test_cube_noise_has_the_stated_deviation():
    randomness = SeededRandomness(0)
    noisy = [Cube(1).sum(np.zeros((0, 15)), randomness) for _ in range(1000)]
    assert Cube(1).deviation(15) == pytest.approx(9.5, abs=0.05)
    assert np.std(noisy) == pytest.approx(Cube(1).deviation(15), rel=0.03)
