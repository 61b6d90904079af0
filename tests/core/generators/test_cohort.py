from dataclasses import replace

import numpy as np
import pytest

from core import limits
from core.data.clock import ALIGNED_DAY
from core.data.curves import day_curves
from core.data.readings import Readings
from core.data.simulator import simulate
from core.errors import InputError
from core.evaluation.groups import describe_group, score_groups
from core.evaluation.scores import Scoring
from core.generators.cohort import Cohort, minutes_noise
from core.generators.cohort.measure import SHARES
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.privacy.domain import Domain
from core.privacy.randomness import SecureRandomness, SeededRandomness
from tests.support.noise_tape import privacy_loss

GROUP = simulate(people=60, days=2, seed=8, per_minute=True)
FEW = GROUP.only(GROUP.ids[:3])


def setting(epsilon=3, **options):
    return Setting.of(Cohort(), epsilon, options={"days": 1} | options)


def made(readings=GROUP, epsilon=3, seed=0, domain=None, **options):
    return synthesise(readings, setting(epsilon, **options), SeededRandomness(seed), domain=domain).readings


def scored(readings, synthetic):
    return score_groups(day_curves(readings), day_curves(synthetic), Scoring())


def stranger(rates):
    return Readings.from_columns(["a stranger"] * len(rates), 60 * np.arange(len(rates)), rates)


def test_the_shares_add_up_to_the_budget():
    assert sum(SHARES.values()) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize(
    "rates", [[250], [20], [220] * 1440, [60] * 1440 * 30], ids=["high", "low", "all day", "a month"]
)
def test_no_person_costs_more_than_epsilon(rates):
    assert privacy_loss(FEW, Readings.concat([FEW, stranger(rates)]), setting(2)) <= 2 + 1e-9


def test_the_worst_person_costs_all_of_epsilon_even_beside_nobody():
    worst = stranger(([30] * 720 + [220] * 720) * 20)
    assert privacy_loss(worst, Readings.concat([]), setting(2)) == pytest.approx(2)


def test_the_group_survives_and_its_days_are_realistic():
    scores = [scored(GROUP, made(seed=seed)) for seed in range(7)]
    assert np.median([score.tu for score in scores]) >= 0.85
    assert np.median([score.day_error for score in scores]) <= 5
    assert all(0.84 <= score.realism.synthetic.autocorrelation <= 0.96 for score in scores)
    assert all(2.5 <= score.realism.synthetic.mean_step <= 4.2 for score in scores)


def test_without_noise_the_spread_across_people_is_kept():
    score = scored(GROUP, made(epsilon=1000, days=7))
    assert score.tu > 0.995
    assert score.realism.rate_distance < 2
    raw, synthetic = (np.percentile(group.person_minutes, [25, 50, 90]) for group in (score.raw, score.synthetic))
    assert synthetic == pytest.approx(raw, rel=0.3)


def test_the_day_and_the_level_come_from_the_data_and_not_from_the_model():
    twelve_hours_on = GROUP.day * 86_400 + (GROUP.second + 43_200) % 86_400
    night_shift = Readings.of(GROUP.ids, GROUP.person, twelve_hours_on, GROUP.rate - 10)
    synthetic = made(night_shift, epsilon=20)
    assert scored(night_shift, synthetic).day_error < 4
    assert scored(GROUP, synthetic).day_error > 10


def test_the_number_of_people_is_noisy_unless_it_is_set():
    tiny = GROUP.where(GROUP.unix_minute % 1440 < 8)
    sizes = [len(made(tiny, 1, seed, Domain(minutes=8)).ids) for seed in range(30)]
    assert len(set(sizes)) > 5
    assert np.mean(sizes) == pytest.approx(len(np.unique(tiny.person)), abs=3)
    output = made(people=3, days=2)
    assert output.ids == ("synthetic-1", "synthetic-2", "synthetic-3")
    assert (len(output), set(output.day)) == (3 * 2 * 1440, {ALIGNED_DAY, ALIGNED_DAY + 1})


def test_a_daily_average_above_the_cap_counts_as_the_cap():
    racing = replace(FEW, rate=np.full(len(FEW), 130.0))
    assert describe_group(day_curves(made(racing, 1000, minutes_cap=200)), 100).mean_minutes == pytest.approx(
        200, abs=1
    )


def test_too_large_a_cohort_is_refused_and_a_large_noisy_count_is_cut(monkeypatch):
    with pytest.raises(InputError, match="at most 1,000 people"):
        made(people=1001, days=7)
    monkeypatch.setattr(limits, "MAX_MADE_PERSON_DAYS", 10)
    result = synthesise(GROUP, setting(days=2), SeededRandomness(0))
    assert len(result.readings.ids) == 5
    assert "Made 5 people" in result.notes[0]


def test_release_noise_works():
    assert scored(GROUP, synthesise(GROUP, setting(100), SecureRandomness()).readings).tu > 0.9


def test_the_advice_says_how_many_people_it_takes():
    plan = setting(1).plan(people=0)
    assert "about 112 people" in Cohort().advice(plan, 45)
    assert "swamp" in Cohort().advice(plan, 0)
    assert Cohort().advice(plan, 112) is None


def test_the_advised_noise_is_the_real_noise():
    # 40 people with 10 tachycardia minutes in a day of 40, a quarter of the cap.
    person, minute = np.divmod(np.arange(1600), 40)
    readings = Readings.of([str(n) for n in range(40)], person, 60 * minute, np.where(minute < 10, 120, 70))
    options = {"minutes_cap": 40, "people": 20}
    runs = [made(readings, 3, seed, Domain(minutes=40), **options) for seed in range(200)]
    means = [np.count_nonzero(run.rate > 100) / 20 for run in runs]
    assert np.std(means) == pytest.approx(minutes_noise(setting(3, **options).plan(people=0), 40), rel=0.2)
