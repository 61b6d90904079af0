import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from core.errors import InputError
from core.generators.base import Output, Rows
from core.generators.device import FALLBACK_NOTE, RELEASE_NOTE, UNUSABLE_NOTE, check_device, run_on_device
from core.generators.smartnoise.session import Session
from core.privacy.randomness import SecureRandomness, SeededRandomness


def draws(device, randomness):
    return Output(rows=Rows.one_day(np.zeros(3, int), np.arange(3), randomness.uniform(3)), epsilon=1, notes=("own",))


def run_one(wanted, randomness, attempt, **options):
    return run_on_device(wanted, [randomness], lambda device, sources: [attempt(device, *sources)], **options)[0]


def failing_on_gpu(error):
    def attempt(device, randomness):
        output = draws(device, randomness)
        if device.type == "cuda":
            raise error
        return output

    return attempt


def test_without_a_gpu_auto_is_the_cpu_and_cuda_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    output = run_one("auto", SeededRandomness(0), draws)
    assert (output.device, output.notes) == ("CPU", ("own",))
    with pytest.raises(InputError, match="No CUDA device"):
        check_device("cuda")
    with pytest.raises(InputError, match="auto, cpu, cuda"):
        check_device("tpu")


def test_a_gpu_is_used_and_named_unless_overridden(pretend_gpu):
    assert run_one("auto", SeededRandomness(0), draws).device == "GPU (Test card)"
    assert run_one("cpu", SeededRandomness(0), draws).device == "CPU"


def test_a_small_run_takes_the_gpu_only_when_told_to(pretend_gpu):
    assert run_one("auto", SeededRandomness(0), draws, large=False).device == "CPU"
    assert run_one("cuda", SeededRandomness(0), draws, large=False).device == "GPU (Test card)"


@pytest.mark.parametrize("wanted", ["auto", "cuda"])
@pytest.mark.parametrize("error", [RuntimeError("The NVIDIA driver is too old"), torch.OutOfMemoryError("full")])
def test_a_gpu_that_is_present_but_unusable_gives_the_cpu_and_a_note(pretend_gpu, monkeypatch, wanted, error):
    monkeypatch.setattr(torch, "ones", Mock(side_effect=error))
    output = run_one(wanted, SeededRandomness(0), failing_on_gpu(AssertionError("ran on the GPU")))
    assert (output.device, output.notes[1].startswith(UNUSABLE_NOTE)) == ("CPU", True)


@pytest.mark.parametrize(("cuda", "cause"), [(None, "has no CUDA"), ("13.0", "needs CUDA 13.0")])
def test_a_card_that_torch_does_not_see_is_named_with_the_cause(monkeypatch, cuda, cause):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr("core.generators.device.nvidia_cards", lambda: ("GPU-1",))
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    monkeypatch.setattr(torch.version, "cuda", cuda)
    assert cause in run_one("auto", SeededRandomness(0), draws).notes[1]
    assert run_one("cpu", SeededRandomness(0), draws).notes == ("own",)
    with pytest.raises(InputError, match=cause):
        check_device("cuda")


def test_smartnoise_on_the_cpu_leaves_a_card_with_an_old_driver_alone(pretend_gpu, monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_rng_state", Mock(side_effect=RuntimeError("driver too old")))
    with pytest.raises(RuntimeError), torch.random.fork_rng():
        pass
    before = torch.get_rng_state()
    with Session(lambda *_: None, seed=1).contained("cpu"):
        torch.rand(1)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    "error",
    [
        RuntimeError("CUDA error: no kernel image"),
        torch.OutOfMemoryError("full"),
        RuntimeError("CUDA error: out of memory"),
    ],
)
def test_a_failure_of_the_gpu_gives_the_cpus_result_and_a_note(pretend_gpu, error):
    output = run_one("auto", SeededRandomness(1), failing_on_gpu(error))
    assert (output.device, output.notes) == ("CPU", ("own", FALLBACK_NOTE))
    assert np.array_equal(output.rows.rate, run_one("cpu", SeededRandomness(1), draws).rows.rate)


@pytest.mark.parametrize(("wanted", "notes"), [("auto", ("own",)), ("cuda", ("own", RELEASE_NOTE))])
def test_a_release_never_touches_the_gpu(pretend_gpu, wanted, notes):
    output = run_one(wanted, SecureRandomness(), failing_on_gpu(AssertionError("ran on the GPU")))
    assert (output.device, output.notes) == ("CPU", notes)


def test_other_failures_are_not_hidden(pretend_gpu):
    with pytest.raises(RuntimeError, match="shapes differ"):
        run_one("auto", SeededRandomness(0), failing_on_gpu(RuntimeError("shapes differ")))


def test_describing_the_gans_loads_no_heavy_library():
    script = (
        "import sys, core.generators.device, core.generators.dpctgan, core.generators.patectgan;"
        "print(*{'torch', 'dp_accounting', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.cuda
def test_a_real_allocation_failure_falls_back():
    def greedy(device, randomness):
        torch.empty(2**45 if device.type == "cuda" else 1, device=device)
        return draws(device, randomness)

    assert FALLBACK_NOTE in run_one("cuda", SeededRandomness(0), greedy).notes
