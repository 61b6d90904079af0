"""DP-CTGAN: a GAN, conditional on person and time of day, whose discriminator learns by DP-SGD.

Neighbours: one row (a reading, or one minute's mean) added or removed. The roster is public.
Wear time, 10% of ε: discrete Laplace noise on each person's total and on their counts in blocks of the day, each
of sensitivity 1. The output's size and times, the generator's conditions, the sampling and learning rates and the
gradient's divisor and the cells come from these counts alone.
The other 90% of ε and all of δ go to one count and to training, which the accountant composes.
The count: Gaussian noise on each person's minutes above the threshold, of sensitivity 1. The sample is bent to meet it.
Training: a fixed number of steps, each on a Poisson batch. Every row in the batch is paired
with a generated row of the same person and time. The pair's gradients for the discriminator and for the linear critic
of `gan.detail` are each clipped, and joined into one vector of norm at most 1. So the sum's L2 sensitivity is 1, and
Gaussian noise is added to every entry. No other statistic of a batch is used.
The generator learns only from those two critics, and the table comes from a fixed average of its weights.
Accountant: dp-accounting's privacy loss distributions for the Poisson-sampled Gaussian. The noise is calibrated
anew for whatever sampling rate the counts give, so training is charged its whole share. Wear time's ε adds to it.
"""

import math
from collections.abc import Iterator
from types import MappingProxyType
from typing import TYPE_CHECKING

from ...privacy.accounting import Calibration, calibrate_steps
from ..base import Parameters, Rows
from ..gan.method import Gan
from ..gan.wear import Wear

if TYPE_CHECKING:
    from ..gan.learner import Learner

_BATCH_A_PERSON = 400
_LARGEST_BATCH = 16_384


class DpCtgan(Gan):
    name = "dpctgan"
    label = "DP-CTGAN"
    summary = "A network learns each person's day from a critic that sees the readings only through noise."
    version = 5
    learning_rate = 0.03
    discrete_noise = False
    full_pace_signal = 16_000
    quick_options = MappingProxyType({"steps": 2})

    def calibrate(self, epsilon: float, params: Parameters, wear: Wear, count_noise: float) -> Calibration:
        steps = int(params.options["steps"])
        found = calibrate_steps(
            epsilon, params.delta, sampling_rate=sampling_rate(params, wear), steps=steps, beside=count_noise
        )
        # The sampling rate follows a noisy count, so what is proved is the bound that holds for every rate.
        return Calibration(found.noise, epsilon)

    def train(self, learner: "Learner", rows: Rows) -> Iterator[None]:
        from .training import train

        lockstep = learner.lockstep
        return train(learner, rows, [sampling_rate(lockstep.params, run.wear) for run in lockstep.runs])

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return 0.1 + params.options["steps"] * (0.001 + 0.0005 * params.people) + rows * 1e-6


def sampling_rate(params: Parameters, wear: Wear) -> float:
    """From the noisy total. Rounded to a power of √2, so that similar runs share one calibration."""
    wanted = min(_BATCH_A_PERSON * params.people, _LARGEST_BATCH) / wear.total
    return min(1.0, 2 ** (round(2 * math.log2(wanted)) / 2))
