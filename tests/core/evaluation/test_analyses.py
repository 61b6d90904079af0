import json

import numpy as np
import pytest
from scipy.stats import spearmanr

from core.data.curves import Curve
from core.evaluation.analyses import RANKING, USUAL_ANALYSES, judge
from core.generators.setting import Setting
from core.signals.people import measure_people

MWEM = Setting.of("mwem", 1)


def run_analyses(raw, trials, setting, threshold=100):
    return judge(measure_people(raw, threshold), [measure_people(trial, threshold) for trial in trials], setting)


def day(*episodes, night=55.0, daytime=75.0):
    rate = np.where(np.arange(1440) < 420, night, daytime)
    for start, length in episodes:
        rate[start : start + length] = 120
    return Curve(np.arange(1440), rate)


def people(*minutes, **levels):
    return {f"p{n}": {0: day((600, each), **levels)} for n, each in enumerate(minutes)}


def findings(raw, trials, setting=MWEM):
    return {finding.name: finding for finding in run_analyses(raw, trials, setting)}


def test_measures_of_a_known_day():
    measures = measure_people({"a": {0: day((600, 10), (700, 20))}, "absent": {}})
    assert measures.ids == ("a",)
    mean = (420 * 55 + 990 * 75 + 30 * 120) / 1440
    assert [measures[name][0] for name in USUAL_ANALYSES if name != RANKING] == pytest.approx(
        [30, mean, 55, 2, 15, (690 * 75 + 30 * 120) / 720 - 55]
    )


def test_a_gap_ends_an_episode_and_no_night_means_no_difference():
    measures = measure_people({"a": {0: Curve(np.array([600, 601, 603]), np.full(3, 130.0))}})
    assert measures["episodes"] == [2]
    assert np.isnan(measures["night_day"]).all()


def test_the_raw_data_itself_keeps_every_analysis():
    raw = people(20, 60, 100, 200)
    assert [finding.kept for finding in findings(raw, [raw] * 5).values()] == [True] * len(USUAL_ANALYSES)


def test_a_right_mean_does_not_hide_wrong_people():
    found = findings(people(20, 60, 100, 200), [people(200, 100, 60, 20)] * 5)
    assert found["minutes"].synthetic == found["minutes"].raw == 95
    assert not found["minutes"].kept
    assert (found["ranking"].synthetic, found["ranking"].kept) == (pytest.approx(-1), False)


def test_new_people_are_judged_by_the_mean_and_cannot_be_ranked():
    found = findings(people(20, 60, 100, 200), [people(90, 100)] * 5, Setting.of("patients", 1))
    assert found["minutes"].kept
    assert (found["ranking"].raw, found["ranking"].kept) == (None, False)


@pytest.mark.parametrize(("bad_runs", "kept"), [(1, True), (2, False)])
def test_four_runs_in_five_must_agree(bad_runs, kept):
    raw = people(20, 60, 100)
    found = findings(raw, [people(20, 60, 100, night=65.0)] * bad_runs + [raw] * (5 - bad_runs))
    assert found["resting_rate"].kept is kept
    assert f"in {5 - bad_runs} of 5 runs" in found["resting_rate"].reason


def test_what_a_generator_invents_is_not_kept_even_where_it_agrees():
    raw = people(20, 60, 100)
    for own_rates, also in ((False, set()), (True, {"mean_rate", "resting_rate"})):
        found = findings(raw, [raw] * 5, Setting.of("timeblind", 1, options={"own_rates": own_rates}))
        assert {name for name, finding in found.items() if finding.kept} == {"minutes", "ranking"} | also


def test_ranking_with_ties_is_spearmans():
    raw, made = (5, 5, 30, 80, 80, 200), (9, 0, 0, 90, 70, 70)
    assert findings(people(*raw), [people(*made)])["ranking"].synthetic == pytest.approx(spearmanr(raw, made)[0])


@pytest.mark.parametrize("trials", [[], [{}]], ids=["no runs", "nobody in the run"])
def test_nothing_is_kept_of_nothing(trials):
    raw = {name: {0: day((500, 9), (600, 9), (700, length))} for name, length in zip("abc", (5, 20, 60), strict=True)}
    found = findings(raw, trials).values()
    assert not any(finding.kept for finding in found)
    json.dumps([vars(finding) for finding in found], allow_nan=False)
