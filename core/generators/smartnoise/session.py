"""Watching a library that has no callbacks, prints as it likes, and draws from global random generators."""

import io
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from ..base import Rows, RunProgress


class Session:
    """One run of SmartNoise. `printed` holds what it wrote, which never reaches the real stdout."""

    def __init__(self, progress: RunProgress, seed: int) -> None:
        self.seed = seed
        self.printed = io.StringIO()
        self.interruption: BaseException | None = None  # what `progress` raised: a cancel, not a library failure
        self._progress = progress
        self._stdout = sys.stdout
        self._share = 0.0

    @contextmanager
    def contained(self, device: str) -> Iterator[None]:
        """Seeded and silent inside; the process's random generators are as they were afterwards."""
        import torch

        python_state, numpy_state = random.getstate(), np.random.get_state()
        # Left to itself, fork_rng starts every card, and fails on one that this torch cannot use.
        forked = torch.random.fork_rng([torch.cuda.current_device()] if device == "cuda" else [], device_type="cuda")
        try:
            with warnings.catch_warnings(action="ignore"), redirect_stdout(self.printed), forked:
                random.seed(self.seed)
                np.random.seed(self.seed)
                torch.manual_seed(self.seed)
                yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)

    def report(self, share: float, preview: Callable[[], Rows] | None = None) -> None:
        self._share = min(1.0, max(self._share, share))
        try:
            with redirect_stdout(self._stdout):
                self._progress(self._share, preview)
        except BaseException as error:
            self.interruption = error
            raise


def after_each_call(model: Any, method: str, action: Callable[[int], None]) -> None:
    """Run `action` with the number of calls so far, whenever this one model's method returns."""
    original = getattr(model, method)
    calls = 0

    def watched(*args: Any, **kwargs: Any) -> Any:
        nonlocal calls
        result = original(*args, **kwargs)
        calls += 1
        action(calls)
        return result

    setattr(model, method, watched)
