"""A comparison's seeds on a pretended GPU, with the test in the place of a worker's main thread."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from core.comparisons.comparison import Comparison
from core.comparisons.design import Design
from core.data.selection import DayChoice
from core.data.simulator import simulate
from core.generators.gan.method import Gan
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.privacy.randomness import SeededRandomness
from core.runs.jobs import Priority, State
from core.runs.service import Runs
from core.runs.worker import _RunningJob

SEEDS = 7
ANY_NUMBER = range(1, 100)


@pytest.fixture
def runs(workspace):
    return Runs(workspace)


@pytest.fixture
def comparison(runs):
    dataset = runs.datasets.add(simulate(people=4, days=1, seed=1, per_minute=True), "simulated")
    design = Design.of([Setting.of("dpctgan", 1, options={"steps": 3})], [1, 5], runs=SEEDS)
    comparison = Comparison(dataset, design, DayChoice(), DayChoice())
    comparison.start(runs)
    return comparison


@pytest.fixture
def locksteps(pretend_gpu, monkeypatch):
    """The device and the number of seeds of each. The CPU does the GPU's work."""
    seen, in_lockstep = [], Gan.in_lockstep

    def noted(self, rows, params, progress, device, sources):
        seen.append((device.type, len(sources)))
        return in_lockstep(self, rows, params, progress, torch.device("cpu"), sources)

    monkeypatch.setattr(Gan, "in_lockstep", noted)
    monkeypatch.setattr("core.runs.worker._give_way", lambda niceness: None)
    monkeypatch.setattr(_RunningJob, "takes_other_seeds", True)  # undone after the test
    return seen


def work_once(runs):
    _RunningJob(runs, "pool-0", None, *runs.queue.claim("pool-0", slots=1)).run()


def claim_seeds(runs, together=ANY_NUMBER, worker="pool-0", slots=1):
    task, priority = runs.queue.claim(worker, slots=slots)
    return [task, *runs.queue.claim_other_seeds(task, worker, priority, together)]


def states(runs, specs):
    return [job.state for job in runs.jobs([spec.task for spec in specs])]


def test_one_settings_seeds_train_as_one_and_each_is_cached_under_its_own_seed(runs, comparison, locksteps):
    first, second = comparison.repeats.values()
    work_once(runs)
    assert locksteps == [("cuda", SEEDS)]
    assert (states(runs, first), states(runs, second)) == ([State.DONE] * SEEDS, [State.QUEUED] * SEEDS)
    readings = comparison.dataset.readings(first[0].selection)
    for spec in first:
        cached = runs.cache.synthesis(spec)
        alone = synthesise(readings, spec.setting, SeededRandomness(spec.seed), device="cpu")
        assert (cached.device, cached.guarantee) == ("GPU (Test card)", alone.guarantee)
        np.testing.assert_allclose(cached.readings.rate, alone.readings.rate, atol=0.022)
    assert len(list(runs.cache.folder(first[0].task).parent.iterdir())) == SEEDS  # no draft is left


def test_a_run_on_screen_does_not_wait_for_other_seeds(runs, comparison, locksteps):
    runs.want("tab", comparison.tasks, Priority.NOW)
    work_once(runs)
    assert locksteps == [("cpu", 1)]


def test_without_a_gpu_each_seed_is_left_for_any_worker(runs, comparison, locksteps, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    work_once(runs)
    assert locksteps == [("cpu", 1)]
    assert [job.state for job in runs.jobs(comparison.tasks)].count(State.QUEUED) == 2 * SEEDS - 1


@pytest.mark.parametrize("fault", ["old driver", "out of memory"])
def test_seeds_that_the_gpu_cannot_take_go_back_for_all_workers(runs, comparison, locksteps, monkeypatch, fault):
    with monkeypatch.context() as failing:
        if fault == "old driver":
            failing.setattr("core.generators.device._gpu_works", lambda: False)
        else:
            failing.setattr(Gan, "in_lockstep", Mock(side_effect=torch.OutOfMemoryError("full")))
        work_once(runs)
    assert {job.state for job in runs.jobs(comparison.tasks)} == {State.QUEUED}
    work_once(runs)
    assert locksteps == [("cpu", 1)]


def test_a_commands_worker_takes_only_its_own_seeds(runs, comparison):
    first, _ = comparison.repeats.values()
    runs.want("command", [spec.task for spec in first[:2]], Priority.STUDY)
    task, priority = runs.queue.claim("pool-0", slots=1, owner="command")
    (other,) = runs.queue.claim_other_seeds(task, "pool-0", priority, ANY_NUMBER, "command")
    assert other.key == first[1].task.key


def test_data_erased_while_the_gpu_is_looked_for_leaves_nothing(runs, comparison, locksteps, monkeypatch, workspace):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: runs.delete_dataset(comparison.dataset.hash) or 1)
    work_once(runs)
    assert not list(workspace.folder("cache").iterdir())


def test_a_failure_fails_all_the_seeds_and_no_others(runs, comparison, locksteps, monkeypatch):
    monkeypatch.setattr(Gan, "in_lockstep", lambda *_: np.zeros(2**50))
    work_once(runs)
    first, second = comparison.repeats.values()
    assert (states(runs, first), states(runs, second)) == ([State.FAILED] * SEEDS, [State.QUEUED] * SEEDS)


@pytest.mark.parametrize(("together", "taken"), [(range(1, 4), 3), (range(7, 9), 7), (range(8, 9), 1), (range(0), 1)])
def test_seeds_are_taken_in_order_and_only_in_a_number_that_pays(runs, comparison, together, taken):
    first, _ = comparison.repeats.values()
    assert [task.key for task in claim_seeds(runs, together)] == [spec.task.key for spec in first[:taken]]
    assert states(runs, first).count(State.RUNNING) == taken


def test_a_less_urgent_seed_and_another_selection_stay_behind(runs, comparison):
    (spec, *_), _ = comparison.repeats.values()
    fewer = replace(spec.selection, person_days=spec.selection.person_days[1:])
    runs.want("guess", [replace(spec, seed=99).task], Priority.IDLE)
    runs.want("other", [replace(spec, selection=fewer, seed=98).task], Priority.STUDY)
    assert len(claim_seeds(runs)) == SEEDS


def test_seeds_together_take_one_slot_and_go_on_while_any_is_wanted(runs, comparison):
    first, _ = comparison.repeats.values()
    claim_seeds(runs)
    assert len(claim_seeds(runs, worker="pool-1", slots=2)) == SEEDS
    runs.want("tab", [first[3].task], Priority.NOW)
    comparison.cancel(runs)
    assert (runs.queue.report("pool-0", 0.5), runs.queue.report("pool-1", 0.5)) == (Priority.NOW, None)
    assert runs.job(first[3].task).progress == 0.5


def test_a_cancelled_job_brings_no_other_seeds_along(runs, comparison):
    task, priority = runs.queue.claim("pool-0", slots=1)
    runs.queue.cancel([task])
    assert runs.queue.claim_other_seeds(task, "pool-0", priority, ANY_NUMBER) == []
