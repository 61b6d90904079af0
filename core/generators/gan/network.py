"""The generator network. It learns from a discriminator's slopes and never sees a private rate."""

from dataclasses import dataclass

import torch
from torch import Tensor

from ..base import Plan
from .layers import Embedding, through_sigmoid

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
    more than the arithmetic. All weights are one flat vector that starts at zero, with the hidden layer's counted
    from a ladder of soft thresholds.
    """

    def __init__(self, plan: Plan, device: torch.device) -> None:
        self.embedding = Embedding(plan.people, plan.domain.minutes, TIME_GAINS, device)
        self._sizes = [self.embedding.size * WIDTH, WIDTH, WIDTH]
        self.weights = torch.zeros(sum(self._sizes), device=device)
        self._table, self._gains, self._biases = self.weights.split(self._sizes)
        self.shifts = torch.zeros(plan.domain.minutes * plan.people, device=device)  # trained by `Detail`
        self._ladder = torch.linspace(2.5, -2.8, WIDTH, device=device) * STEEPNESS
        # Centred, so that a unit moves its own tail and leaves the median. The first is the constant for the bias.
        self._heights = torch.full_like(self._ladder, UNIT_GAIN)
        self._floors = -UNIT_GAIN * (self._ladder > 0)
        self._heights[0], self._floors[0] = 0, 1

    def forward(self, conditions: Tensor, latents: Tensor) -> Generated:
        embedded = self.embedding.forward(self._table, conditions)
        units = torch.addr(self._ladder + self._biases, latents, STEEPNESS + self._gains).clamp_(-15, 15).sigmoid_()
        hidden = torch.addcmul(self._floors, units, self._heights)
        logits = (embedded * hidden).sum(1).add_(self.shifts.index_select(0, conditions))
        rates = logits.add_(latents, alpha=SPREAD).add_(START).sigmoid_()
        return Generated(conditions, latents, embedded, units, hidden, rates)

    def gradient(self, rows: Generated, slopes: Tensor) -> Tensor:
        """The gradient of the sum of slope × rate, laid out as `weights`."""
        total = torch.empty_like(self.weights)
        table, gains, biases = total.split(self._sizes)
        by_logit = through_sigmoid(slopes, rows.rates)
        self.embedding.backward(rows.conditions, rows.hidden * by_logit[:, None], out=table)
        by_input = through_sigmoid(rows.embedded, rows.units).T
        torch.mul(by_input @ (by_logit * rows.latents), self._heights, out=gains)
        torch.mul(by_input @ by_logit, self._heights, out=biases)
        return total
