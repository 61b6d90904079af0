"""The medical constraints hold in the output of timeblind, whatever the input."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.readings import Readings
from core.data.simulator import simulate
from core.generators.invented.constraints import constrain
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.generators.timeblind import Timeblind
from core.privacy.domain import Domain
from core.privacy.randomness import SeededRandomness

BPM = st.integers(20, 250).map(float) | st.floats(20, 250)


def largest_step(readings):
    return np.abs(np.diff(readings.rate))[np.diff(readings.person) == 0].max(initial=0)


@settings(max_examples=200)
@given(
    rates=st.lists(BPM, max_size=30),
    bounds=st.lists(BPM, min_size=2, max_size=2, unique=True).map(sorted),
    threshold=BPM,
    max_step=st.integers(1, 230),
    minutes=st.sampled_from([1, 2, 10, 60]),
    epsilon=st.sampled_from([0.05, 1, 1000]),
)
def test_any_input_and_settings_give_whole_days_within_the_constraints(
    rates, bounds, threshold, max_step, minutes, epsilon
):
    person, minute = np.divmod(np.arange(len(rates)), minutes)
    readings = Readings.of([str(n) for n in range(len(rates) // minutes + 1)], person, 60 * minute, rates)
    options = {"min_bpm": bounds[0], "max_bpm": bounds[1], "threshold": threshold, "max_step": max_step}
    setting = Setting.of(Timeblind(), epsilon, options=options | Timeblind.quick_options)
    output = synthesise(readings, setting, SeededRandomness(len(rates)), domain=Domain(minutes=minutes)).readings
    assert len(output) == len(output.ids) * minutes > 0
    assert bounds[0] <= output.rate.min() <= output.rate.max() <= bounds[1]
    assert largest_step(output) <= max_step


def test_the_largest_step_binds_on_real_sized_days_and_at_midnight():
    readings = simulate(people=8, days=1, seed=2, per_minute=True)
    free, held = (
        synthesise(readings, Setting.of(Timeblind(), 10, options={"max_step": step}), SeededRandomness(0)).readings
        for step in (230, 4)
    )
    assert largest_step(free) > 15
    assert largest_step(held) == 4
    assert np.array_equal(free.rate > 100, held.rate > 100)


def test_a_curve_that_keeps_the_constraints_is_left_alone():
    rates = np.array([70.0, 75, 95, 101, 121, 110, 100, 90])
    params = Setting.of(Timeblind(), 1, options={"max_step": 20}).parameters(people=1)
    assert constrain(rates, rates > 100, params).tolist() == rates.tolist()
