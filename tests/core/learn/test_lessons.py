import math
from functools import partial

import numpy as np
import pytest

from core.learn import averaging, coin, methods, noise, tables, units
from core.learn.deployments import DEPLOYMENTS
from core.privacy.guarantee import DEFAULT_DELTA, best_guess_rate
from core.privacy.randomness import SeededRandomness
from core.privacy.units import Unit


def test_the_primers_five_people():
    answers = coin.respond(np.array([1, 1, 0, 0, 1]), np.array([1, 0, 0, 1, 0]), np.array([0, 0, 1, 1, 1]))
    assert answers.tolist() == [1, 0, 1, 0, 1]


def test_the_primers_six_in_ten_are_seven_in_ten():
    assert coin.deskew(0.6, honesty=0.5) == pytest.approx(0.7)
    assert coin.coin_epsilon(0.5) == pytest.approx(math.log(3))


@pytest.mark.parametrize("honesty", [0.1, 0.5, 0.9])
def test_a_biased_coin_is_deskewed_and_its_margin_holds(honesty):
    surveys = [coin.survey(people=1000, share=0.7, honesty=honesty, seed=seed) for seed in range(500)]
    errors = np.array([found.estimate - 0.7 for found in surveys])
    assert abs(errors.mean()) < surveys[0].margin / 10
    assert np.mean(np.abs(errors) < surveys[0].margin) == pytest.approx(0.95, abs=0.03)
    assert errors.std() == pytest.approx(noise.local_error(coin.coin_epsilon(honesty), 1000), rel=0.1)


@pytest.mark.parametrize("epsilon", [0.5, 2.0])
@pytest.mark.parametrize(
    ("density", "margin", "delta"),
    [
        (noise.laplace_density, noise.laplace_margin, 1e-12),
        (noise.gaussian_density, noise.gaussian_margin, DEFAULT_DELTA),
    ],
)
def test_the_heaps_that_are_drawn_keep_their_promise(epsilon, density, margin, delta):
    offset, step = np.linspace(-80, 80, 160_001, retstep=True)
    without, with_one = density(offset, epsilon), density(offset - 1, epsilon)
    assert without[np.abs(offset) <= margin(epsilon)].sum() * step == pytest.approx(0.95, abs=1e-3)
    assert np.maximum(with_one - math.exp(epsilon) * without, 0).sum() * step <= delta
    assert np.maximum(with_one - math.exp(epsilon / 2) * without, 0).sum() * step > delta


def test_central_noise_is_measured_and_local_needs_a_far_larger_crowd():
    drawn = SeededRandomness(0).laplace(np.zeros(20_000), 1.0) / 1000
    assert drawn.std() == pytest.approx(noise.central_error(1.0, 1000), rel=0.03)
    crowd = noise.crowd_to_match(1.0, 1000)
    assert noise.local_error(1.0, crowd) <= noise.central_error(1.0, 1000) < noise.local_error(1.0, crowd - 1)


def test_averaging_shows_the_secret_unless_a_budget_stops_it():
    for seed in range(50):
        free, limited = (averaging.ask(400, budget=budget, seed=seed) for budget in (None, 2.0))
        assert round(free.running_mean[-1]) == averaging.KNOWN + 1
        assert free.belief > 0.99
        assert (limited.spent, limited.refused) == (2.0, 396)
        assert limited.belief <= best_guess_rate(2.0) + 1e-12


def test_quasi_identifiers_single_people_out_only_together():
    def alone(*columns):
        return np.mean(tables.lookalikes(columns) == 1)

    assert alone() == alone("Birthday") == alone("Sex", "Postcode", "Year of birth") == 0
    assert alone(tables.IDENTIFIER) == 1
    others_miss = (1 - 1 / (2 * tables.POSTCODES * 70 * 365)) ** (tables.TOWN_PEOPLE - 1)
    assert alone("Sex", "Postcode", "Year of birth", "Birthday") == pytest.approx(others_miss, abs=0.01)


@pytest.mark.parametrize(("years", "k", "diversity"), [(1, 1, 1), (10, 2, 1), (20, 4, 3), (40, 8, 6)])
def test_k_and_l(years, k, diversity):
    ward = tables.blurred_ward(years)
    assert (ward.smallest_group, ward.fewest_diagnoses, len(ward.candidates(31))) == (k, diversity, k)


def test_only_the_unit_person_covers_a_person():
    reading, _, half_hour, day, person = units.parts()
    assert [part.epsilon(0.5, Unit.MINUTE) for part in (reading, half_hour, day)] == [1, 15, 720]
    assert (reading.epsilon(0.5, Unit.READING), person.epsilon(0.5, Unit.PERSON)) == (0.5, 0.5)
    assert person.epsilon(0.5, Unit.READING) > 10_000


def test_clipping_bounds_what_an_outlier_does():
    usual, extreme = (methods.resting_rates(extreme=flag) for flag in (False, True))
    assert methods.ordinary_descent(extreme)[-1] == pytest.approx(extreme.mean(), abs=0.01)

    def ends(epsilon):
        descend = partial(methods.private_descent, extreme, epsilon=epsilon, clip=5)
        return np.array([descend(randomness=SeededRandomness(seed))[-1] for seed in range(40)])

    assert abs(ends(5.0).mean() - usual.mean()) < 1 < extreme.mean() - usual.mean()
    assert ends(0.5).std() > 3 * ends(5.0).std()


def test_few_teachers_are_drowned_out_and_many_agree_less():
    def right_and_majority(teachers):
        vote = partial(methods.teachers_vote, teachers=teachers, epsilon=2.0)
        votes = [vote(randomness=SeededRandomness(seed)) for seed in range(40)]
        return np.mean([[each.right, np.maximum(each.true, 1 - each.true)] for each in votes], axis=(0, 2))

    (few_right, few_agree), (many_right, many_agree) = right_and_majority(5), right_and_majority(250)
    assert few_right < 0.8 < 0.97 < many_right
    assert many_agree < 0.95 < few_agree


def test_mwem_closes_in_on_the_histogram_as_far_as_epsilon_lets_it():
    counts = np.array([300, 230, 90, 220, 240, 150, 60, 40, 30, 10, 0, 0, 10, 20, 20, 20])

    def errors(epsilon):
        runs = [methods.mwem_rounds(counts, epsilon=epsilon, randomness=SeededRandomness(seed)) for seed in range(8)]
        return np.mean([[np.abs(each.model - counts).sum() for each in rounds] for rounds in runs], axis=0)

    assert errors(5.0)[-1] < errors(5.0)[0] / 4
    assert errors(5.0)[-1] < errors(0.1)[-1]


def test_only_a_daily_budget_adds_up():
    for each in DEPLOYMENTS:
        assert each.epsilon_after(30) == each.epsilon * (30 if "day" in each.unit else 1)
