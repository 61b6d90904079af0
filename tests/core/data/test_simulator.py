import gzip

import numpy as np
import pytest

from core.data.activity import ACTIVE, AT_REST
from core.data.curves import day_curves
from core.data.sample import SAMPLE, SAMPLE_FILE, sample_readings, simulated_cohort
from core.data.simulator import DIAGNOSIS_BPM, FIRST_DAY, simulate, simulated_people
from core.data.simulator.people import BPM_A_BMI, BPM_A_YEAR
from core.errors import InputError
from core.evaluation.metrics import correlation
from core.importing.importer import read_files
from tests.fixtures.make_sample import write_fitabase


def all_curves(readings):
    return [curve for days in day_curves(readings).values() for curve in days.values()]


def lagged(curve, minutes):
    rates = curve.whole_day()
    return correlation(rates[:-minutes], rates[minutes:])


def test_the_shipped_file_still_comes_from_the_simulator():
    assert sample_readings().content_hash == simulate(**SAMPLE).content_hash, "run python -m core.data.sample"
    assert read_files([SAMPLE_FILE]).readings.content_hash == sample_readings().content_hash
    assert SAMPLE_FILE.stat().st_size < 3_000_000


def test_the_file_is_written_in_the_fitabase_layout(tmp_path):
    day = simulate(people=1, days=1, seed=SAMPLE["seed"], per_minute=True)
    write_fitabase(day.where(np.isin(day.unix_minute % 1440, [0, 441, 725])), tmp_path / "day.csv.gz")
    lines = gzip.decompress((tmp_path / "day.csv.gz").read_bytes()).decode().splitlines()
    assert [line.rpartition(",")[0] for line in lines] == [
        "Id,Time",
        "sim-1,3/4/2024 12:00:00 AM",
        "sim-1,3/4/2024 7:21:00 AM",
        "sim-1,3/4/2024 12:05:00 PM",
    ]


def test_the_sample_is_four_people_over_a_week_with_a_late_starter():
    people = day_curves(sample_readings())
    assert [len(days) for days in people.values()] == [7, 7, 7, 7]
    minutes = {name: np.mean([c.tachycardia_minutes() for c in days.values()]) for name, days in people.items()}
    assert minutes.pop("sim-4") > 2 * max(minutes.values())
    assert all(curve.minute[0] > 600 for curve in people["sim-4"].values())


def test_readings_come_every_5_to_15_seconds_with_gaps():
    apart = np.diff(sample_readings().only(["sim-1"]).second)
    assert set(apart[apart < 60]) == {5, 10, 15}
    assert 7 <= np.count_nonzero(apart >= 60) <= 50


@pytest.mark.parametrize("make", [sample_readings, simulated_cohort])
def test_curves_have_the_statistics_of_real_wrist_data(make):
    curves = all_curves(make())[:400]
    low, middle, high = np.percentile([lagged(curve, 1) for curve in curves], [10, 50, 90])
    assert 0.84 <= low < middle < high <= 0.96
    assert 0.1 <= np.median([lagged(curve, 60) for curve in curves]) <= 0.35
    low, high = np.percentile([np.nanmean(np.abs(np.diff(curve.whole_day()))) for curve in curves], [10, 80])
    assert 2.7 <= low < high <= 4.2
    low, middle, high = np.percentile([curve.tachycardia_minutes() for curve in curves], [5, 50, 95])
    assert low <= 15
    assert 40 <= middle <= 75
    assert 150 <= high <= 300


def test_the_true_schedule_shows_in_the_curve():
    arguments = {"people": 6, "days": 3, "seed": 5}
    curves = day_curves(simulate(**arguments, per_minute=True))
    rises, workouts = [], []
    for name, person in simulated_people(**arguments).items():
        for number, day in enumerate(person.days):
            rates = curves[name][FIRST_DAY + number].whole_day()
            if person.wears_at_night:
                rises.append(np.nanmean(rates[day.wake :][:40]) - np.nanmean(rates[: day.wake][-40:]))
            if day.workout is not None:
                workouts.append(np.nanmean(rates[day.workout :][: day.workout_minutes]))
    assert min(rises) > 4
    assert min(workouts) > 98


def test_a_person_depends_on_the_seed_and_not_on_the_size_of_the_cohort():
    def first(people, seed):
        return simulate(people=people, days=1, seed=seed, per_minute=True).only(["sim-1"]).content_hash

    assert first(1, seed=3) == first(5, seed=3) != first(5, seed=4)


def test_an_empty_cohort_is_refused():
    with pytest.raises(InputError, match="at least one person"):
        simulate(people=0, days=1, seed=0)


def test_the_diagnoses_lie_a_known_distance_apart_and_activity_changes_no_reading():
    arguments = {"people": 24, "days": 1, "seed": 3, "per_minute": True}
    plain, full = simulate(**arguments), simulate(**arguments, groups=True, activity=True)
    assert np.array_equal(simulate(**arguments, activity=True).rate, plain.rate)
    ill = np.array([full.about[name]["Diagnosis"] != "Control" for name in full.ids])
    age, bmi = (np.array([float(full.about[name][column]) for name in full.ids]) for column in ("Age", "BMI"))
    shift = full.rate - plain.rate - (BPM_A_YEAR * age + BPM_A_BMI * bmi)[full.person]
    assert ill.sum() == 12
    assert shift[ill[full.person]].mean() - shift[~ill[full.person]].mean() == pytest.approx(DIAGNOSIS_BPM, abs=0.05)
    assert full.rate[full.activity == ACTIVE].mean() > full.rate[full.activity == AT_REST].mean() + 20
