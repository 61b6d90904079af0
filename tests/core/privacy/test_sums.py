import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.privacy.sums import bounded_total


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=12).map(np.array))
def test_a_contribution_is_bounded_and_keeps_its_direction(values):
    bounded = bounded_total([values], len(values), 1000)
    assert np.abs(bounded).sum() <= 1000
    assert bounded == pytest.approx(1000 * values / max(1, np.abs(values).sum()), abs=1.001)


def test_each_row_is_bounded_on_its_own_and_what_is_no_number_adds_nothing():
    assert bounded_total([np.array([[3.0, 1], [0.5, np.nan], [np.inf, 0]])], 2, 100).tolist() == [125, 25]
