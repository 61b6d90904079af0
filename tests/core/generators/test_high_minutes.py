import numpy as np
import pytest

from core.generators.base import Rows
from core.generators.dpctgan import DpCtgan
from core.generators.high_minutes import bent, count_high_minutes
from tests.support.gans import parameters_of


@pytest.mark.parametrize(
    ("noisy", "scale", "expected"), [(25, 0.01, 25), (14, 0.01, 14), (900, 0.01, 30), (25, 999, 20)]
)
def test_minutes_near_the_threshold_follow_a_precise_count_and_keep_their_order(noisy, scale, expected):
    means = np.arange(60.5, 120)
    moved = bent(np.arange(60).repeat(2), means.repeat(2) + np.tile([-2, 2], 60), 100, noisy, scale**2, 0.15)
    after = moved.reshape(60, 2).mean(axis=1)
    assert np.sum(after > 100) == expected
    assert np.all(np.diff(after) > 0)
    assert after[:20] == pytest.approx(means[:20])


def test_minutes_are_counted_by_their_mean():
    rows = Rows.one_day(np.array([0, 0, 0, 0, 1]), np.array([3, 3, 4, 4, 3]), np.array([99.0, 102, 98, 101, 100]))
    assert count_high_minutes(rows, parameters_of(DpCtgan())).tolist() == [1, 0]
