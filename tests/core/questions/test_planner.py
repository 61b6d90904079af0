from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from core.privacy.randomness import SeededRandomness
from core.questions.checks import check
from core.questions.estimates import Estimate
from core.questions.groups import Groups
from core.questions.offers import narrower, offers
from core.questions.planner import answer, parts_of, plan, typical
from core.questions.request import Request
from core.questions.wording import shortfalls
from tests.support.populations import ARMS, COVARIATES, by_key, population, sample, with_covariates

BY_ARM = Request(keep="resting_rate", groups=ARMS)


def trials(request, epsilon, runs=60, gap=0, first_arm=0.5):
    for seed in range(runs):
        people = sample(population("adults"), request.count, seed)
        people.categories["Arm"][:] = np.arange(request.count) >= first_arm * request.count
        people.values["resting_rate"][people.categories["Arm"] == 0] += gap
        yield answer(request, people, epsilon, SeededRandomness(seed))


def figure(statistic, group, within, sampling):
    ends = {"value": 0, "low": -within, "high": within}
    return Estimate(measure="resting_rate", statistic=statistic, group=group, **ends, label="", sampling=sampling)


@pytest.mark.parametrize(
    ("within", "sampling", "obstacle", "words"),
    [(3.4, 2, None, ""), (3.6, 2, "noise", "noise is in the way"), (6, 4, "people", "too few people")],
)
def test_a_comparison_is_answered_if_it_finds_what_matters_four_times_in_five(within, sampling, obstacle, words):
    means = [figure("mean", group, 2, 1) for group in ("all", "Arm=A", "Arm=B")]
    everyone, by_arm = check(BY_ARM, [*means, figure("difference", "Arm=A - Arm=B", within, sampling)])
    assert (everyone["answered"], by_arm["answered"], by_arm.get("obstacle")) == (True, not obstacle, obstacle)
    assert by_arm["detectable"] == pytest.approx(within * 2.8 / 1.96)
    assert words in " ".join(shortfalls([by_arm]))


def test_a_promise_holds_for_a_group_that_varies_less_than_usual_adults():
    asked = {"keep": "minutes", "groups": ARMS, "model": "resting_rate~Age+BMI+Sex", "covariates": COVARIATES}
    request, adults = Request.of(asked | {"count": 1000}), with_covariates("plain")
    quiet = replace(adults, values=adults.values | {"minutes": population("athletes").values["minutes"] / 2})
    epsilon = plan(request).epsilon
    runs = (answer(request, sample(quiet, 1000, seed), epsilon, SeededRandomness(seed)) for seed in range(40))
    assert np.mean([all(each["answered"] for each in check(request, run)) for run in runs]) >= 0.9


def test_too_few_people_are_never_blamed_on_a_count_that_is_lost_in_noise():
    request = Request.of({"keep": "resting_rate"})  # the raw data of 45 adults gives ±2.4 bpm, where 5 matters
    runs = (answer(request, sample(population("adults"), 45, seed), 0.1, SeededRandomness(seed)) for seed in range(100))
    assert {check(request, run)[0].get("obstacle") for run in runs} == {"noise"}


def test_a_measure_whose_spread_is_only_guessed_is_left_to_trials():
    options = {"keep": "mvpa", "daily": "mvpa:0:600:min:5", "groups": ARMS}
    guessed = plan(Request.of(options | {"count": 2500}))
    assert (guessed.epsilon, guessed.is_worth_trying) == (None, True)
    assert "too few" not in " ".join(shortfalls(guessed.checks))
    assert not plan(Request.of(options | {"count": 20})).is_worth_trying


def test_a_near_miss_shows_enough_digits_to_be_one():
    request = Request.of({"keep": "resting_rate", "within": "resting_rate=0.322"})
    assert "±0.328 bpm, where 0.322 bpm" in shortfalls(check(request, [figure("mean", "all", 0.328, 0.1)]))[0]


def test_what_was_not_measured_is_not_answered():
    assert [each["answered"] for each in check(BY_ARM, [])] == [False, False]


@pytest.mark.parametrize("count", [200, 1000])
def test_a_planned_comparison_finds_a_true_5_bpm(count):
    request = replace(BY_ARM, count=count)
    runs = map(by_key, trials(request, plan(request).epsilon, 100, gap=5))
    assert np.mean([run["resting_rate", "difference", "Arm=A - Arm=B"].low > 0 for run in runs]) >= 0.8


@pytest.mark.parametrize(
    ("options", "first_arm"),
    [
        ({"keep": "resting_rate", "count": 45}, 0.5),
        ({"count": 200}, 0.5),
        ({"count": 1500, "groups": ARMS}, 0.5),
        ({"keep": "resting_rate", "count": 500, "groups": ARMS, "split": "Arm=20,80"}, 0.2),
    ],
)
def test_what_is_promised_holds_in_eight_trials_of_ten_and_not_at_half_the_epsilon(options, first_arm):
    request = Request.of(options)

    def held(epsilon):
        runs = trials(request, epsilon, first_arm=first_arm)
        return np.mean([all(each["answered"] for each in check(request, run)) for run in runs])

    assert held(plan(request).epsilon) >= 0.8 > held(plan(request).epsilon / 2)


@pytest.mark.parametrize("options", [{"keep": "resting_rate"}, {"within": "resting_rate=1.5"}, {"groups": ARMS}])
def test_the_planned_epsilon_never_rises_as_people_are_added(options):
    sizes = [*range(18, 24), *np.geomspace(25, 5000, 12).astype(int)]
    planned = [plan(Request.of(options | {"count": size}), 10).epsilon or np.inf for size in sizes]
    assert all(earlier >= later for earlier, later in pairwise(planned))
    assert planned[-1] < 1


def test_with_no_declared_size_the_limit_is_used_and_no_plan_goes_above_it():
    assert (plan(BY_ARM).epsilon, plan(BY_ARM, 1.234).epsilon, plan(BY_ARM).checks) == (3, 1.234, [])
    assert plan(replace(BY_ARM, count=90)).epsilon is None
    assert 3 < plan(replace(BY_ARM, count=150), 10).epsilon < 10


@pytest.mark.parametrize(("count", "epsilon"), [(90, 3), (400, 0.7)])
def test_the_planner_foretells_the_width_of_the_intervals(count, epsilon):
    request = replace(BY_ARM, count=count)
    runs, (everyone, by_arm) = list(map(by_key, trials(request, epsilon))), typical(request, count, epsilon)
    for planned, group in ((everyone, "all"), (by_arm, "Arm=A")):
        found = np.median([run["resting_rate", "mean", group].within for run in runs])
        assert found == pytest.approx(planned["within"], rel=0.1)
    assert everyone["sampling"] == pytest.approx(2 * 8 / count**0.5, rel=0.1)


def test_epsilon_goes_where_the_wishes_are_tightest():
    tight = Request.of({"count": 400, "within": "resting_rate=1.2,minutes=60"})
    first, rest = parts_of(tight)
    assert ([each.text for each in first.statistics], first.demand({}) > rest.demand({})) == (["resting_rate"], True)
    assert typical(tight, 400, 1)[2]["within"] < 0.9 * typical(Request.of({}), 400, 1)[2]["within"]


def test_where_nothing_can_serve_each_offer_would():
    groups = Groups.of(["Sex=F,M", "Age=cut:40,60"]).text
    found = offers(plan(Request(keep="mean_rate,resting_rate", groups=groups, count=300)))
    assert {each.kind for each in found} == {"fewer", "coarser", "epsilon", "people"}
    assert all(verdict["answered"] for each in found for verdict in each.plan.checks)
    assert all(each.plan.epsilon <= 3 for each in found if each.kind != "epsilon")
    assert offers(plan(replace(BY_ARM, count=600))) == []


def test_a_narrower_request_is_answered_at_a_smaller_epsilon():
    planned = plan(Request(keep="minutes,resting_rate", groups=ARMS, count=1500))
    assert len(found := narrower(planned)) >= 2
    assert all(each.plan.epsilon < planned.epsilon for each in found)
