"""Several runs with the same parameters, laid side by side so that each tensor operation serves them all.

A GPU takes as long to start a small operation as a large one, so twenty seeds cost it little more than one. The runs
share no weight and no random draw, so each computes what it would alone. A lone run is a lockstep of one.

Weights and sums have a first axis for the run. Rows are flat: each run's in turn, and equally many for all. Conditions
are numbered as if the runs' days followed one another, so a row's condition also says whose weights it meets.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ...arrays import Floats, Ints
from ...privacy.randomness import Randomness
from ..base import Parameters
from .wear import Wear


@dataclass(frozen=True)
class Run:
    """All that differs from seed to seed before training starts."""

    randomness: Randomness
    wear: Wear
    noise: float  # as `Gan.calibrate` found it
    learning_rate: float  # the generator's


@dataclass(frozen=True)
class Lockstep:
    params: Parameters
    runs: Sequence[Run]
    device: torch.device

    def __len__(self) -> int:
        return len(self.runs)

    def floats(self, values: Floats | Ints) -> Tensor:
        return torch.from_numpy(values.astype(np.float32)).to(self.device)

    def indices(self, values: Ints) -> Tensor:
        return torch.as_tensor(values, dtype=torch.int64, device=self.device)

    def column(self, values: Iterable[float]) -> Tensor:
        """A number for each run, to multiply its weights or sums by."""
        return self.floats(np.array(list(values)))[:, None]

    def by_run(self, rows: Tensor) -> Tensor:
        return rows.view(len(self), -1, *rows.shape[1:])

    def condition(self, person: Ints, time: Ints) -> Ints:
        """Within one run. `time` is a minute, or a longer stretch."""
        return time * self.params.people + person

    def conditions(self, own: Sequence[Ints]) -> Tensor:
        """Join each run's conditions, numbered consecutively across the runs."""
        return self.indices(joined(own, apart=self.params.people * self.params.domain.minutes))

    def stretches(self, times: Ints, a_day: int) -> Tensor:
        """For each run, each of `times` and each person: its number, where a day has `a_day` such stretches."""
        through = (np.arange(len(self))[:, None] * a_day + times).reshape(-1, 1)
        return self.indices(self.condition(np.arange(self.params.people), through).ravel())

    def add_gaussian(self, totals: Iterable[Tensor], times_noise: float, *, whole: bool = False) -> Tensor:
        """Each run's total plus its own draws, with a sigma of `times_noise` × its noise. Zeros fill up short ones."""
        noisy = [
            run.randomness.add_gaussian(total, times_noise * run.noise, whole=whole)
            for run, total in zip(self.runs, totals, strict=True)
        ]
        return pad_sequence(noisy, batch_first=True)


def joined(parts: Sequence[np.ndarray], apart: int = 0) -> np.ndarray:
    """Each run's part in turn, filled up with zeros to the longest. Run n's values are raised by n × `apart`."""
    rows = np.zeros((len(parts), max(map(len, parts))), parts[0].dtype)
    for number, (row, part) in enumerate(zip(rows, parts, strict=True)):
        row[: len(part)] = part
        if number and apart:
            row += number * apart
    return rows.ravel()
