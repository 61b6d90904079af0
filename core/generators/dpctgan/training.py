"""DP-SGD for the discriminator."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from ..base import Rows
from ..gan.detail import DETAIL_SHARE, Detail
from ..gan.discriminator import Discriminator
from ..gan.layers import sum_by
from ..gan.learner import Learner
from ..gan.lockstep import joined

CLIP = 0.3
DETAIL_CLIP = 0.03  # of the bounds' width
LEARNING_RATE = 10.0


def train(learner: Learner, rows: Rows, sampling_rates: Sequence[float]) -> Iterator[None]:
    lockstep, detail = learner.lockstep, learner.detail
    runs = list(zip(lockstep.runs, sampling_rates, strict=True))
    discriminator = Discriminator(lockstep)
    conditions, rates = learner.private_columns(rows)
    step_size = LEARNING_RATE * lockstep.params.people * CLIP / math.sqrt(1 - DETAIL_SHARE)
    step_sizes = lockstep.column(step_size / (rate * run.wear.total) for run, rate in runs)
    seen = lockstep.column(rate * math.sqrt(DETAIL_SHARE) for rate in sampling_rates)
    steps = int(lockstep.params.options["steps"])
    for _ in range(steps):
        batches = [run.randomness.poisson_batch(len(rows), rate) for run, rate in runs]
        sizes = [len(batch) for batch in batches]
        picked = lockstep.indices(joined(batches, apart=len(rows)))
        present = lockstep.floats(joined([np.ones(size) for size in sizes]))
        chosen, real = conditions.index_select(0, picked), rates.index_select(0, picked)
        sums = bounded_sums(discriminator, detail, chosen, real, learner.twins(chosen, sizes), present)
        # Sensitivity: a row adds one pair, which moves its run's sums by at most 1 in L2.
        # Budget: one of the `steps` sampled Gaussian sums that `noise` was calibrated for. An empty batch gets it too.
        own = (each[: discriminator.size + cells] for each, cells in zip(sums, detail.sizes, strict=True))
        gradient, slopes = lockstep.add_gaussian(own, 1).split([discriminator.size, detail.size], dim=1)
        discriminator.ascend(gradient, step_sizes)
        learner.step(discriminator)
        detail.step(slopes / seen, steps)
        yield


def bounded_sums(
    discriminator: Discriminator, detail: Detail, conditions: Tensor, real: Tensor, generated: Tensor, present: Tensor
) -> Tensor:
    """Both critics' clipped gradients as one vector for each run, in which a pair's part has a norm of at most 1.

    `present` is 1 for a pair of the run's batch, and 0 for one that only fills it up to the largest.
    """
    gradient = clipped_sum(discriminator, conditions, real, generated, present)
    # The linear critic's gradient for a pair is its difference in rate, in the pair's own cell.
    differences = (real - generated).div_(DETAIL_CLIP).clamp_(-1, 1).mul_(present)
    slopes = sum_by(detail.cells(conditions), differences, len(gradient) * detail.size).view(-1, detail.size)
    return torch.cat([gradient.mul_(math.sqrt(1 - DETAIL_SHARE) / CLIP), slopes.mul_(math.sqrt(DETAIL_SHARE))], dim=1)


def clipped_sum(
    discriminator: Discriminator, conditions: Tensor, real: Tensor, generated: Tensor, present: Tensor
) -> Tensor:
    """The sum of each pair's gradient of log sigmoid(real score - generated score), clipped to CLIP."""
    pairs = discriminator.compare(conditions, real, generated)
    # min(f, CLIP / norm) is f × min(1, CLIP / (f × norm)). Every operand has the shape (pairs,).
    factors = pairs.margins.neg().sigmoid_().minimum(CLIP / discriminator.gradient_norms(pairs).add_(1e-6))
    return discriminator.gradient(pairs, factors.mul_(present))
