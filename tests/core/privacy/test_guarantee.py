import numpy as np
import pytest

from core.privacy.domain import Domain, bin_of
from core.privacy.guarantee import epsilon_text, odds_sentence, percent_up, value_sentence
from core.privacy.units import Unit


@pytest.mark.parametrize(
    ("epsilon", "odds"),
    [(1, "At most 73.2 right"), (0.01, "At most 50.3 right"), (5, "At most 99.4 right"), (10, "more than 99 right")],
)
def test_epsilon_as_odds_about_its_unit(epsilon, odds):
    assert f"{odds} guesses in 100 about one reading" in odds_sentence(epsilon, Unit.READING)


def test_the_odds_give_a_true_bound_and_say_what_is_guessed():
    assert "(on whether they took part)" in odds_sentence(1, Unit.PERSON)
    assert "(on which of two values it has)" in odds_sentence(2, Unit.READING, about_value=True)
    assert "at most 88.1 right" in value_sentence(1, Unit.MINUTE)
    assert "at most 88.6 right" in value_sentence(1, Unit.MINUTE, 0.01)  # with δ = 0.01 × (1 + e)
    assert [percent_up(share) for share in (0.5801, 0.58, 0.07, 0, 1)] == ["59%", "58%", "7%", "0%", "100%"]


@pytest.mark.parametrize(
    ("epsilon", "shown"),
    [(1, "1"), (0.3, "0.3"), (1.0001, "1.01"), (0.99999, "1"), (190, "190"), (1e-6, "1e-06"), (1.2341e-6, "1.24e-06")],
)
def test_a_shown_epsilon_is_rounded_up(epsilon, shown):
    assert epsilon_text(epsilon) == shown


@pytest.mark.parametrize("threshold", [100, 103.5, 20, 250])
def test_bins_cover_the_bounds_and_never_straddle_the_threshold(threshold):
    edges = Domain().rate_edges(threshold)
    rates = np.arange(30, 220.5, 0.5)
    assert (edges[0], edges[-1]) == (30, 220)
    assert np.diff(edges).max() <= 5
    assert np.array_equal(edges[bin_of(rates, edges)] >= threshold, rates > threshold)
