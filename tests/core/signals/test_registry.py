import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.activity import ACTIVE, AT_REST, STILL, activity_of
from core.data.curves import Curve
from core.data.readings import Readings
from core.signals.people import measure_curves
from core.signals.registry import MINUTE_MEASURES
from core.signals.summarising import summarise

MINUTE = np.arange(1440)


def known_day(lift=0):
    """Asleep at 45 until 06:00, then 75, with 10 minutes at 120 while moving and 20 at 130 while still."""
    rate = np.where(MINUTE < 360, 45.0, 75.0) + lift
    rate[600:610], rate[800:820] = 120, 130
    return Curve(MINUTE, rate, activity_of(MINUTE, MINUTE // 10 == 60))


def test_every_measure_of_a_known_day():
    mean = (360 * 45 + 1050 * 75 + 1200 + 2600) / 1440
    found = measure_curves([[known_day()] * 2], 100, MINUTE_MEASURES)
    assert {name: values[0] for name, values in found.items()} == pytest.approx(
        {
            "minutes": 30,
            "mean_rate": mean,
            "resting_rate": 45,
            "peak_rate": 130,
            "episodes": 2,
            "episode_length": 15,
            "night_day": 75 + (450 + 1100) / 720 - 45,
            "sustained_episodes": 1,
            "slow_minutes": 360,
            "minute_variation": (30 + 2 * 45 + 2 * 55) / 1439,
            "day_variation": 0,
            "night_rate": 45 - mean,
            "morning_rate": 75 + 450 / 360 - mean,
            "afternoon_rate": 75 + 1100 / 360 - mean,
            "evening_rate": 75 - mean,
            "wear_minutes": 1440,
            "rest_minutes": 20,
            "active_minutes": 10,
            "still_rate": (350 * 45 + 1040 * 75 + 2600) / 1410,
        }
    )


def test_days_count_equally_and_their_deviation_is_the_sample_one():
    found = measure_curves(
        [[Curve(MINUTE, np.full(1440, 60.0)), Curve(MINUTE[:9], np.full(9, 80.0))]], 100, MINUTE_MEASURES
    )
    assert (found["mean_rate"][0], found["day_variation"][0]) == pytest.approx((70, 200**0.5))
    assert found["wear_minutes"][0] == (1440 + 9) / 2


def test_only_measures_that_say_so_are_ever_undefined():
    found = measure_curves([[Curve(MINUTE[:1], np.array([70.0]))]], 100, MINUTE_MEASURES)
    assert {name: bool(np.isnan(found[name][0])) for name in found} == {
        name: measure.may_be_undefined for name, measure in MINUTE_MEASURES.items()
    }


def test_a_persons_measures_do_not_depend_on_anyone_else():
    people = [[known_day(lift)] * (1 + lift % 3) for lift in range(70)]
    together = measure_curves(people, 100, MINUTE_MEASURES)
    for place in (0, 5, 69):
        alone = measure_curves([people[place]], 100, MINUTE_MEASURES)
        assert np.array_equal(
            [each[0] for each in alone.values()], [each[place] for each in together.values()], equal_nan=True
        )


@given(st.dictionaries(st.integers(0, 40), st.sampled_from([False] * 9 + [True]), min_size=25))
def test_rest_takes_eleven_minutes_that_are_known_to_be_still(moving):
    minutes = sorted(moving)
    slow = [
        ACTIVE
        if moving[minute]
        else AT_REST
        if all(moving.get(minute - back) is False for back in range(11))
        else STILL
        for minute in minutes
    ]
    flags = np.array([moving[minute] for minute in minutes])
    assert activity_of(np.array(minutes), flags).tolist() == slow


def test_days_keep_their_place_in_time_and_the_roster_outlives_a_choice_of_rows():
    seconds = 86_400 * np.array([10, 14, 12])
    days = summarise(Readings.of(["a", "b", "c"], [0, 0, 2], seconds, [60, 80, 500], about={"c": {"Sex": "F"}}))
    assert (days.person.tolist(), days.day.tolist(), days.about) == ([0, 0, 2], [10, 14, 12], [{}, {}, {"Sex": "F"}])
    later = MINUTE_MEASURES["mean_rate"].of(days.where(days.day > 10))
    assert np.array_equal(later, [80, np.nan, 220], equal_nan=True)
    assert MINUTE_MEASURES["mean_rate"].of(days.only(["a", "c"])).tolist() == [70, 220]
