from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.curves import single_day_curves
from core.data.readings import Readings
from core.data.sample import SAMPLE
from core.data.simulator import simulate
from core.evaluation.metrics import routine_similarity
from core.evaluation.realism import texture
from core.evaluation.scores import ROUTINE_MAY_SHOW_FROM, Scoring, score_curves
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.generators.timeblind import Timeblind
from core.importing.importer import read_files
from core.privacy.randomness import SecureRandomness, SeededRandomness
from tests.support.noise_tape import privacy_loss
from tests.support.real_data import BENCHMARK_DAY, needs_real_data
from tests.support.tables import worn

GROUP = simulate(people=6, days=1, seed=SAMPLE["seed"], per_minute=True)
RAW = single_day_curves(GROUP)


def setting(epsilon=1, **options):
    return Setting.of(Timeblind(), epsilon, options=options)


def made(readings=GROUP, epsilon=1, seed=0, **options):
    return single_day_curves(synthesise(readings, setting(epsilon, **options), SeededRandomness(seed)).readings)


@given(st.integers(0, 2**32), st.booleans())
def test_moving_a_persons_rates_about_their_day_changes_nothing(seed, own_rates):
    rng = np.random.default_rng(seed)
    moved = replace(GROUP, rate=np.concatenate([rng.permutation(curve.rate) for curve in RAW.values()]))
    first, second = (synthesise(r, setting(20, own_rates=own_rates), SeededRandomness(seed)) for r in (GROUP, moved))
    assert first.readings.content_hash == second.readings.content_hash


@pytest.mark.parametrize("own_rates", [False, True])
@pytest.mark.parametrize("rate", [20, 70, 100, 100.01, 250])
def test_a_minute_on_its_own_costs_exactly_epsilon(rate, own_rates):
    smaller = worn("a", 0, 600)
    larger = Readings.concat([smaller, worn("a", 0, 700, rate).where(slice(699, None))])
    assert privacy_loss(larger, smaller, setting(0.7, own_rates=own_rates)) == pytest.approx(0.7)


@given(st.integers(0, 2**32), st.sampled_from([1, 2, 5, 12]))
def test_no_minute_costs_more_at_any_cadence(seed, cadence):
    rng = np.random.default_rng(seed)
    day = worn("a", 0, 1440, rng.choice([70, 120], 1440))
    kept = rng.random(1440) < 1 / cadence
    neighbour = kept ^ (np.arange(1440) == rng.integers(1440))
    assert privacy_loss(day.where(kept), day.where(neighbour), setting(5)) <= 5 + 1e-9


def test_a_device_that_records_every_fifth_minute_keeps_its_time_above_the_threshold():
    two_hours = worn("a", 0, 1440, np.where(np.arange(1440) // 120 == 5, 120, 70)).where(slice(None, None, 5))
    assert made(two_hours, epsilon=1000)["a"].tachycardia_minutes() == 120
    counts = [made(two_hours, seed=seed)["a"].tachycardia_minutes() for seed in range(20)]
    assert np.median(counts) == pytest.approx(120, abs=10)


def test_a_persons_only_minute_costs_no_more():
    alone = Readings.from_columns(["a"], [0], [180])
    nobody = alone.where(slice(0))
    first, second = (synthesise(r, setting(1000), SeededRandomness(0)).readings for r in (alone, nobody))
    assert len(first) == len(second) == 1440
    assert (np.count_nonzero(first.rate > 100), np.count_nonzero(second.rate > 100)) == (1, 0)


@pytest.mark.parametrize("options", [{}, {"threshold": 84.5}, {"max_step": 1}, {"own_rates": True}])
def test_without_noise_every_day_is_whole_and_has_the_true_count(options):
    threshold = options.get("threshold", 100)
    for name, curve in made(epsilon=1000, **options).items():
        assert len(curve) == 1440
        assert curve.tachycardia_minutes(threshold) == RAW[name].tachycardia_minutes(threshold)


def test_resting_levels_are_pooled_unless_asked_for():
    def resting(curves):
        return np.array([np.percentile(curve.rate, 10) for curve in curves.values()])

    assert np.ptp(resting(RAW)) > 20
    assert np.ptp(resting(made())) <= 3
    assert resting(made(own_rates=True)) == pytest.approx(resting(RAW), abs=3)


def test_made_up_days_share_no_routine_with_the_people_or_with_each_other():
    runs = [made(seed=seed) for seed in range(40)]
    for name, raw in RAW.items():
        assert abs(np.mean([routine_similarity(raw, run[name]) for run in runs])) < 0.15
    by_chance = [
        routine_similarity(raw, run[name]) >= ROUTINE_MAY_SHOW_FROM for run in runs for name, raw in RAW.items()
    ]
    assert np.mean(by_chance) < 0.02
    assert abs(np.mean([routine_similarity(run["sim-1"], run["sim-2"]) for run in runs])) < 0.15


def test_noise_invents_no_extreme_rates():
    assert max(curve.rate.max() for seed in range(20) for curve in made(epsilon=0.5, seed=seed).values()) < 180


@pytest.mark.parametrize("people", [1, 300])
def test_days_move_like_a_heart_in_a_group_of_any_size(people):
    curves = made(simulate(people=people, days=1, seed=1, per_minute=True))
    found = texture(list(curves.values())[-20:])
    assert 0.84 <= found.autocorrelation <= 0.96
    assert 2.5 <= found.mean_step <= 4.2


def test_an_empty_roster_and_release_noise_both_work():
    assert made(Readings.concat([])) == {}
    released = single_day_curves(synthesise(GROUP, setting(5), SecureRandomness()).readings)
    assert released["sim-4"].tachycardia_minutes() == pytest.approx(RAW["sim-4"].tachycardia_minutes(), abs=10)


@pytest.mark.parametrize(("people", "own_rates", "listed"), [(4, False, True), (5, False, False), (50, True, True)])
def test_the_guarantee_says_when_the_resting_level_is_unprotected(people, own_rates, listed):
    guarantee = setting(own_rates=own_rates).guarantee(people)
    assert ("resting level" in " ".join(guarantee.unprotected)) is listed
    assert "number of minutes above 100 bpm" in guarantee.unprotected[0]
    assert "invented and must not be analysed" in guarantee.cautions[0]
    assert "not for 24 hours" in guarantee.cautions[1]


@needs_real_data
def test_the_benchmark_day_meets_its_targets():
    readings = read_files([BENCHMARK_DAY]).readings
    runs = [made(readings, seed=seed) for seed in range(20)]
    for name, raw in single_day_curves(readings).items():
        scores = [score_curves(raw, run[name], Scoring()) for run in runs]
        assert np.median([score.tu for score in scores]) >= 0.95
        assert np.median([score.ratio for score in scores]) >= 0.75
