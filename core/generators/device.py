"""Where torch runs: the choice of device, the fallback to the CPU, and the warm-up. Imports torch only when called."""

import copy
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from ..errors import InputError
from ..privacy.randomness import Randomness
from ..system import nvidia_cards
from .base import Output

if TYPE_CHECKING:
    import torch

DEVICES = ("auto", "cpu", "cuda")
FALLBACK_NOTE = "The GPU ran out of memory or failed, so the run started again on the CPU."
UNUSABLE_NOTE = "A GPU is present but cannot be used, so the CPU did the work."
_ANOTHER_BUILD = "The guide Installing gives the line that fetches a build that fits."
RELEASE_NOTE = "A release always runs on the CPU, so that it never has to start again with new noise."


class NotTogetherError(Exception):
    """No GPU could take these seeds at once. Each should run alone, so that all cores share them."""


def gpu_is_present() -> bool:
    import torch

    with warnings.catch_warnings(action="ignore"):  # torch warns of an old driver; the note says it instead
        return torch.cuda.device_count() > 0  # which, unlike `is_available`, also counts a card behind such a driver


def check_device(wanted: str) -> None:
    if wanted not in DEVICES:
        raise InputError(f"There is no device '{wanted}'. Choose from: {', '.join(DEVICES)}.")
    if wanted == "cuda" and not gpu_is_present():
        cause = f"The GPU cannot be used. {_why_unusable()}" if _card_is_unseen() else "No CUDA device was found."
        raise InputError(f"{cause} Choose auto or cpu.")


def holds_gpu_memory() -> bool:
    """Once CUDA has started, only the end of the process gives all of it back."""
    started = getattr(sys.modules.get("torch.cuda"), "is_initialized", None)  # torch may be absent, or half loaded
    return bool(started and started())


def _card_is_unseen() -> bool:
    hidden_on_purpose = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return not hidden_on_purpose and bool(nvidia_cards()) and not gpu_is_present()


def _why_unusable() -> str:
    import torch

    if torch.version.cuda is None:
        return f"This build of PyTorch has no CUDA, as is usual on Windows. {_ANOTHER_BUILD}"
    return (
        f"This build of PyTorch needs CUDA {torch.version.cuda}, for which the card or its driver may be too old; or "
        f"the card is full. {_ANOTHER_BUILD}"
    )


def device_name(device: "torch.device") -> str:
    import torch

    return f"GPU ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "CPU"


def run_on_device(
    wanted: str,
    sources: Sequence[Randomness],
    attempt: Callable[["torch.device", Sequence[Randomness]], list[Output]],
    *,
    large: bool = True,
) -> list[Output]:
    """Run `attempt`, and again on the CPU if the GPU fails. Fills in the outputs' device.

    `auto` takes the GPU only for `large` work, where it would win. Several `sources` run on the GPU or not at all.

    Nothing of a failed attempt is kept, and the second replays the same draws, so it equals a run that asked for
    the CPU. A release cannot replay, and whether memory runs out may hang on secret draws such as a batch's size:
    drawing again would then favour some noise over other. So a release always runs on the CPU.
    """
    import torch

    check_device(wanted)
    notes: tuple[str, ...] = ()
    unusable = (f"{UNUSABLE_NOTE} {_why_unusable()}",)
    if wanted == "cpu" or (wanted == "auto" and not (large and gpu_is_present())):
        notes = unusable if wanted == "auto" and sources[0].repeatable and _card_is_unseen() else ()
    elif not all(randomness.repeatable for randomness in sources):
        notes = (RELEASE_NOTE,) if wanted == "cuda" else ()
    elif not _gpu_works():
        notes = unusable
    else:
        gpu, rewound = torch.device("cuda"), copy.deepcopy(sources)
        try:
            return [replace(output, device=device_name(gpu)) for output in attempt(gpu, sources)]
        except RuntimeError as error:
            if not _is_the_gpus_fault(error):
                raise
        # Out here the traceback, which held the attempt's tensors, is gone.
        with suppress(RuntimeError):  # a failed GPU may refuse even this
            torch.cuda.empty_cache()
        sources, notes = rewound, (FALLBACK_NOTE,)
    if len(sources) > 1:
        raise NotTogetherError
    cpu = torch.device("cpu")
    return [replace(output, device=device_name(cpu), notes=output.notes + notes) for output in attempt(cpu, sources)]


@cache
def warm_up() -> None:
    """Pay once for what a first run would: importing torch and starting its kernels. Leaves the GPU alone."""
    import torch

    square = torch.ones(8, 8)
    torch.addmm(square, square, square).sigmoid().sum().item()


def _gpu_works() -> bool:
    import torch

    try:
        with warnings.catch_warnings(action="ignore"):
            square = torch.ones(8, 8, device="cuda")
            (square @ square).sum().item()
    except (RuntimeError, AssertionError):  # the second from a build of torch without CUDA
        return False
    return True


def _is_the_gpus_fault(error: RuntimeError) -> bool:
    import torch

    # Only torch's own allocator raises the dedicated class; the driver and cuBLAS say it in words.
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in ("CUDA", "CUBLAS", "cuDNN"))
