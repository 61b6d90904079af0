import json

import numpy as np
import pytest
from scipy.stats import wasserstein_distance

from core.data.curves import EMPTY_CURVE, Curve, single_day_curves
from core.data.simulator import simulate
from core.evaluation.realism import measure_realism, texture
from core.evaluation.scores import Scoring, score_curves

DAYS = list(single_day_curves(simulate(people=3, days=1, seed=1, per_minute=True)).values())
RAW = DAYS[0]


def with_rates(rates):
    return Curve(RAW.minute, np.asarray(rates, float))


def test_a_zigzag_has_a_known_texture_and_a_gap_is_no_step():
    minute = np.r_[0:21, 100:121]
    found = texture([Curve(minute, 60.0 + 4 * (minute % 2) + 50 * (minute >= 100))])
    assert found.mean_step == 4
    assert texture([Curve(minute[:21], 60.0 + 4 * (minute[:21] % 2))]).autocorrelation == pytest.approx(-1)


def test_the_measures_agree_with_numpy_and_scipy():
    rates = RAW.whole_day()
    both = ~np.isnan(rates[:-1] + rates[1:])
    found = measure_realism(RAW, DAYS[1])
    assert found.raw.autocorrelation == pytest.approx(np.corrcoef(rates[:-1][both], rates[1:][both])[0, 1])
    assert found.rate_distance == pytest.approx(wasserstein_distance(RAW.rate, DAYS[1].rate), abs=0.02)


def test_white_noise_scores_a_fine_tp_and_fails_here():
    shuffled = with_rates(np.random.default_rng(0).permutation(RAW.rate))
    found = measure_realism(RAW, shuffled)
    assert score_curves(RAW, shuffled, Scoring()).tp > 0.7
    assert found.rate_distance == 0
    assert (found.realistic, found.fault) == (False, "jumpy")
    assert found.verdict.startswith("Not realistic")


def test_faint_white_noise_fails_although_its_steps_are_right():
    found = measure_realism(RAW, with_rates(np.random.default_rng(0).normal(75, 3, len(RAW))))
    assert 3 < found.synthetic.mean_step < 4
    assert found.fault == "jumpy"


@pytest.mark.parametrize("rates", [np.full(len(RAW), 70), np.sort(RAW.rate)])
def test_a_flat_or_sorted_day_is_too_smooth(rates):
    assert measure_realism(RAW, with_rates(rates)).fault == "smooth"


def test_another_level_is_realistic_and_said_to_differ():
    assert not measure_realism(RAW, RAW).rates_differ
    found = measure_realism(RAW, with_rates(RAW.rate + 15))
    assert found.realistic
    assert "15 bpm" in found.verdict


def test_a_group_is_its_median_day():
    assert measure_realism(DAYS, DAYS).raw.mean_step == np.median([texture([day]).mean_step for day in DAYS])


@pytest.mark.parametrize("synthetic", [EMPTY_CURVE, [], Curve(np.arange(0, 1440, 2), np.full(720, 70.0))])
def test_data_without_adjacent_minutes_does_not_pass(synthetic):
    found = measure_realism(RAW, synthetic)
    assert not found.realistic
    assert "too few" in json.dumps(found.to_json(), allow_nan=False)
