"""Seeds that train together give what each would alone."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from core.generators.dpctgan import DpCtgan
from core.generators.gan.learner import Learner
from core.generators.patectgan import PateCtgan
from core.privacy.randomness import SeededRandomness
from tests.support.gans import Recording, lockstep_of, parameters_of, run_of, two_people_rows

pytestmark = pytest.mark.parametrize("generator", [DpCtgan(), PateCtgan()], ids=lambda generator: generator.name)
devices = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])


def assert_alike(table, other, device):
    gaps = np.abs(table.rate - other.rate)
    # A GPU rounds otherwise for another size of tensor, which can tip a teacher's vote.
    assert gaps.max() < 0.022 if device == "cpu" else gaps.mean() < 0.2


def trained(generator, runs, device="cpu", steps=20):
    learner = Learner(lockstep_of(generator, *runs, device=device, steps=steps))
    list(generator.train(learner, two_people_rows()))
    return learner


def unlike_runs(source=SeededRandomness):
    """Their wear gives each its own cells, teachers and sampling rate."""
    return [
        run_of(source(seed), rows_a_minute=rows, noise=noise, learning_rate=rate)
        for seed, (rows, noise, rate) in enumerate([(2, 1.0, 0.03), (12, 0.3, 0.01), (1, 2.0, 0.02)])
    ]


@devices
def test_runs_that_differ_in_everything_learn_what_each_would_alone(generator, device):
    together = trained(generator, unlike_runs(), device)
    assert len(set(together.detail.sizes)) == 3
    for number, run in enumerate(unlike_runs()):
        alone = trained(generator, [run], device).sample(0)
        assert_alike(together.sample(number), alone, device)


def test_each_run_draws_the_noise_that_it_would_alone(generator):
    together, alone = unlike_runs(Recording), unlike_runs(Recording)
    trained(generator, together, steps=4)
    for beside, by_itself in zip(together, alone, strict=True):
        trained(generator, [by_itself], steps=4)
        assert len(beside.randomness.gaussians) == 4
        assert beside.randomness.gaussians == by_itself.randomness.gaussians
        assert beside.randomness.batch_rates == by_itself.randomness.batch_rates


@devices
@pytest.mark.parametrize(("steps", "rows"), [(0, None), (20, None), (3, 0)], ids=["untrained", "trained", "no rows"])
def test_whole_runs_give_each_seeds_table_and_epsilon(generator, device, steps, rows):
    params, every = parameters_of(generator, steps=steps), two_people_rows()
    rows = every.one_day(every.person[:rows], every.minute[:rows], every.rate[:rows])

    def outputs(*seeds):
        sources = list(map(SeededRandomness, seeds))
        return generator.in_lockstep(rows, params, lambda share, preview: None, torch.device(device), sources)

    for seed, beside in enumerate(outputs(0, 1, 2)):
        (alone,) = outputs(seed)
        assert (beside.epsilon, beside.delta, beside.notes) == (alone.epsilon, alone.delta, alone.notes)
        assert np.array_equal(beside.rows.minute, alone.rows.minute)
        assert_alike(beside.rows, alone.rows, device)


def test_more_runs_take_no_more_products_of_matrices(generator):
    class Counting(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            calls[operation.overloadpacket.__name__] += 1
            return operation(*args, **kwargs or {})

    def products(runs):
        calls.clear()
        with Counting():
            trained(generator, [run_of() for _ in range(runs)], steps=2)
        return calls["bmm"]

    calls = Counter()
    assert products(5) == products(1) > 0


def test_seeds_go_together_only_on_a_gpu_and_where_it_wins(generator, pretend_gpu, monkeypatch):
    def numbers(device, people, steps=300):
        return generator.seeds_together(replace(parameters_of(generator, steps=steps), device=device, people=people))

    assert (numbers("auto", 4), numbers("cuda", 4), numbers("auto", 45)) == (range(6, 101), range(1, 101), range(1, 9))
    assert not any([numbers("cpu", 4), numbers("auto", 0), numbers("auto", 500), numbers("auto", 4, steps=0)])
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert not numbers("auto", 4)
