import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.curves import day_curves, recorded_curves, single_day_curves
from core.data.datasets import Datasets
from core.data.days import summarise_days
from core.data.readings import Readings
from core.data.selection import DayChoice, select
from core.data.simulator import simulate
from core.evaluation.realism import measure_realism
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.importing.importer import read_files
from core.privacy.randomness import SeededRandomness
from core.signals.people import measure_people
from tests.support.real_data import COHORT, needs_real_data
from tests.support.tables import DAY, worn

MINUTE = np.arange(1440)
TWO_FAST_HOURS = worn("a", 0, 1440, np.where(MINUTE // 120 == 5, 130, 70))


def curve(minutes):
    return single_day_curves(TWO_FAST_HOURS.where(np.isin(MINUTE, minutes)))["a"]


@pytest.mark.parametrize(
    "recorded",
    [
        MINUTE % 2 == 0,
        MINUTE % 5 == 0,
        MINUTE % 10 == 0,
        (MINUTE % 5 == 0) | (MINUTE // 120 == 5),  # by the minute during exercise
        (MINUTE % 5 == 0) | (MINUTE > 360),  # less often at night
        np.isin(MINUTE % 20, [0, 1, 4, 12, 16]),
    ],
)
def test_minutes_stand_for_time(recorded):
    readings = TWO_FAST_HOURS.where(recorded)
    (day,) = summarise_days(readings)
    assert (day.readings, day.minutes, day.tachycardia_minutes) == (recorded.sum(), 1440, 120)
    found = measure_people(day_curves(readings))
    assert [found[name][0] for name in ("episodes", "episode_length", "mean_rate")] == [1, 120, 75]


def test_a_longer_gap_is_not_worn_and_a_day_ends_at_midnight():
    found = curve([*range(0, 60, 5), 66, 100, 1431, 1438]).minute.tolist()
    assert found == [*range(60), 66, 100, *range(1431, 1440)]
    assert curve([0, 5, 10]).minute.tolist() == [0, 5, 10]


def test_a_device_that_records_every_minute_and_loses_contact_is_left_as_it_is():
    recorded = MINUTE[MINUTE % 30 < 24]
    assert curve(recorded).minute.tolist() == recorded.tolist()


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(1380, 1500)), min_size=60, max_size=120))
def test_a_day_reads_the_same_alone_as_among_other_days_and_people(rows):
    minutes = np.array([minute for _, minute in rows], int)
    readings = Readings.from_columns([name for name, _ in rows], (DAY * 1440 + minutes) * 60, minutes % 50 + 60)
    for name, days in day_curves(readings).items():
        for day, among in days.items():
            alone = single_day_curves(readings.person_day(name, day))[name]
            assert np.array_equal(alone.whole_day(), among.whole_day(), equal_nan=True)
            recorded = recorded_curves(readings)[name][day]
            assert among.whole_day()[recorded.minute].tolist() == recorded.rate.tolist()
            assert np.all(np.diff(among.minute) > 0)


def test_a_sparse_curve_is_as_realistic_as_itself():
    sparse = single_day_curves(simulate(people=1, days=1, seed=0, per_minute=True).where(slice(None, None, 5)))
    assert measure_realism(sparse.values(), sparse.values()).realistic


def test_a_generator_for_whole_people_is_given_the_time():
    people = Readings.concat([worn(name, 0, 1440, TWO_FAST_HOURS.rate).where(MINUTE % 5 == 0) for name in "abcdef"])
    made = synthesise(people, Setting.of("patients", 1000, options={"keep": "minutes"}), SeededRandomness(0))
    assert next(each.value for each in made.estimates if each.measure == "minutes") == pytest.approx(120, abs=2)


@needs_real_data
@pytest.mark.parametrize(("every", "fewest_days", "within"), [(1, 463, 0.0005), (5, 455, 0.05)])
def test_the_cohort_keeps_its_figures_when_thinned(every, fewest_days, within):
    whole = read_files([COHORT]).readings
    thinned = whole.where(whole.unix_minute % every == 0)
    valid, before = (select(summarise_days(each), DayChoice(), all_days=True) for each in (thinned, whole))
    assert len(before.person_days) == 463
    assert len(set(valid.person_days) & set(before.person_days)) >= fewest_days
    assert measure_people(day_curves(valid.take(thinned)))["minutes"].mean() == pytest.approx(102.7, rel=within)


def test_a_dataset_stored_before_minutes_were_filled_is_counted_anew(workspace):
    stored = Datasets(workspace).add(TWO_FAST_HOURS.where(MINUTE % 5 == 0), "sparse")
    (stored.folder / "days-worn.json").unlink()
    (stored.folder / "days.json").write_text(f'[["a", {DAY}, 288, 288, 24]]')
    (day,) = Datasets(workspace).get(stored.hash).days
    assert (day.minutes, day.tachycardia_minutes) == (1440, 120)
