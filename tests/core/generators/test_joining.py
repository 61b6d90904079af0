"""New people's facts and events: a researcher's own script on people.csv gives nearly the released figures."""

import io

import numpy as np
import pandas as pd
import pytest

from core.data.person_days import PersonDays
from core.data.simulator import simulate
from core.data.simulator.people import BPM_A_BMI, BPM_A_YEAR, TREATMENT_BPM
from core.errors import InputError
from core.generators.patients.windows import Calendar
from core.generators.setting import Setting
from core.generators.synthesis import person_days_of, respondents_of, synthesise
from core.privacy.randomness import SeededRandomness
from core.questions.request import Request
from core.studies.release.matching import matches
from core.studies.release.tables import people_csv
from tests.support.populations import by_key

COVARIATES = '["Age=18:80", "BMI=15:50", "Sex=F,M"]'
DIAGNOSIS = "Diagnosis=Control,Hyperthyroidism"


@pytest.fixture(scope="module")
def wearers():
    return simulate(people=300, days=4, seed=8, per_minute=True, groups=True)


def released(wearers, epsilon=20, **options):
    setting = Setting.of("patients", epsilon, options={"covariates": COVARIATES, "days": 4, **options})
    made = synthesise(wearers, setting, SeededRandomness(1))
    days = person_days_of(made.readings, setting)
    matching = matches(setting.request, made.estimates, respondents_of(days, setting))
    return by_key(made.estimates), pd.read_csv(io.BytesIO(people_csv(days, setting.request))), matching


def test_the_simulated_effects_are_found_and_the_file_gives_them_again(wearers):
    found, table, matching = released(
        wearers,
        keep="Age",
        shares="resting_rate>70",
        quartiles="minutes",
        model="resting_rate~Age+BMI+Sex",
        changes="resting_rate:-14..-1:0..13",
        event="Start",
        groups=DIAGNOSIS,
    )
    x = np.column_stack([table.Age, table.BMI, table.Sex == "M", np.ones(len(table))])
    slopes, ill = np.linalg.lstsq(x, table.resting_rate)[0], table[table.Diagnosis == "Hyperthyroidism"]
    scripted = {
        ("resting_rate~Age", "slope", "all"): (slopes[0], BPM_A_YEAR),
        ("resting_rate~BMI", "slope", "all"): (slopes[1], BPM_A_BMI),
        ("resting_rate~Sex=M", "slope", "all"): (slopes[2], 0),
        ("resting_rate_change", "mean", "Diagnosis=Hyperthyroidism"): (ill.resting_rate_change.mean(), TREATMENT_BPM),
        ("resting_rate>70", "share", "all"): ((table.resting_rate > 70).mean(), None),
        ("minutes", "median", "all"): (table.minutes.median(), None),
    }
    for key, (figure, truth) in scripted.items():
        assert figure == pytest.approx(found[key].value, abs=found[key].within / 2), key
        assert truth is None or found[key].low <= truth <= found[key].high, key
    assert np.mean(list(matching.values())) > 0.9
    assert (set(table.Start), table.Age.between(18, 80).all(), table.BMI.nunique() > 50) == ({3}, True, True)


def test_columns_that_are_summed_each_by_itself_match_in_the_file_too(wearers):
    groups = f'["{DIAGNOSIS}", "Sex=F,M", "Age=18:80,cut:45", "BMI=cut:25"]'
    found, table, matching = released(wearers, 50, keep="resting_rate,Age", groups=groups)
    means = [is_matched for each, is_matched in matching.items() if each.statistic == "mean"]
    assert (len(means), np.mean(means) > 0.85) == (18, True)
    assert ((table.Age < 45) == (table["Age group"] == "under 45")).all()
    young = found["people", "count", "Age=under 45"]
    assert (table.Age < 45).sum() == pytest.approx(young.value, abs=5)


def test_facts_alone_can_be_asked_for(wearers):
    found, table, _ = released(wearers, keep="Age,Sex")
    assert table.Age.mean() == pytest.approx(found["Age", "mean", "all"].value, abs=1)


@pytest.mark.parametrize(
    ("changes", "event", "days", "about"),
    [
        ("minutes:-14..-1:0..13", "Start", [0, 1, 2, 3], {"Start": "3"}),
        ("minutes:-30..-29:90..90", "Start", [0, 1, 120, 121], {"Start": "31"}),
        ("minutes:3..6:7..13", "", [0, 5, 6, 7], {}),
    ],
)
def test_new_people_live_in_both_windows(changes, event, days, about):
    calendar = Calendar.of(Request(changes=changes, event=event), 4)
    assert (calendar.days.tolist(), calendar.about) == (days, about)
    with pytest.raises(InputError, match="more days"):
        Calendar.of(Request(changes=changes, event=event), 1)


@pytest.mark.parametrize("end", [0, 600])
def test_the_median_matches_where_a_quartile_lies_in_a_pile_at_the_end_of_the_range(end):
    rng = np.random.default_rng(0)
    values = np.abs(end - rng.exponential(20, 400) * (rng.random(400) > 0.3))
    days = PersonDays.unnamed(400, np.arange(400), np.zeros(400, np.int64), {"mvpa": values})
    setting = Setting.of("patients", 20, options={"quartiles": "mvpa", "daily": "mvpa:0:600"})
    made = synthesise(days, setting, SeededRandomness(0))
    median = by_key(made.estimates)["mvpa", "median", "all"]
    new = respondents_of(made.readings, setting).values["mvpa"]
    assert np.median(new) == pytest.approx(median.value, abs=median.within / 2)
