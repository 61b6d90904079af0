import numpy as np
import pytest

from core.data.curves import single_day_curves
from core.data.readings import Readings
from core.errors import InputError, SynthesisError
from core.evaluation.scores import Scoring, score_people
from core.generators.base import Output
from core.generators.laplace import Laplace
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.importing.importer import read_files
from core.privacy.randomness import SeededRandomness
from tests.support.real_data import BENCHMARK_DAY, needs_real_data
from tests.support.tables import worn


def run(readings, epsilon, **options):
    return synthesise(readings, Setting.of("laplace", epsilon, options=options), SeededRandomness(0))


def test_the_two_extreme_values_are_told_apart_at_odds_of_e_to_the_epsilon():
    low, high = (run(Readings.concat([worn("a", 0, 1440, rate)] * 40), 1).readings.rate for rate in (5, 999))
    assert np.mean(high == 220) / np.mean(low == 220) == pytest.approx(np.e, rel=0.04)


def test_times_are_kept_and_said_to_be():
    raw = worn("a", 0, 50)
    made = run(raw, 1)
    assert np.array_equal(made.readings.second, raw.second)
    assert "time of every reading" in made.guarantee.unprotected[0]


def test_a_small_sensitivity_says_what_it_costs():
    unprotected = " ".join(run(worn("a", 0, 5), 2, sensitivity=1).guarantee.unprotected)
    assert "Only differences of 1 bpm are hidden" in unprotected
    assert "ε = 380 for one reading" in unprotected


@needs_real_data
def test_one_bpm_reproduces_the_papers_figure_2():
    raw = read_files([BENCHMARK_DAY]).readings
    scores, _ = score_people(single_day_curves(raw), single_day_curves(run(raw, 1, sensitivity=1).readings), Scoring())
    assert all(0.1 <= score.tp <= 0.21 and score.tu > 0.9 for score in scores.values())


def test_a_generator_that_overspends_gives_no_result():
    class Greedy(Laplace):
        def generate(self, rows, params, randomness, progress):
            return Output(rows=rows, epsilon=params.epsilon * 1.001)

    with pytest.raises(SynthesisError, match="spent more"):
        synthesise(worn("a", 0, 5), Setting.of(Greedy(), 1), SeededRandomness(0))


@pytest.mark.parametrize("rate", [np.nan, np.inf, -np.inf])
def test_a_rate_that_is_no_number_is_bounded_like_any_other(rate):
    assert 30 <= run(worn("a", 0, 1, rate), 1).readings.rate[0] <= 220


def test_several_days_are_refused():
    with pytest.raises(InputError, match="one day"):
        run(Readings.concat([worn("a", 0, 5), worn("a", 1, 5)]), 1)


def test_defaults_and_spelling_do_not_change_a_setting():
    spelled = Setting.of("laplace", 1.0, delta=1e-5, unit="reading", options={"max_bpm": " 220 "})
    assert spelled == Setting.of("laplace", 1) == Setting.from_json(spelled.to_json())
