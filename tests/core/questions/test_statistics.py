"""Shares, quartiles, models and changes. benchmarks/statistics.py has their coverage in every cell."""

import numpy as np
import pytest

from core.data.clock import ALIGNED_DAY, parse_day
from core.data.person_days import PersonDays
from core.errors import InputError, SynthesisError
from core.evaluation.analyses import judge
from core.generators.setting import Setting
from core.privacy.randomness import SeededRandomness
from core.privacy.sums import Ball, Cube, Diamond
from core.questions.checks import check
from core.questions.estimates import Estimate
from core.questions.estimating import find
from core.questions.measuring import Measuring, respondents
from core.questions.planner import answer, parts_of, plan
from core.questions.request import Request
from core.questions.respondents import Respondents
from core.questions.sums import Sum
from core.questions.wording import estimate_text, shortfalls
from core.signals.people import Measured
from core.signals.registry import MEASURES, MINUTE_MEASURES
from tests.support.populations import ARMS, COVARIATES, by_key, sample, true_figures, with_covariates

DELTA = 1e-6
MODEL = "resting_rate~Age+BMI+Sex"
EVERY = Request(
    keep="Age,Sex", shares="resting_rate>75", quartiles="minutes", model=MODEL, covariates=COVARIATES, groups=ARMS
)


def asking(**options):
    return Request.of({"covariates": COVARIATES, **options})


def runs(request, design, people, epsilon, count):
    for seed in range(count):
        drawn = sample(with_covariates(design), people, seed)
        yield drawn, by_key(answer(request, drawn, epsilon, SeededRandomness(seed), DELTA))


@pytest.mark.parametrize("delta", [0, DELTA])
def test_with_little_noise_each_figure_is_what_numpy_gives(delta):
    people = sample(with_covariates("unequal variances"), 400, 0)
    values, male = people.values, people.categories["Sex"]
    found = by_key(answer(EVERY, people, 1000, SeededRandomness(0), delta))
    table = np.column_stack([np.ones(400), values["Age"], values["BMI"], male])
    slopes = np.linalg.lstsq(table, values["resting_rate"])[0][1:]
    expected = {
        ("resting_rate>75", "share"): np.mean(values["resting_rate"] > 75),
        ("Sex=M", "share"): male.mean(),
        ("Age", "mean"): values["Age"].mean(),
        **{("minutes", name): np.percentile(values["minutes"], rank) for name, rank in (("q25", 25), ("median", 50))},
        **{(f"resting_rate~{name}", "slope"): each for name, each in zip(("Age", "BMI", "Sex=M"), slopes, strict=True)},
    }
    for key, value in expected.items():
        assert found[*key, "all"].value == pytest.approx(value, abs=found[*key, "all"].within / 3), key
    assert ("resting_rate>75", "difference", "Arm=A - Arm=B") in found


@pytest.mark.parametrize(
    ("options", "design", "people", "epsilon"),
    [
        ({"model": "minutes~Age+BMI+Sex"}, "plain", 1000, 3),
        ({"model": MODEL}, "unequal variances", 1000, 3),
        ({"model": "resting_rate~Age"}, "skewed outcome", 200, 2),
        ({"model": "resting_rate>75~Age+Sex"}, "plain", 1000, 3),
        ({"shares": "resting_rate>82", "quartiles": "minutes,Age"}, "plain", 200, 3),
        ({"quartiles": "Age"}, "plain", 1000, 3),
    ],
)
def test_intervals_cover_the_populations_figures(options, design, people, epsilon):
    request = asking(**options)
    truth, found = true_figures(request, with_covariates(design)), list(runs(request, design, people, epsilon, 120))
    covered = [np.mean([run[key].low <= value <= run[key].high for _, run in found]) for key, value in truth.items()]
    assert (np.mean(covered) >= 0.93, min(covered) >= 0.9) == (True, True)
    assert np.mean([run[key].vague for _, run in found for key in truth]) < 0.1


def test_a_few_night_workers_are_not_clipped_away():
    rng, request = np.random.default_rng(0), Request(keep="night_day,minutes,mean_rate")
    values = {"night_day": rng.normal(18, 6, 50_000) * rng.choice([1, -1], 50_000, p=[0.97, 0.03])}
    people = Respondents(values | {"minutes": rng.gamma(1, 90, 50_000), "mean_rate": rng.normal(77, 8, 50_000)})
    truth = true_figures(request, people)
    found = [by_key(answer(request, sample(people, 1000, seed), 1, SeededRandomness(seed))) for seed in range(60)]
    for key in (("night_day", "mean", "all"), ("night_day", "sd", "all")):
        assert np.mean([run[key].low <= truth[key] <= run[key].high for run in found]) >= 0.9, key


def test_with_no_true_effect_a_slope_is_seldom_claimed():
    found = (each for _, run in runs(asking(model=MODEL), "no effect", 600, 3, 100) for each in run.values())
    assert np.mean([not each.low <= 0 <= each.high for each in found if each.statistic == "slope"]) <= 0.06


@pytest.mark.parametrize("people", [0, 1, 5])
@pytest.mark.parametrize("epsilon", [0.001, 1, 1000])
def test_any_group_gets_finite_figures_inside_their_intervals(people, epsilon):
    for _, found in runs(EVERY, "plain", people, epsilon, 5):
        for each in found.values():
            assert -np.inf < each.low <= (each.low if each.value is None else each.value) <= each.high < np.inf


def test_a_model_takes_gaussian_noise_only_where_that_is_less_and_delta_allows_it():
    def mechanisms(model, delta):
        request, sums = (
            asking(model=model),
            Measuring(sample(with_covariates("plain"), 99, 0), 1, SeededRandomness(0), delta),
        )
        find(request, parts_of(request), 1, delta, sums)
        return type(sums.published[-1][0].mechanism)

    assert [mechanisms(*each) for each in ((MODEL, DELTA), (MODEL, 0), ("resting_rate~Age", DELTA))] == [
        Ball,
        Cube,
        Cube,
    ]


def test_gaussian_sums_share_one_budget_and_cannot_overdraw_it():
    sums = Measuring(Respondents({"x": np.zeros(3)}), 1, SeededRandomness(0), DELTA)
    half = Sum(lambda people: {"x": people.values["x"]}, Ball(1, DELTA, 0.5))
    assert half.noise == pytest.approx(2**0.5 * Ball(1, DELTA).deviation(1))
    sums(half), sums(half)
    with pytest.raises(SynthesisError):
        sums(half)


@pytest.mark.parametrize(("mechanism", "order"), [(Cube(1), np.inf), (Diamond(1), 1), (Ball(1, DELTA), 2)])
def test_each_mechanism_bounds_any_row_and_has_the_noise_that_it_states(mechanism, order):
    rows = np.array([[3, -4, 12.0], [np.inf, 1, np.nan], [0.1, 0.2, -0.2]])
    alone = [
        mechanism.sum(row[None], SeededRandomness(0)) - mechanism.sum(rows[:0], SeededRandomness(0)) for row in rows
    ]
    assert max(np.linalg.norm(each, order) for each in alone) <= 1 + 1e-9
    assert alone[2] == pytest.approx(rows[2], abs=1e-4)
    randomness = SeededRandomness(1)
    noise = [mechanism.sum(rows[:0], randomness) for _ in range(1500)]
    assert np.std(noise) == pytest.approx(mechanism.deviation(3), rel=0.06)


def test_a_change_counts_from_each_persons_own_event_and_keeps_gaps():
    first = parse_day("2024-03-01")
    day, person = (
        np.array([0, 1, 5, 9, 30] * 3 + [ALIGNED_DAY - first + each for each in (3, 4)]),
        np.repeat(range(4), [5, 5, 5, 2]),
    )
    rates = np.array([60, 62, 70, 74, 99] * 3 + [50, 51.0])
    about = [{"Start": "2024-03-03"}, {"Start": "2024-03-07 08:00"}, {}, {"Start": "5"}]
    days = PersonDays(("a", "b", "c", "d"), person, first + day, {"resting_rate": rates}, about)
    by_event = respondents(Request(changes="resting_rate:-14..-1:0..13", event="Start"), days)
    assert by_event.values["resting_rate_change"] == pytest.approx([11, 10, np.nan, 1], nan_ok=True)
    from_the_first_day = respondents(Request(changes="resting_rate:0..1:2..9"), days)
    assert from_the_first_day.values["resting_rate_change"] == pytest.approx([11, 11, 11, np.nan], nan_ok=True)


def test_a_covariate_outside_its_range_is_missing_and_not_clipped():
    days = PersonDays(("a", "b"), np.arange(2), np.zeros(2, int), {}, [{"age": "40"}, {"age": "999"}])
    assert respondents(asking(keep="Age"), days).values["Age"] == pytest.approx([40, np.nan], nan_ok=True)


def test_what_matters_is_the_measures_own_ten_points_or_a_quarter_of_a_predictors_range():
    needed = {each["measure"]: each["needed"] for each in check(EVERY, []) if not each["column"]}
    assert [needed[each] for each in ("minutes", "resting_rate>75", "resting_rate~Sex=M", "Age")] == [30, 0.1, 5, None]
    assert needed["resting_rate~Age"] == pytest.approx(5 / 18)


def test_a_planned_request_of_every_kind_is_answered():
    covariates = COVARIATES.replace("12:70", "14:55")  # a plan takes a range to be ten deviations wide at most
    request = Request.of(EVERY.options | {"keep": "minutes,resting_rate", "count": 1500, "covariates": covariates})
    found = (check(request, run.values()) for _, run in runs(request, "plain", 1500, plan(request).epsilon, 20))
    assert np.mean([all(each["answered"] for each in checks) for checks in found]) >= 0.8


def test_only_what_is_named_is_kept_and_a_request_survives_its_own_text():
    assert [each.text for each in asking(shares="minutes<10").statistics] == ["minutes<10"]
    assert asking(shares="minutes<10").facts == ()
    odd = Request(
        keep="A1c _lab_", model="minutes~Age band+A1c _lab_", covariates='["A1c <lab>=3:20", "Age band=<65,65+"]'
    )
    for request in (
        EVERY,
        odd,
        asking(changes="resting_rate:-14..-1:0..13", event="Start", model="resting_rate_change~Age"),
    ):
        assert Request.of(request.options) == request
    assert "minutes~Age band=65+" in [each.measure for each in odd.questions]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shares": "resting_rate"}, "needs a limit"),
        ({"shares": "resting_rate>fast"}, "needs a limit"),
        ({"shares": "Sex=X"}, "no category"),
        ({"quartiles": "Sex"}, "needs a number"),
        ({"model": "resting_rate"}, "no model"),
        ({"model": "resting_rate~Height"}, "covariate"),
        ({"model": "resting_rate~Age+Age"}, "once"),
        ({"model": "resting_rate~Age,resting_rate~Age+BMI"}, "Two models"),
        ({"changes": "resting_rate:0..13:5..20"}, "one after the other"),
        ({"changes": "resting_rate:-14..-1:0..13"}, "Without an event"),
        ({"changes": "Age:0..1:2..3"}, "one value a person"),
        ({"covariates": "Age"}, "declares no covariate"),
        ({"covariates": "Age=90:18"}, "lowest and highest"),
        ({"covariates": "minutes=0:9"}, "is taken"),
        ({"groups": "Sex=M,F", "model": MODEL}, "two ways"),
    ],
)
def test_a_bad_question_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        asking(**options)


@pytest.mark.parametrize(
    ("statistic", "unit", "figures", "text"),
    [
        ("slope", "bpm", (-0.00042, -0.000615, -0.000225), "-0.00042 bpm (-0.00062 to -0.00022)"),
        ("share", "points", (0.3, 0.155, 0.445), "30% (15 to 45)"),
        ("difference", "points", (0.3, 0.155, 0.445), "30 points (15 to 45)"),
    ],
)
def test_a_figure_is_shown_in_its_own_unit_however_small(statistic, unit, figures, text):
    value, low, high = figures
    shown = Estimate(measure="m", statistic=statistic, value=value, low=low, high=high, label="", unit=unit)
    assert estimate_text(shown) == text


def test_a_question_that_the_setting_leaves_out_is_not_blamed_on_noise():
    _, found = next(runs(asking(keep="resting_rate"), "unequal variances", 200, 3, 1))
    checks = check(asking(keep="resting_rate", groups=ARMS, quartiles="minutes"), found.values())
    assert [each.get("obstacle") for each in checks] == [None, "setting", "setting"]
    assert all("does not measure" in each for each in shortfalls(checks))


def test_only_a_mean_that_was_asked_for_is_judged_by_the_groups_mean():
    request = asking(keep="Age", model="resting_rate~steps+BMI", changes="hrv:0..1:2..3")
    same = Measured(("a",), dict.fromkeys([*MEASURES, *request.names], np.ones(1)))
    found = {each.name: each for each in judge(same, [same], Setting.answering(request, 1))}
    assert found.keys() - MINUTE_MEASURES.keys() == {"ranking", "hrv_change"}
    assert found["hrv_change"].kept
    assert found["resting_rate"].reason == "Its mean was not asked for."
