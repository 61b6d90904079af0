"""The generator network. It learns from a discriminator's slopes and never sees a private rate."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .layers import Embedding, through_sigmoid, weighted_sums
from .lockstep import Lockstep

TIME_GAINS = {0: 0.3, 120: 0.3, 30: 0.6, 10: 0.7}
WIDTH = 16  # the output's bias, and a weight for each hidden unit
# Untrained, rates lie about a quarter of the way between the bounds. Both figures are logits.
START = -1.1
SPREAD = 0.25
UNIT_GAIN = 0.4
STEEPNESS = 4.0


@dataclass(frozen=True)
class Generated:
    """The forward pass, with what the backward pass needs."""

    conditions: Tensor
    latents: Tensor
    embedded: Tensor
    units: Tensor
    hidden: Tensor
    rates: Tensor  # 0 and 1 stand for the bounds


class GeneratorNetwork:
    """Maps a condition and a standard normal latent to a rate.

    A hidden layer bends the latent, and the condition's embedding supplies the output layer. So every person and
    time has its own distribution of rates. Gradients are written by hand, since autograd's bookkeeping would cost
    more than the arithmetic. A run's weights are one flat vector that starts at zero, with the hidden layer's counted
    from a ladder of soft thresholds.
    """

    def __init__(self, lockstep: Lockstep) -> None:
        params, device, self._by_run = lockstep.params, lockstep.device, lockstep.by_run
        self.embedding = Embedding(lockstep, TIME_GAINS)
        sizes = [self.embedding.size * WIDTH, WIDTH, WIDTH]
        self.weights = torch.zeros(len(lockstep), sum(sizes), device=device)
        self._table, gains, biases = self.weights.split(sizes, dim=1)
        self._gains, self._biases = gains[:, None], biases[:, None]
        self.shifts = torch.zeros(
            len(lockstep), params.domain.minutes * params.people, device=device
        )  # `Detail` trains it
        self._ladder = torch.linspace(2.5, -2.8, WIDTH, device=device) * STEEPNESS
        # Centred, so that a unit moves its own tail and leaves the median. The first is the constant for the bias.
        self._heights = torch.full_like(self._ladder, UNIT_GAIN)
        self._floors = -UNIT_GAIN * (self._ladder > 0)
        self._heights[0], self._floors[0] = 0, 1

    def forward(self, conditions: Tensor, latents: Tensor) -> Generated:
        embedded = self.embedding.forward(self._table, conditions)
        inputs = torch.addcmul(self._ladder + self._biases, self._by_run(latents[:, None]), STEEPNESS + self._gains)
        units = inputs.flatten(0, 1).clamp_(-15, 15).sigmoid_()
        hidden = torch.addcmul(self._floors, units, self._heights)
        logits = (embedded * hidden).sum(1).add_(self.shifts.view(-1).index_select(0, conditions))
        rates = logits.add_(latents, alpha=SPREAD).add_(START).sigmoid_()
        return Generated(conditions, latents, embedded, units, hidden, rates)

    def gradient(self, rows: Generated, slopes: Tensor) -> Tensor:
        """The gradient of the sum of slope × rate, laid out as `weights`."""
        by_logit = through_sigmoid(slopes, rows.rates)
        table = self.embedding.backward(rows.conditions, rows.hidden * by_logit[:, None])
        by_input = self._by_run(through_sigmoid(rows.embedded, rows.units))
        gains = weighted_sums(self._by_run(by_logit * rows.latents), by_input).mul_(self._heights)
        biases = weighted_sums(self._by_run(by_logit), by_input).mul_(self._heights)
        return torch.cat([table, gains, biases], dim=1)
