"""What the networks are built from. Each sees its condition, a person and a time of day, through an Embedding."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from ...arrays import Ints

SLOT_MINUTES = 5


class Embedding:
    """A linear layer from a person's time features to a vector. Its weights are (features, people × width).

    The features are a constant and triangular bumps at several spacings. A row touches few weights, so what it
    teaches is not drowned by the noise on all the others. Conditions are numbered by `condition`.
    """

    def __init__(self, people: int, minutes: int, gains: Mapping[int, float], device: torch.device) -> None:
        """`gains` maps each spacing in minutes, or 0 for the constant, to the height of its bumps."""
        self.people = people
        centres = (np.arange(math.ceil(minutes / SLOT_MINUTES))[:, None] + 0.5) * SLOT_MINUTES
        levels = [
            gain * (1 - abs(centres / spacing - np.arange(math.ceil(minutes / spacing) + 1))).clip(min=0)
            if spacing
            else np.full_like(centres, gain)
            for spacing, gain in gains.items()
        ]
        self.features = torch.tensor(np.hstack(levels), dtype=torch.float32, device=device)
        self.size = self.features.shape[1] * people
        self._slots = len(self.features) * people
        slot_of = condition(np.arange(people), np.arange(minutes)[:, None] // SLOT_MINUTES, people)
        self.slot_of = torch.as_tensor(slot_of.ravel(), device=device)  # by condition, as is the next
        self.squared_norms = self.features.square().sum(1).repeat_interleave(people)[self.slot_of]

    def forward(self, weights: Tensor, conditions: Tensor) -> Tensor:
        table = self.features @ weights.view(self.features.shape[1], -1)
        return table.view(self._slots, -1).index_select(0, self.slot_of.index_select(0, conditions))

    def backward(self, conditions: Tensor, output_gradients: Tensor, out: Tensor) -> None:
        """Writes the gradient of the weights, summed over the rows."""
        table = sum_by(self.slot_of.index_select(0, conditions), output_gradients, self._slots)
        torch.mm(self.features.T, table.view(len(self.features), -1), out=out.view(self.features.shape[1], -1))


def condition(person: Ints, minute: Ints, people: int) -> Ints:
    return minute * people + person


def sum_by(groups: Tensor, values: Tensor, size: int) -> Tensor:
    """The sum of each group's rows, in a fixed order of addition so that a seeded run repeats."""
    sums = values.new_zeros((size, *values.shape[1:]))
    if values.is_cuda:  # index_add_ adds in any order there
        return sums.index_put_((groups,), values, accumulate=True)
    return sums.index_add_(0, groups, values)


def through_sigmoid(gradients: Tensor, outputs: Tensor) -> Tensor:
    """Gradients by a sigmoid's inputs from those by its outputs, in one pass."""
    return torch.ops.aten.sigmoid_backward(gradients, outputs)
