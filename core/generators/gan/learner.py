"""The generator in training. It learns from a discriminator that is already private, which is post-processing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from ...arrays import Floats, Ints
from ..base import Rows
from .detail import Detail
from .discriminator import Discriminator
from .lockstep import Lockstep, joined
from .network import WIDTH, GeneratorNetwork
from .sampling import sample_rows

BATCH_A_PERSON = 256
LARGEST_BATCH = 16_384
DECAY = 0.1
AVERAGE_POWER = 2.0


class Learner:
    """Each run's generator, its optimiser, and the running average of its weights from which tables are drawn."""

    def __init__(self, lockstep: Lockstep) -> None:
        self.lockstep = lockstep
        self._batch = min(BATCH_A_PERSON * lockstep.params.people, LARGEST_BATCH)
        self._worn = [lockstep.condition(*run.wear.worn) for run in lockstep.runs]  # one for each worn minute
        self._public = [run.randomness.public("generator batches") for run in lockstep.runs]
        self._network = GeneratorNetwork(lockstep)
        self._average = torch.zeros_like(self._network.weights)
        self.detail = Detail(lockstep, self._network.shifts)
        self._weights = self._network.weights.view(len(lockstep), -1, WIDTH)
        self._squares = torch.zeros_like(self._weights[..., :1])
        self._learning_rates = lockstep.column(run.learning_rate for run in lockstep.runs)[..., None]
        self._done = 0

    def step(self, discriminator: Discriminator) -> None:
        """One step of RMSProp up the discriminator's score, on conditions drawn from the noisy wear time."""
        draws = zip(self._worn, self._public, strict=True)
        conditions = self.lockstep.conditions([worn[rng.integers(len(worn), size=self._batch)] for worn, rng in draws])
        latents = self.lockstep.floats(joined([rng.standard_normal(self._batch) for rng in self._public]))
        rows = self._network.forward(conditions, latents)
        gradient = self._network.gradient(rows, discriminator.slopes(conditions, rows.rates)).view_as(self._weights)
        self._done += 1
        # One scale for all of a time feature's weights, or those for rare latents would chase noise.
        self._squares.lerp_(gradient.square().sum(2, keepdim=True).div_(WIDTH), max(0.02, 1 / self._done))
        pace = 1 - 0.9 * self._done / self.lockstep.params.options["steps"]
        change = gradient.div_(self._squares.sqrt().add_(1e-12)).sub_(self._weights, alpha=DECAY)
        self._weights.addcmul_(change, self._learning_rates, value=pace)
        # Later steps count for more. Averaging cancels much of the noise, and chooses no checkpoint.
        self._average.lerp_(self._network.weights, (AVERAGE_POWER + 1) / (AVERAGE_POWER + self._done))

    def twins(self, conditions: Tensor, sizes: Sequence[int]) -> Tensor:
        """A generated rate for each private row's condition. The result is as private as those rows.

        `sizes` are each run's rows, before any filling up. The latents are secret: were they known by position, one
        added row would shift every later row's.
        """
        draws = [run.randomness.uniform(size) for run, size in zip(self.lockstep.runs, sizes, strict=True)]
        uniform = self.lockstep.floats(joined(draws)).clamp_(1e-6, 1 - 1e-6)
        return self._network.forward(conditions, uniform.mul_(2).sub_(1).erfinv_().mul_(2**0.5)).rates

    def private_columns(self, rows: Rows) -> tuple[Tensor, Tensor]:
        """The rows' conditions and rates as the networks take them, once for each run."""
        lockstep, domain = self.lockstep, self.lockstep.params.domain
        conditions = lockstep.conditions([lockstep.condition(rows.person, rows.minute)] * len(lockstep))
        return conditions, lockstep.floats((rows.rate - domain.min_bpm) / domain.width).repeat(len(lockstep))

    def sample(self, number: int) -> Rows:
        """The table of one run."""
        run, params = self.lockstep.runs[number], self.lockstep.params
        alone = replace(self.lockstep, runs=[run])
        network = GeneratorNetwork(alone)
        network.weights.copy_(self._average[number])
        network.shifts.copy_(self._network.shifts[number])  # their shrinking steps average them already

        def bpm(person: Ints, minute: Ints, latents: Floats) -> Floats:
            scaled = network.forward(alone.conditions([alone.condition(person, minute)]), alone.floats(latents)).rates
            rates = params.domain.min_bpm + params.domain.width * scaled.cpu().numpy().astype(np.float64)
            return params.domain.clip(rates.round(2))

        return sample_rows(bpm, run.wear, params.epsilon, run.randomness.public("sampling"))
