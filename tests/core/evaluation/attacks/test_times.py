import numpy as np

from core.data.simulator import simulated_people
from core.evaluation.attacks.times import is_near, minutes_apart, quantiles, read_times, typical_times
from core.evaluation.attacks.traits import whole_days
from tests.support.attack_data import crowd


def test_times_are_read_off_a_drawn_day():
    rates = np.full((1, 1440), 55.0)
    rates[0, 420:1350] = 78
    rates[0, 1080:1110] = 150
    assert minutes_apart(read_times(rates)[0], np.array([420, 1350, 1095])).max() <= 10


def test_a_flat_or_empty_day_shows_no_times():
    assert np.isnan(read_times(np.array([np.full(1440, 70.0), np.full(1440, np.nan)]))).all()


def test_the_times_read_are_mostly_the_simulators_own():
    curves, _ = crowd()
    read = read_times(whole_days([curve for own in curves.values() for curve in own.values()]))
    schedules = [day for person in simulated_people(people=8, days=12, seed=1).values() for day in person.days]
    assert is_near(read[:, 0], np.array([day.wake for day in schedules])).mean() > 0.7
    into_workout = [
        -10 <= minute - day.workout <= day.workout_minutes + 10
        for minute, day in zip(read[:, 2], schedules, strict=True)
        if day.workout is not None
    ]
    assert np.mean(into_workout) > 0.8


def test_a_typical_time_wraps_around_midnight_and_ignores_an_odd_day():
    times = np.array([[1430.0], [10.0], [0.0], [700.0], [np.nan]])
    typical = typical_times(times, np.array([0, 0, 0, 0, 1]), 2)
    assert typical[0, 0] == 0
    assert np.isnan(typical[1, 0])


def test_quantiles_agree_with_numpy():
    rng = np.random.default_rng(0)
    rates = np.where(rng.random((5, 1440)) < 0.3, np.nan, rng.normal(70, 9, (5, 1440)))
    assert np.array_equal(quantiles(rates, [0.05, 0.9]), np.nanquantile(rates, [0.05, 0.9], axis=1, method="nearest").T)
