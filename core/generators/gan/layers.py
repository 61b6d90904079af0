"""What the networks are built from. Each sees its condition, a person and a time of day, through an Embedding."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from .lockstep import Lockstep

SLOT_MINUTES = 5


class Embedding:
    """A linear layer from a person's time features to a vector. A run's weights are (features, people × width).

    The features are a constant and triangular bumps at several spacings. A row touches few weights, so what it
    teaches is not drowned by the noise on all the others.
    """

    def __init__(self, lockstep: Lockstep, gains: Mapping[int, float]) -> None:
        """`gains` maps each spacing in minutes, or 0 for the constant, to the height of its bumps."""
        people, minutes = lockstep.params.people, lockstep.params.domain.minutes
        centres = (np.arange(math.ceil(minutes / SLOT_MINUTES))[:, None] + 0.5) * SLOT_MINUTES
        levels = [
            gain * (1 - abs(centres / spacing - np.arange(math.ceil(minutes / spacing) + 1))).clip(min=0)
            if spacing
            else np.full_like(centres, gain)
            for spacing, gain in gains.items()
        ]
        self.features = lockstep.floats(np.hstack(levels)).expand(len(lockstep), -1, -1)
        runs, slots, features = self.features.shape
        self.size = features * people
        self._slots = runs * slots * people
        self._by_feature, self._by_slot = (runs, features, -1), (runs, slots, -1)
        self.slot_of = lockstep.stretches(np.arange(minutes) // SLOT_MINUTES, slots)  # by condition, as is the next
        self.squared_norms = self.features.square().sum(2).repeat_interleave(people)[self.slot_of]

    def forward(self, weights: Tensor, conditions: Tensor) -> Tensor:
        table = torch.bmm(self.features, weights.view(self._by_feature))
        return table.view(self._slots, -1).index_select(0, self.slot_of.index_select(0, conditions))

    def backward(self, conditions: Tensor, output_gradients: Tensor) -> Tensor:
        """The gradient of each run's weights, summed over its rows."""
        table = sum_by(self.slot_of.index_select(0, conditions), output_gradients, self._slots)
        return torch.bmm(self.features.mT, table.view(self._by_slot)).flatten(1)


def sum_by(groups: Tensor, values: Tensor, size: int) -> Tensor:
    """The sum of each group's rows, in a fixed order of addition so that a seeded run repeats."""
    sums = values.new_zeros((size, *values.shape[1:]))
    if values.is_cuda:  # index_add_ adds in any order there
        return sums.index_put_((groups,), values, accumulate=True)
    return sums.index_add_(0, groups, values)


def through_sigmoid(gradients: Tensor, outputs: Tensor) -> Tensor:
    """Gradients by a sigmoid's inputs from those by its outputs, in one pass."""
    return torch.ops.aten.sigmoid_backward(gradients, outputs)


def weighted_sums(weights: Tensor, rows: Tensor) -> Tensor:
    """(runs, rows) and (runs, rows, width) to (runs, width)."""
    return torch.bmm(weights[:, None], rows)[:, 0]
