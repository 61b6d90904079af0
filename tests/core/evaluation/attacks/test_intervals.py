import numpy as np
import pytest
from scipy.stats import binomtest

from core.evaluation.attacks.intervals import clopper_pearson, clustered_interval


@pytest.mark.parametrize("successes", [0, 1, 17, 40])
def test_clopper_pearson_agrees_with_scipy(successes):
    assert clopper_pearson(successes, 40) == pytest.approx(tuple(binomtest(successes, 40).proportion_ci()))


def test_coverage_holds_where_people_differ_and_a_naive_interval_fails():
    rng = np.random.default_rng(0)
    tables = [(rng.random((20, 7)) < rng.beta(1.2, 0.8, 7)).astype(float) for _ in range(500)]

    def coverage(interval):
        return np.mean([low <= 0.6 <= high for low, high in map(interval, tables)])

    assert coverage(lambda table: clustered_interval(table, 140)) >= 0.93
    assert coverage(lambda table: clopper_pearson(table.sum(), 140)) < 0.7


def test_repeating_the_same_days_does_not_narrow_the_interval():
    few, many = (clustered_interval(np.ones((rounds, 5)), 10)[0] for rounds in (2, 200))
    assert many <= few < 0.7


def test_questions_that_were_not_asked_do_not_count():
    table = np.array([[1, 0, np.nan], [1, 1, np.nan], [0, 1, np.nan]])
    assert clustered_interval(table, 6) == pytest.approx(clustered_interval(table[:, :2], 6))
    assert clustered_interval(table[:, 1:], 3) == (0, 1)
