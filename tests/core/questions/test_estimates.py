from collections import Counter

import numpy as np
import pytest

from core.errors import InputError, SynthesisError
from core.privacy.randomness import SeededRandomness
from core.privacy.sums import Cube
from core.questions.checks import check
from core.questions.columns import Column
from core.questions.estimating import find
from core.questions.groups import Groups
from core.questions.measuring import Measuring
from core.questions.planner import answer, parts_of
from core.questions.request import Request
from core.questions.respondents import Respondents
from core.questions.sums import Sum
from core.questions.wording import estimate_text
from tests.support.populations import ARMS, MIXED, by_key, population, sample, true_figures

LATENT = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 50_000).T
SKEWED = Respondents(
    {
        "minutes": np.minimum(np.exp(4.1 + LATENT[0]), 1440),
        "resting_rate": 61 + 8 * LATENT[1],
        "episode_length": np.where(LATENT[0] > -1, 3 + np.exp(0.7 * LATENT[0]), np.nan),
    }
)
EVERYTHING = Request(keep=",".join(SKEWED.values), pairs="minutes:resting_rate,minutes:episode_length")
BY_ARM = Request.of({"groups": ARMS})


def coverage(request, everyone, people, epsilon, runs):
    truth, covered = true_figures(request, everyone), Counter()
    for seed in range(runs):
        found = by_key(answer(request, sample(everyone, people, seed), epsilon, SeededRandomness(seed)))
        covered.update(key for key, value in truth.items() if found[key].low <= value <= found[key].high)
    return {key: covered[key] / runs for key in truth}


def test_with_little_noise_the_estimates_are_the_plain_unclipped_figures():
    people = sample(SKEWED, 200, 0)
    found = by_key(answer(EVERYTHING, people, 1000, SeededRandomness(0)))
    minutes, resting = people.values["minutes"], people.values["resting_rate"]
    assert found["minutes", "mean", "all"].value == pytest.approx(minutes.mean(), rel=0.01)
    assert found["minutes", "sd", "all"].value == pytest.approx(minutes.std(ddof=1), rel=0.02)
    correlation = found["minutes:resting_rate", "correlation", "all"].value
    assert correlation == pytest.approx(np.corrcoef(minutes, resting)[0, 1], abs=0.03)
    assert found["people", "count", "all"].value == pytest.approx(200, abs=0.1)
    having = np.sum(people.values["episode_length"] > 0)
    assert found["episode_length", "count", "all"].value == pytest.approx(having, abs=0.1)


@pytest.mark.parametrize(("people", "epsilon"), [(15, 10), (45, 3), (1000, 1)])
def test_intervals_cover_the_populations_figures(people, epsilon):
    assert min(coverage(EVERYTHING, SKEWED, people, epsilon, 300).values()) >= 0.93


@pytest.mark.parametrize(
    ("kind", "people", "epsilon"),
    [("pots", 100, 3), ("children", 45, 3), ("athletes", 1000, 1), ("two arms", 200, 1)]
    + [(kind, 1000, 1) for kind in MIXED],
)
def test_people_unlike_usual_adults_are_covered_with_no_bounds_given(kind, people, epsilon):
    """benchmarks/coverage.py has every cell, over 1,000 runs. Fixed bounds covered none of these."""
    covered = coverage(BY_ARM, population(kind), people, epsilon, 100)
    assert np.mean(list(covered.values())) >= 0.95
    assert min(covered.values()) >= 0.88


@pytest.mark.parametrize(
    ("name", "most", "few"), [("rest_minutes", (6, 2), 200), ("events", (1, 0.3), 40), ("oxygen", (97, 1), 70)]
)
def test_a_few_people_far_beyond_the_found_bounds_widen_the_interval_and_are_named_as_the_obstacle(name, most, few):
    request = Request.of({"keep": name, "daily": "events:0:100::0.5,oxygen:0:100::0.5"})
    rng = np.random.default_rng(0)
    alike = Respondents({name: rng.normal(*most, 50_000).clip(0, 100)})
    mixed = Respondents({name: np.where(rng.random(50_000) < 0.03, few, alike.values[name])})
    assert min(coverage(request, mixed, 1000, 1, 100).values()) >= 0.93

    def obstacles(everyone):
        runs = (answer(request, sample(everyone, 1000, seed), 1, SeededRandomness(seed)) for seed in range(40))
        return Counter(check(request, run)[0].get("obstacle") for run in runs)

    assert obstacles(mixed)["outliers"] >= 30
    assert obstacles(alike)[None] >= 36


def test_a_slope_counts_a_few_people_with_pots_in_a_quiet_group():
    quiet, ill = population("beta blockers"), population("pots")
    arm = quiet.categories["Arm"]
    has_pots = (arm == 1) & (np.arange(len(arm)) % 20 == 0)
    everyone = Respondents(
        {"minutes": np.where(has_pots, ill.values["minutes"], quiet.values["minutes"])}, {"Arm": arm}
    )
    request = Request.of({"model": "minutes~Arm", "covariates": f'["{ARMS}"]'})
    assert min(coverage(request, everyone, 1000, 1, 100).values()) >= 0.9


@pytest.mark.parametrize("kind", ["adults", "children", "pots"])
def test_found_bounds_cost_little(kind):
    ratios = []
    for seed in range(40):
        people = sample(population(kind), 200, seed)
        found = by_key(answer(Request.of({}), people, 3, SeededRandomness(seed)))["resting_rate", "mean", "all"]
        ratios.append(found.within / (1.97 * people.values["resting_rate"].std(ddof=1) / 200**0.5))
    assert np.median(ratios) <= 1.3


@pytest.mark.parametrize(("kind", "piled"), [("pots", True), ("athletes", False)])
def test_the_stewards_bounds_are_called_clipped_and_answer_nothing_where_people_pile_at_them(kind, piled):
    request, people = Request(keep="minutes", bounds="minutes:0:400"), sample(population(kind), 300, 0)
    found = answer(request, people, 3, SeededRandomness(0))
    mean, (verdict,) = by_key(found)["minutes", "mean", "all"], check(request, found)
    assert mean.low < people.values["minutes"].clip(0, 400).mean() < mean.high
    assert (mean.row()["clipped"], "clipped" in mean.label, "clipped" in verdict["label"]) == ("0 to 400", True, True)
    assert (verdict["answered"], verdict.get("obstacle")) == ((False, "bounds") if piled else (True, None))


@pytest.mark.parametrize("people", [0, 1, 2])
@pytest.mark.parametrize("epsilon", [0.001, 1, 1000])
def test_any_group_gets_finite_figures_inside_their_intervals(people, epsilon):
    for seed in range(20):
        for each in answer(EVERYTHING, sample(SKEWED, people, seed), epsilon, SeededRandomness(seed)):
            assert -np.inf < each.low <= (each.low if each.value is None else each.value) <= each.high < np.inf


def test_a_group_of_nobody_keeps_its_row_and_its_interval_and_has_no_value():
    for seed in range(20):
        found = by_key(answer(BY_ARM, sample(population("adults"), 200, seed), 3, SeededRandomness(seed)))
        nobody = found["minutes", "mean", "Arm=other"]
        assert (nobody.value, nobody.low, nobody.high) == (None, 0, 1440)
        assert estimate_text(nobody) == "cannot be told from noise"


@pytest.mark.parametrize("people", [0, 45, 5000])
@pytest.mark.parametrize("options", [{}, {"groups": ARMS, "count": 400, "within": "resting_rate=1"}])
def test_the_sums_spend_all_of_epsilon_and_no_more(people, options):
    request = Request.of(options)
    sums = Measuring(sample(population("adults"), people, 0), 0.7, SeededRandomness(0))
    find(request, parts_of(request), 0.7, 0, sums)
    assert 0.7 - 1e-9 < sum(asked.mechanism.epsilon for asked, _ in sums.published) <= 0.7
    with pytest.raises(SynthesisError):
        sums(Sum(lambda people: {"one more": np.ones(len(people))}, Cube(1e-6)))


def test_a_difference_is_seldom_claimed_where_there_is_none():
    runs = (answer(BY_ARM, sample(population("adults"), 200, seed), 3, SeededRandomness(seed)) for seed in range(100))
    claimed = [not each.low <= 0 <= each.high for run in runs for each in run if each.statistic == "difference"]
    assert np.mean(claimed) <= 0.06


@pytest.mark.parametrize(("more", "groups"), [([], 1 + 6 + 9), (["Site=1,2", "Arm=A,B"], 1 + 12)])
def test_two_columns_are_crossed_and_more_are_each_summed_by_themselves(more, groups):
    request = Request(keep="minutes", groups=Groups.of(["Sex=F,M", "Age=cut:40", *more]).text)
    sex, age = np.repeat([0, 1, 2], [30, 20, 10]), np.repeat([1, 0, 2], [30, 20, 10])
    people = Respondents({"minutes": 50.0 + 20 * sex}, {"Sex": sex, "Age": age, "Site": sex, "Arm": age})
    found = by_key(answer(request, people, 1000, SeededRandomness(0)))
    counts = {group: round(each.value) for (measure, _, group), each in found.items() if measure == "people"}
    assert len(counts) == groups
    assert [counts[each] for each in ("all", "Sex=F", "Age=under 40", "Sex=other")] == [60, 30, 20, 10]
    assert found["minutes", "difference", "Sex=F - Sex=M"].value == pytest.approx(-20, abs=2)


def test_a_value_at_a_cut_goes_up():
    column = Column.parse("HbA1c = cut: 6.5, 5.7")
    found = [column.category({"HbA1c": cell}) for cell in ("5.6", "5.7", "6.5", "", "inf")]
    assert found == ["under 5.7", "5.7 to under 6.5", "6.5 or more", "other", "other"]


def test_equal_requests_are_equal_however_they_were_typed():
    typed = Request(
        keep=" Resting_rate,day_shape,minutes",
        pairs="resting_rate:minutes",
        bounds="minutes:0:600",
        groups="A=x, y",
        split="a=60%, 40",
        within={"minutes": 20},
        count=50,
    )
    assert (Request.of(typed.options), hash(Request.of(typed.options))) == (typed, hash(typed))
    assert typed.names == ["minutes", "resting_rate", "night_rate", "morning_rate", "afternoon_rate", "evening_rate"]
    assert typed.options["pairs"] == "minutes:resting_rate"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"keep": ""}, "No measure"),
        ({"keep": "pulse"}, "no measure 'pulse'"),
        ({"pairs": "minutes:mean_rate"}, "not among the measures"),
        ({"pairs": "minutes:minutes"}, "two different"),
        ({"bounds": "minutes:9:1"}, "a lower and a higher"),
        ({"bounds": "minutes:0:nan"}, "a lower and a higher"),
        ({"within": "minutes=0"}, "above 0"),
        ({"within": "peak_rate=3"}, "not among the measures"),
        ({"shares": "resting_rate>75", "within": "resting_rate>75=15"}, "as 0.15"),
        ({"count": "many"}, "round figure"),
        ({"count": 0}, "cannot be for 0"),
        ({"groups": "Sex"}, "declares no groups"),
        ({"groups": "Sex=F,f"}, "once"),
        ({"groups": "Age=cut:old"}, "different numbers"),
        ({"groups": "Sex=F,M", "split": "Sex=1,2,3"}, "for each of its categories"),
    ],
)
def test_a_bad_request_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        Request.of({"keep": "minutes"} | typed)


def test_a_category_may_hold_an_equals_sign():
    assert Column.parse("Age band=<65,>=65").category({"age band": ">=65"}) == ">=65"
