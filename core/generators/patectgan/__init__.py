"""PATE-CTGAN: a GAN, conditional on person and time of day, whose discriminator is a student of noisy votes.

Neighbours: one row (a reading, or one minute's mean) added or removed. The roster is public.
Wear time, 10% of ε: discrete Laplace noise on each person's total and on their counts in blocks of the day, each
of sensitivity 1. The output's size and times, the conditions, the learning rate, the cells and the number of
teachers come from these counts alone.
The other 90% of ε and all of δ go to one count and to training, which the accountant composes.
The count: Gaussian noise on each person's minutes above the threshold, of sensitivity 1. The sample is bent to meet it.
Training: a fixed number of rounds. In each, a row is compared with a generated twin and bears
on two questions: one band of rates in its 10-minute window, and its cell of a few minutes. For each it goes to one
teacher. Twins and seats are drawn independently for every row, so an added row leaves all others as they were. A
teacher votes the sign of a whole number, which that row moves by at most 1: the vote goes from 0 to ±1 or back, never
from -1 to 1. A vote on a band is tallied at three widths of window and a vote on a cell once, so a round moves at most
four tallies, by 1 each. Every tally, an empty one too, gets discrete Gaussian noise; the cells get half of their ρ.
The student sees only noisy tallies, and the generator learns only from the student and the cells' noisy tallies.
Accountant: zero-concentrated DP in dp-accounting, independent of the data. Wear time's ε adds to it.
"""

from collections.abc import Iterator
from types import MappingProxyType
from typing import TYPE_CHECKING

from ...privacy.accounting import Calibration, calibrate_gaussian, noise_left
from ..base import Parameters, Rows
from ..gan.method import Gan
from ..gan.wear import Wear

if TYPE_CHECKING:
    from ..gan.learner import Learner


class PateCtgan(Gan):
    name = "patectgan"
    label = "PATE-CTGAN"
    summary = "A network learns each person's day from the noisy votes of many teachers, who each see a few readings."
    version = 5
    learning_rate = 0.016
    discrete_noise = True
    full_pace_signal = 16_000
    quick_options = MappingProxyType({"steps": 2})

    def calibrate(self, epsilon: float, params: Parameters, wear: Wear, count_noise: float) -> Calibration:
        both = calibrate_gaussian(epsilon, params.delta)
        return Calibration(noise_left(both.noise, count_noise), both.epsilon)

    def train(self, learner: "Learner", rows: Rows) -> Iterator[None]:
        from .training import train

        return train(learner, rows)

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return 0.1 + params.options["steps"] * (0.0005 + 0.0007 * params.people + rows * 6e-8)
