"""DP-SGD for the discriminator."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor

from ...privacy.randomness import Randomness
from ..base import Plan, Rows
from ..gan.detail import DETAIL_SHARE, Detail
from ..gan.discriminator import Discriminator
from ..gan.layers import sum_by
from ..gan.learner import Learner

CLIP = 0.3
DETAIL_CLIP = 0.03  # of the bounds' width
LEARNING_RATE = 10.0


def train(
    learner: Learner,
    rows: Rows,
    plan: Plan,
    *,
    sampling_rate: float,
    divisor: float,
    noise: float,
    randomness: Randomness,
) -> Iterator[None]:
    discriminator = Discriminator(plan, learner.device)
    conditions, rates = learner.private_columns(rows)
    step_size = LEARNING_RATE * plan.people / divisor
    steps = int(plan.options["steps"])
    for _ in range(steps):
        batch = learner.indices(randomness.poisson_batch(len(rows), sampling_rate))
        chosen = conditions.index_select(0, batch)
        sums = bounded_sums(discriminator, learner.detail, chosen, rates.index_select(0, batch), learner.twins(chosen))
        # Sensitivity: a row adds one pair, which moves `sums` by at most 1 in L2.
        # Budget: one of the `steps` sampled Gaussian sums that `noise` was calibrated for. An empty batch gets it too.
        gradient, slopes = randomness.add_gaussian(sums, noise).split([len(discriminator.weights), learner.detail.size])
        discriminator.ascend(gradient, step_size * CLIP / math.sqrt(1 - DETAIL_SHARE))
        learner.step(discriminator)
        learner.detail.step(slopes / (sampling_rate * math.sqrt(DETAIL_SHARE)), steps)
        yield


def bounded_sums(
    discriminator: Discriminator, detail: Detail, conditions: Tensor, real: Tensor, generated: Tensor
) -> Tensor:
    """Both critics' clipped gradients as one vector, scaled so that a pair's part has a norm of at most 1."""
    gradient = clipped_sum(discriminator, conditions, real, generated)
    # The linear critic's gradient for a pair is its difference in rate, in the pair's own cell.
    slopes = sum_by(detail.cells(conditions), (real - generated).div_(DETAIL_CLIP).clamp_(-1, 1), detail.size)
    return torch.cat([gradient.mul_(math.sqrt(1 - DETAIL_SHARE) / CLIP), slopes.mul_(math.sqrt(DETAIL_SHARE))])


def clipped_sum(discriminator: Discriminator, conditions: Tensor, real: Tensor, generated: Tensor) -> Tensor:
    """The sum of each pair's gradient of log sigmoid(real score - generated score), clipped to CLIP."""
    pairs = discriminator.compare(conditions, real, generated)
    # min(f, CLIP / norm) is f × min(1, CLIP / (f × norm)). Every operand has the shape (pairs,).
    factors = pairs.margins.neg().sigmoid_().minimum(CLIP / discriminator.gradient_norms(pairs).add_(1e-6))
    return discriminator.gradient(pairs, factors)
