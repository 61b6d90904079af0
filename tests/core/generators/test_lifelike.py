"""The public model of a day, and the people who are fitted from it."""

from functools import cache

import numpy as np
import pytest

from benchmarks.day_features import shape_features, valid_days, wear_features
from core.data.activity import ACTIVE, activity_of
from core.data.curves import day_curves
from core.data.days import VALID_DAY_MINUTES
from core.generators.patients.candidates import TRAITS, Candidates, Lives
from core.generators.patients.day_model import fitted_model
from core.generators.patients.people import make_people
from core.generators.setting import Setting
from core.generators.synthesis import as_new_people, respondents_of
from core.importing.importer import read_files
from core.questions.estimates import PEOPLE, Estimate
from core.questions.estimating import Findings
from tests.support.real_data import FITABASE, needs_real_data


def candidates(people, days, width=1):
    rng = np.random.default_rng(0)
    return Candidates.of(width * rng.standard_normal((people, TRAITS)), days, rng)


def lives(some, minutes=1440):
    return Lives(some, fitted_model(), minutes, every_day=True)


def new_people(figures, people=60, having=None, **options):
    """The rows and the measures of people fitted to these means and spreads."""
    setting = Setting.of("patients", 1, options={"keep": ",".join(figures), **options})
    estimates = [Estimate(measure=PEOPLE, statistic="count", value=people, low=people - 1, high=people + 1, label="")]
    for name, figure in figures.items():
        for statistic, value in zip(("mean", "sd", "count"), (*figure, having), strict=True):
            if value is not None:
                estimates.append(
                    Estimate(
                        measure=name, statistic=statistic, value=value, low=value - 0.1, high=value + 0.1, label=""
                    )
                )
    rng = np.random.default_rng(0)
    rows = make_people(setting.request, Findings(estimates, {}), setting.parameters(people=0), rng, lambda *_: None)
    return rows, respondents_of(as_new_people(rows), setting).values


def curves(rows):
    return [list(own.values()) for own in day_curves(as_new_people(rows)).values()]


@cache
def usual_week():
    return new_people({"mean_rate": (77, 8), "active_minutes": (250, 90)})[0]


@pytest.mark.parametrize(
    "figures",
    [
        pytest.param({"minutes": (480, 190), "mean_rate": (95, 8), "resting_rate": (74, 7)}, id="children"),
        pytest.param({"minutes": (45, 30), "mean_rate": (60, 6), "resting_rate": (43, 4)}, id="athletes"),
        pytest.param({"minutes": (520, 160), "mean_rate": (93, 8), "resting_rate": (64, 7)}, id="POTS"),
        pytest.param({"minutes": (4, 7), "mean_rate": (63, 6), "resting_rate": (54, 6)}, id="beta blockers"),
        pytest.param({"minutes": (90, 160)}, id="a long tail"),
        pytest.param({"wear_minutes": (1390, 45), "minutes": (100, 90)}, id="worn day and night"),
        pytest.param({"wear_minutes": (760, 80), "minutes": (100, 90)}, id="worn by day"),
    ],
)
def test_the_file_with_its_gaps_matches_the_estimates_of_unusual_people(figures):
    _, found = new_people(figures)
    for name, (mean, spread) in figures.items():
        assert found[name].mean() == pytest.approx(mean, abs=0.1 * spread), name
        assert found[name].std(ddof=1) == pytest.approx(spread, rel=0.2), name


@pytest.mark.parametrize("having", [60, 30])
def test_as_many_people_have_a_measure_as_in_the_data(having):
    _, found = new_people({"night_day": (28, 5)}, having=having)
    assert np.count_nonzero(~np.isnan(found["night_day"])) == pytest.approx(having, abs=3)
    assert np.nanmean(found["night_day"]) == pytest.approx(28, abs=0.5)


def test_people_miss_days_and_minutes_unless_the_number_of_days_is_given():
    week = usual_week()
    assert {len(days) for days in curves(week)} >= {4, 5, 6, 7}
    assert week.day.max() == 6
    assert np.mean([len(day) < 1440 for days in curves(week) for day in days]) > 0.5
    for days in (1, 9):
        rows, _ = new_people({"mean_rate": (77, 8)}, people=10, days=days)
        assert [len(own) for own in curves(rows)] == [days] * 10


def test_rest_is_what_a_reader_of_the_file_would_find():
    week = usual_week()
    moving = week.activity == ACTIVE
    for person in range(60):
        own = week.person == person
        assert np.array_equal(week.activity[own], activity_of(1440 * week.day[own] + week.minute[own], moving[own]))


@pytest.mark.parametrize("minutes", [4, 1440])
def test_every_day_is_valid_however_odd_the_person(minutes):
    odd = lives(candidates(150, 2, width=4), minutes)
    assert odd.worn.sum(axis=1).min() >= min(VALID_DAY_MINUTES, minutes)
    assert np.isfinite(odd.rates).all()


def test_even_the_least_diligent_have_the_first_day_and_another():
    odd = Lives(candidates(200, 7, width=4), fitted_model(), 4, every_day=False)
    assert np.bincount(odd.person).min() == 2
    assert np.count_nonzero(odd.day == 0) == 200


def test_a_candidate_lives_the_same_days_in_any_company():
    everyone = candidates(5, 3)
    together, alone = lives(everyone), lives(everyone[3:4])
    for table in ("rates", "worn", "moving"):
        assert np.array_equal(getattr(together, table)[together.person == 3], getattr(alone, table))


def test_midnight_is_a_minute_like_any_other():
    steps = np.abs(np.diff(lives(candidates(300, 2)).rates.reshape(300, -1))).mean(axis=0)
    assert steps[1439] < 1.25 * steps[1430:1439].mean()


@needs_real_data
def test_the_shipped_model_has_the_days_that_it_was_fitted_to():
    real, _ = valid_days(read_files([FITABASE]).readings)
    made = lives(candidates(300, 1))
    for features in (shape_features, wear_features):
        wanted, found = features(real), features(np.where(made.worn, made.rates, np.nan))
        assert ((found.mean() - wanted.mean()) / wanted.std()).abs().max() < 0.6
