"""DP-SGD for the discriminator."""

from collections.abc import Iterator

from torch import Tensor

from ...privacy.randomness import Randomness
from ..base import Plan, Rows
from ..gan.discriminator import Discriminator
from ..gan.learner import Learner

CLIP = 0.3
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
    for _ in range(int(plan.options["steps"])):
        batch = learner.indices(randomness.poisson_batch(len(rows), sampling_rate))
        chosen = conditions[batch]
        gradient = clipped_sum(discriminator, chosen, rates[batch], learner.twins(chosen))
        # Sensitivity: a row adds one pair, whose gradient has a norm of at most CLIP.
        # Budget: one of the `steps` sampled Gaussian sums that `noise` was calibrated for. An empty batch gets it too.
        gradient = randomness.add_gaussian(gradient, noise * CLIP)
        discriminator.ascend(gradient, step_size)
        learner.step(discriminator)
        yield


def clipped_sum(discriminator: Discriminator, conditions: Tensor, real: Tensor, generated: Tensor) -> Tensor:
    """The sum of each pair's gradient of log sigmoid(real score - generated score), clipped to CLIP."""
    pairs = discriminator.compare(conditions, real, generated)
    # min(f, CLIP / norm) is f × min(1, CLIP / (f × norm)). Every operand has the shape (pairs,).
    factors = pairs.margins.neg().sigmoid_().minimum(CLIP / discriminator.gradient_norms(pairs).add_(1e-6))
    return discriminator.gradient(pairs, factors)
