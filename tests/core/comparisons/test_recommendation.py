from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from core.comparisons.needs import design_for_request
from core.comparisons.recommendation import assess, recommend
from core.evaluation.criteria import Criteria
from core.evaluation.outcomes import describe, distinguishable, epsilon_basis, mean_interval
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.questions.estimates import Estimate
from core.questions.request import Request
from tests.support.comparisons import attack_report, outcome

GOOD, POOR = [95, 97, 100, 103, 96], [40, 50, 45, 60, 55]


USEFUL = Criteria(min_tu=0.8)


def answering(made, within=2):
    ends = {"value": 80, "low": 80 - within, "high": 80 + within}
    estimates = [Estimate(measure=name, statistic="mean", **ends, label="") for name in made.setting.request.names]
    return replace(made, trials=tuple(replace(each, estimates=estimates) for each in made.trials))


def by_minute(**more):
    return Unit.MINUTE, Criteria(min_tu=0.8, **more)


def test_the_smallest_epsilon_that_meets_the_criteria_wins():
    runs = {5: [100] * 5, 0.5: POOR, 2: [100] * 5, 1: GOOD}
    advice = recommend([outcome("timeblind", epsilon, each) for epsilon, each in runs.items()], *by_minute())
    assert advice.best.epsilon == 1
    assert advice.runner_up.outcome.setting.epsilon == 2
    assert advice.sentences[-1] == Unit.MINUTE.warning


def test_a_good_mean_is_not_enough():
    erratic = outcome("timeblind", 1, [100] * 8 + [30] * 2)
    assert erratic.tu.mean() > 0.8
    advice = recommend([erratic], *by_minute())
    assert (advice.best, advice.obstacles) == (None, ("utility",))


def test_whatever_passes_shows_with_confidence_that_max_runs_do():
    passed = 0
    for runs in range(1, 31):
        for met in range(runs + 1):
            result = assess(outcome("timeblind", 1, [100] * met + [0] * (runs - met), raw=(100,)), USEFUL)
            if not result.obstacles:
                passed += 1
                assert stats.binomtest(met, runs, alternative="greater").pvalue < 0.05
    assert passed > 26


def test_too_few_runs_and_single_fine_runs_recommend_nothing():
    advice = recommend([outcome("timeblind", 1, GOOD[:4]), outcome("timeblind", 0.5, GOOD, fine=True)], *by_minute())
    assert advice.obstacles == ("runs",)


@pytest.mark.parametrize("generator", ["laplace", "smartnoise-mst"])
def test_what_cannot_be_released_is_never_recommended(generator):
    perfect, needs = outcome(generator, 0.1, [100] * 20), (Unit.READING, USEFUL)
    assert recommend([perfect], *needs).obstacles == ("release",)
    advice = recommend([perfect, outcome("mwem", 5, GOOD)], *needs)
    assert (advice.best.outcome.setting.generator.name, advice.runner_up) == ("mwem", None)
    assert recommend([perfect], *by_minute()).notes == ()


def test_units_are_never_ranked_together():
    outcomes = [outcome("mwem", 0.1, GOOD), outcome("timeblind", 1, GOOD), answering(outcome("patients", 3, GOOD))]
    for unit, name in ((Unit.READING, "mwem"), (Unit.MINUTE, "timeblind"), (Unit.PERSON, "patients")):
        advice = recommend(outcomes, unit, USEFUL)
        assert (advice.best.outcome.setting.generator.name, advice.runner_up) == (name, None)
    advice = recommend(outcomes[:2], Unit.PERSON, USEFUL)
    assert advice.obstacles == ("unit",)
    assert "Time-blind at ε = 1 per minute would do. This is no meaningful guarantee" in advice.notes[0]


def test_a_small_sensitivity_shows_its_full_range_epsilon():
    narrow = Setting.of("laplace", 0.5, options={"sensitivity": 1})
    assert "ε = 95 for the whole reading" in describe(narrow)
    assert len({epsilon_basis(each) for each in (narrow, Setting.of("laplace", 1), Setting.of("mwem", 1))}) == 3


def test_the_worst_served_person_and_a_tolerance_in_minutes():
    uneven = outcome("timeblind", 1, [[4, 100, 200]] * 5, raw=(1, 100, 200))
    for criteria, obstacles in [
        (USEFUL, ()),
        (Criteria(min_worst_tu=0.8), ("utility",)),
        (Criteria(min_worst_tu=0.8, within_minutes=3), ()),
        (Criteria(min_worst_tu=0.8, within_minutes=2), ("utility",)),
        (Criteria(min_tu=1, within_minutes=0), ()),
        (Criteria(max_routine_similarity=0.4), ("routine",)),
    ]:
        assert assess(uneven, criteria).obstacles == obstacles


def test_new_people_meet_the_criteria_as_a_group():
    swapped = answering(outcome("patients", 1, [[190, 100, 10]] * 5, raw=(10, 100, 190)))
    assert recommend([swapped], Unit.PERSON, Criteria(min_worst_tu=0.8)).best.outcome is swapped


def test_an_attack_criterion_takes_a_measurement_and_its_upper_end():
    unmeasured = outcome("timeblind", 1, GOOD)
    advice = recommend([unmeasured], *by_minute(max_attack=0.5))
    assert (advice.obstacles, advice.worth_attacking) == (("unmeasured",), [unmeasured])
    report = attack_report(routine=(0.2, 0.6), combined=(0.3, 0.45), inference=(0.9, 1.0))
    attacked = outcome("timeblind", 2, GOOD, attack=report)
    assert recommend([attacked], *by_minute(max_attack=0.5)).obstacles == ("attack",)
    advice = recommend([unmeasured, attacked], *by_minute(max_attack=0.6))
    assert advice.best.outcome is attacked
    assert any("smaller ε" in note and "attack" in note for note in advice.notes)


def test_a_demand_that_cannot_be_tested_is_not_met():
    made = outcome("patients", 3, [100] * 5, options={"keep": "resting_rate"})
    advice = recommend([made], Unit.PERSON, Criteria(min_tu=0.99, min_answered=0))
    assert (advice.best, advice.obstacles) == (None, ("untested",))


def test_a_design_reaches_past_the_limit_so_that_the_limit_can_be_named():
    epsilons = design_for_request(Request(keep="minutes"), Criteria(max_epsilon=3), 1.4).epsilons
    assert (epsilons[0], 3 in epsilons, epsilons[-1]) == (1.4, True, 10)


def test_the_largest_epsilon_can_be_the_obstacle():
    advice = recommend([outcome("timeblind", 1, POOR), outcome("timeblind", 5, GOOD)], *by_minute(max_epsilon=2))
    assert advice.obstacles == ("epsilon",)


@pytest.mark.parametrize(("rival", "tied"), [([96, 98, 95, 99, 94], True), ([85, 86, 84, 85, 87], False)])
def test_settings_that_cannot_be_told_apart(rival, tied):
    advice = recommend([outcome("mwem", 1, rival, unit="minute"), outcome("timeblind", 1, GOOD)], *by_minute())
    assert advice.best.outcome.setting.generator.name == "timeblind"
    assert advice.tied is tied


def test_intervals_and_differences_agree_with_scipy():
    chance = np.random.default_rng(0)
    for _ in range(40):
        first, second = chance.normal(0.5, 0.02, 6), chance.normal(0.54, 0.05, 9)
        assert mean_interval(first)[1:] == pytest.approx(stats.t.interval(0.95, 5, first.mean(), stats.sem(first)))
        assert distinguishable(first, second) == (stats.ttest_ind(first, second, equal_var=False).pvalue < 0.05)


def test_patients_is_held_to_the_request_and_to_the_limit_on_epsilon():
    outcomes = [answering(outcome("patients", epsilon, [100] * 5), 4 / epsilon) for epsilon in (1, 2, 4)]
    for within, best in ((4, outcomes[0]), (2, outcomes[1]), (1, None)):
        advice = recommend(outcomes, Unit.PERSON, USEFUL, Request(keep="minutes", within={"minutes": within}))
        assert (advice.best and advice.best.outcome) is best
