import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.curves import single_day_curves
from core.data.readings import Readings
from core.generators.mwem import Mwem
from core.generators.mwem.grids import Workload
from core.generators.mwem.model import Model
from core.generators.mwem.sampling import sample_day
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.privacy.domain import Domain, bin_of
from core.privacy.randomness import SeededRandomness

EDGES = Domain().rate_edges(100)
BINS = len(EDGES) - 1


def workout_day(name="a", start=1000, resting=62.0, peak=135.0):
    """Worn from 06:00 to 22:00, eight readings a minute, with one hour at the peak rate."""
    minute = np.arange(360, 1320).repeat(8)
    rate = np.where((minute >= start) & (minute < start + 60), peak, resting)
    noise = np.random.default_rng(start).normal(0, 0.5, len(rate))
    return Readings.of([name], np.zeros(len(rate)), minute * 60, rate + noise)


def run(readings, epsilon, randomness=None, unit="reading", options=None, device="cpu", **how):
    setting = Setting.of(Mwem(), epsilon, unit=unit, options=options)
    return synthesise(readings, setting, randomness or SeededRandomness(0), device=device, **how)


class Recorder(SeededRandomness):
    """Notes what each mechanism was given. With `replay`, it repeats the outcomes of an earlier run."""

    def __init__(self, replay=None):
        super().__init__(0)
        self.calls, self.replay = [], replay

    def laplace_counts(self, counts, scale):
        return self._note(counts, scale, "count", super().laplace_counts(counts, scale))

    def choose(self, scores, scale):
        return self._note(scores, scale, "choice", super().choose(scores, scale))

    def _note(self, values, scale, kind, outcome):
        if self.replay:
            outcome = self.replay.calls[len(self.calls)][3]
        self.calls.append((values, scale, kind, outcome))
        return outcome


@pytest.mark.parametrize("unit", ["reading", "minute"])
@pytest.mark.parametrize("rounds", [1, 3, 7])
def test_one_more_row_costs_at_most_epsilon_and_reaches_the_output_only_through_noise(unit, rounds):
    day = Readings.concat([workout_day("a"), workout_day("b", start=500)])
    neighbour = Readings.concat([day, Readings.of(["a"], [0], [60], [190.0])])
    first = Recorder()
    second = Recorder(replay=first)
    outputs = [run(rows, 2.0, noise, unit, {"rounds": rounds}) for rows, noise in ((day, first), (neighbour, second))]
    assert outputs[0].readings.content_hash == outputs[1].readings.content_hash

    spent = 0.0
    for (values, scale, kind, _), (moved, other_scale, _, _) in zip(first.calls, second.calls, strict=True):
        assert scale == other_scale
        change = np.abs(values - moved)
        spent += (change.sum() if kind == "count" else 2 * change.max()) / scale
    assert 1.9 < spent <= 2.0 + 1e-9


@given(st.integers(1, 60), st.integers(0, 2**32))
def test_errors_match_counting_each_range_by_hand(minutes, seed):
    rng = np.random.default_rng(seed)
    workload = Workload(minutes, EDGES, 100)
    counts, model = rng.poisson(1, (minutes, BINS)), rng.random((minutes, BINS))
    index = rng.integers(len(workload.grids))
    grid = workload.grids[index]
    ranges = [
        (counts - model)[start : start + grid.block, band == 1].sum()
        for start in range(0, minutes, grid.block)
        for band in grid.bands.T
    ]
    assert workload.sizes[index] == len(ranges)
    assert workload.errors(counts, model)[index] == pytest.approx(np.abs(ranges).sum())


@pytest.mark.parametrize("threshold", [100, 87.5, 31, 219])
def test_no_band_straddles_the_threshold(threshold):
    edges = Domain().rate_edges(threshold)
    at, above = bin_of(np.array([threshold, threshold + 0.01]), edges)
    for grid in Workload(60, edges, threshold).grids:
        assert np.all(grid.bands.sum(axis=1) == 1)
        assert grid.bands.shape[1] == 1 or grid.bands[at] @ grid.bands[above] == 0


def test_the_model_meets_counts_that_have_no_noise():
    counts = np.random.default_rng(0).poisson(5, (60, BINS))
    workload, model = Workload(60, EDGES, 100), Model(60, BINS)
    grids = [workload.either_side, workload.rates, workload.grids[3], workload.grids[22]]
    for grid in grids:
        model.observe(grid, grid.answers(counts).astype(int), 0.01)
        model.fit()
    assert model.total == counts.sum()
    for grid in grids:
        assert grid.answers(model.histogram()) == pytest.approx(grid.answers(counts), rel=0.01)


def test_sampling_keeps_the_tail_in_readings_and_most_of_it_in_minute_means():
    histogram = np.full((1440, BINS), 1e-9)
    histogram[:, bin_of(np.array([62.0, 142.0]), EDGES)] = 0.9, 0.1
    minute, rate = sample_day(histogram, 14_400, EDGES, False, np.random.default_rng(0))
    assert len(rate) == 14_400
    assert np.mean(rate > 100) == pytest.approx(0.1, abs=0.01)
    assert np.sum(np.bincount(minute, rate) / np.bincount(minute) > 100) == pytest.approx(144, rel=0.15)


@given(st.integers(0, 80), st.integers(0, 2**32))
def test_under_the_unit_minute_no_minute_comes_twice(total, seed):
    rng = np.random.default_rng(seed)
    minute, _ = sample_day(rng.random((60, 1)) ** 8 * np.ones(BINS) + 1e-9, total, EDGES, True, rng)
    assert len(set(minute)) == len(minute) == min(total, 60)


@pytest.mark.parametrize(("unit", "epsilon"), [("reading", 1.0), ("minute", 10.0)])
def test_each_person_keeps_their_own_workout_level_and_gaps(unit, epsilon):
    day = Readings.concat([workout_day("a", 1000, 62), workout_day("b", 500, 82)])
    curves = single_day_curves(run(day, epsilon, unit=unit).readings)
    for name, start, resting in (("a", 1000, 62), ("b", 500, 82)):
        curve = curves[name]
        assert curve.tachycardia_minutes() == pytest.approx(60, abs=12)
        assert np.median(curve.minute[curve.rate > 100]) == pytest.approx(start + 30, abs=15)
        assert np.median(curve.rate) == pytest.approx(resting, abs=3)
        assert np.mean((curve.minute < 360) | (curve.minute >= 1320)) < 0.03


def test_the_threshold_option_moves_the_bin_edge():
    day = workout_day(resting=86, peak=89)
    curve = single_day_curves(run(day, 5.0, options={"threshold": 87.5}).readings)["a"]
    assert curve.tachycardia_minutes(87.5) == pytest.approx(60, abs=12)


def test_previews_show_everyone_and_raising_cancels():
    class CancelError(Exception):
        pass

    def observer(share, preview):
        if preview:
            raise CancelError(set(preview().person))

    with pytest.raises(CancelError) as cancelled:
        run(Readings.concat([workout_day("a"), workout_day("b")]), 1.0, observer=observer)
    assert cancelled.value.args == ({0, 1},)
