"""The generator in training. It learns from a discriminator that is already private, which is post-processing."""

import numpy as np
import torch
from torch import Tensor

from ...arrays import Floats, Ints
from ...privacy.randomness import Randomness
from ..base import Plan, Rows
from .detail import Detail
from .discriminator import Discriminator
from .layers import condition
from .network import WIDTH, GeneratorNetwork
from .sampling import sample_rows
from .wear import Wear

BATCH_A_PERSON = 256
LARGEST_BATCH = 16_384
DECAY = 0.1
AVERAGE_POWER = 2.0


class Learner:
    """The generator, its optimiser, and the running average of its weights from which tables are drawn."""

    def __init__(
        self, plan: Plan, wear: Wear, randomness: Randomness, device: torch.device, learning_rate: float
    ) -> None:
        self.device = device
        self.batch = min(BATCH_A_PERSON * plan.people, LARGEST_BATCH)
        self.worn = self.indices(condition(*wear.worn, plan.people))  # a condition for each worn minute
        self._plan, self._wear, self._randomness = plan, wear, randomness
        self._public = randomness.public("generator batches")
        self._network, self._average = GeneratorNetwork(plan, device), GeneratorNetwork(plan, device)
        self._average.shifts = self._network.shifts  # their shrinking steps average them already
        self.detail = Detail(plan, wear, self._network.shifts)
        self._squares = torch.zeros(len(self._network.weights) // WIDTH, 1, device=device)
        self._learning_rate, self._done = learning_rate, 0

    def step(self, discriminator: Discriminator) -> None:
        """One step of RMSProp up the discriminator's score, on conditions drawn from the noisy wear time."""
        conditions = self.worn.index_select(0, self.indices(self._public.integers(len(self.worn), size=self.batch)))
        rows = self._network.forward(conditions, self.floats(self._public.standard_normal(self.batch)))
        gradient = self._network.gradient(rows, discriminator.slopes(conditions, rows.rates)).view(-1, WIDTH)
        self._done += 1
        # One scale for all of a time feature's weights, or those for rare latents would chase noise.
        self._squares.lerp_(gradient.square().sum(1, keepdim=True).div_(WIDTH), max(0.02, 1 / self._done))
        rate = self._learning_rate * (1 - 0.9 * self._done / self._plan.options["steps"])
        weights = self._network.weights
        weights.mul_(1 - rate * DECAY).view(-1, WIDTH).addcdiv_(gradient, self._squares.sqrt().add_(1e-12), value=rate)
        # Later steps count for more. Averaging cancels much of the noise, and chooses no checkpoint.
        self._average.weights.lerp_(weights, (AVERAGE_POWER + 1) / (AVERAGE_POWER + self._done))

    def twins(self, conditions: Tensor) -> Tensor:
        """A generated rate for each private row's condition. The result is as private as those rows.

        The latents are secret: were they known by position, one added row would shift every later row's.
        """
        uniform = self.floats(self._randomness.uniform(len(conditions))).clamp_(1e-6, 1 - 1e-6)
        return self._network.forward(conditions, uniform.mul_(2).sub_(1).erfinv_().mul_(2**0.5)).rates

    def sample(self) -> Rows:
        return sample_rows(self._bpm, self._wear, self._plan.epsilon, self._randomness.public("sampling"))

    def private_columns(self, rows: Rows) -> tuple[Tensor, Tensor]:
        """The rows' conditions and rates as the networks take them."""
        domain = self._plan.domain
        conditions = condition(rows.person, rows.minute, self._plan.people)
        return self.indices(conditions), self.floats((rows.rate - domain.min_bpm) / domain.width)

    def floats(self, values: Floats | Ints) -> Tensor:
        return torch.from_numpy(values.astype(np.float32)).to(self.device)

    def indices(self, values: Ints) -> Tensor:
        return torch.as_tensor(values, dtype=torch.int64, device=self.device)

    def _bpm(self, person: Ints, minute: Ints, latents: Floats) -> Floats:
        conditions = self.indices(condition(person, minute, self._plan.people))
        scaled = self._average.forward(conditions, self.floats(latents)).rates.cpu().numpy().astype(np.float64)
        domain = self._plan.domain
        return domain.clip((domain.min_bpm + domain.width * scaled).round(2))
