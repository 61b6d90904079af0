"""The network that tells real rows from generated ones: DP-CTGAN's discriminator and PATE-CTGAN's student."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .layers import Embedding, through_sigmoid, weighted_sums
from .lockstep import Lockstep

TIME_GAINS = {0: 0.5, 120: 0.4, 30: 0.5, 10: 0.6}
UNITS = 24
# Rungs lie closer where rates are common: evenly on a logarithmic scale.
RUNG_EDGES = (np.geomspace(1, 3.5, UNITS + 1) - 1) / 2.5
RATE_LAYER_GAIN = 0.1  # small, so that this layer takes little of the clipping norm
# Each step forgets this share of the weights. The table follows the latest generator; the rate layer moves slowly.
TABLE_DECAY = 0.2
RATE_LAYER_DECAY = 0.003


@dataclass(frozen=True)
class Comparison:
    """The forward pass on pairs of rows that share a condition, with what the backward pass needs."""

    conditions: Tensor
    margins: Tensor  # the first row's score less the second's
    embedding_gradients: Tensor  # of each margin, by the embedding's output
    rate_layer_gradients: Tensor  # of each margin, by the rate layer's gains and then its biases


class Discriminator:
    """A projection discriminator: a row's score is embedding(person, time) · sigmoid(rate layer(rate)).

    Rates are scaled to [0, 1]. Nothing is shared between rows: no batch norm and no gradient penalty. Weight decay
    keeps it smooth instead. A run's weights are one flat vector that starts at zero, with the rate layer's counted
    from a ladder of soft thresholds.
    """

    def __init__(self, lockstep: Lockstep) -> None:
        self._by_run = lockstep.by_run
        self.embedding = Embedding(lockstep, TIME_GAINS)
        sizes = [self.embedding.size * UNITS, UNITS, UNITS]
        self.size = sum(sizes)
        self.weights = torch.zeros(len(lockstep), self.size, device=lockstep.device)
        self.table, self.gains, self.biases = self.weights.split(sizes, dim=1)
        steepness = 2 / np.diff(RUNG_EDGES)
        ladder = np.stack([steepness, -steepness * (RUNG_EDGES[1:] + RUNG_EDGES[:-1]) / 2])
        self.ladder_gains, self.ladder_biases = lockstep.floats(ladder)

    def compare(self, conditions: Tensor, first: Tensor, second: Tensor) -> Comparison:
        embedded = self.embedding.forward(self.table, conditions)
        (first_units, _), (second_units, _) = self._rate_layer(first), self._rate_layer(second)
        difference = first_units - second_units
        margins = (embedded * difference).sum(1)
        embedded *= RATE_LAYER_GAIN
        by_first, by_second = through_sigmoid(embedded, first_units), through_sigmoid(embedded, second_units)
        by_gains = (by_first * first[:, None]).addcmul_(by_second, second[:, None], value=-1)
        return Comparison(conditions, margins, difference, torch.cat([by_gains, by_first - by_second], dim=1))

    def gradient_norms(self, pairs: Comparison) -> Tensor:
        """The norm of each margin's gradient, without forming it ("ghost clipping").

        A linear layer's gradient for one example is the outer product of its input and its output's gradient,
        whose norm is the product of theirs.
        """
        squared = self.embedding.squared_norms.index_select(
            0, pairs.conditions
        ) * pairs.embedding_gradients.square().sum(1)
        return squared.add_(pairs.rate_layer_gradients.square().sum(1)).sqrt_()

    def gradient(self, pairs: Comparison, factors: Tensor) -> Tensor:
        """The sum over each run's pairs of factor × the margin's gradient, laid out as `weights`."""
        table = self.embedding.backward(pairs.conditions, pairs.embedding_gradients * factors[:, None])
        rate_layer = weighted_sums(self._by_run(factors), self._by_run(pairs.rate_layer_gradients))
        return torch.cat([table, rate_layer], dim=1)

    def ascend(self, gradient: Tensor, step_sizes: Tensor) -> None:
        """One step of gradient ascent with weight decay."""
        self.table.mul_(1 - TABLE_DECAY)
        self.weights[:, -2 * UNITS :].mul_(1 - RATE_LAYER_DECAY)
        self.weights.addcmul_(gradient, step_sizes)

    def slopes(self, conditions: Tensor, rates: Tensor) -> Tensor:
        """How each row's score changes with its rate: all that the generator is told."""
        units, gains = self._rate_layer(rates)
        by_input = through_sigmoid(self.embedding.forward(self.table, conditions), units)
        return weighted_sums(gains, self._by_run(by_input).mT).flatten()

    def _rate_layer(self, rates: Tensor) -> tuple[Tensor, Tensor]:
        gains = self.ladder_gains.add(self.gains, alpha=RATE_LAYER_GAIN)
        biases = self.ladder_biases.add(self.biases, alpha=RATE_LAYER_GAIN)
        inputs = torch.addcmul(biases[:, None], self._by_run(rates[:, None]), gains[:, None])
        # Clamped, since products of vanishing numbers are very slow on a CPU.
        return inputs.flatten(0, 1).clamp_(-15, 15).sigmoid_(), gains
