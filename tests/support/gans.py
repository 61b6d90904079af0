"""Small inputs for the GANs' tests."""

import numpy as np
import torch

from core.data.readings import Readings
from core.generators.base import Rows
from core.generators.gan.lockstep import Lockstep, Run
from core.generators.gan.wear import Wear
from core.generators.setting import Setting
from core.generators.synthesis import synthesise
from core.privacy.domain import Domain
from core.privacy.randomness import SeededRandomness

DOMAIN = Domain(minutes=240)


def two_people():
    """`calm` rests at 60 bpm throughout. `runner` starts at minute 60, at 80 bpm, and is at 130 from 120 to 180."""
    second = np.r_[np.arange(0, 240 * 60, 5), np.arange(60 * 60, 240 * 60, 5)]
    person = np.repeat([0, 1], [240 * 12, 180 * 12])
    rate = np.where(person == 0, 60, np.where((second >= 120 * 60) & (second < 180 * 60), 130, 80))
    return Readings.of(["calm", "runner"], person, second, rate + np.random.default_rng(0).normal(0, 3, len(rate)))


def two_people_rows():
    readings = two_people()
    return Rows.one_day(readings.person.astype(np.int64), readings.unix_minute, readings.rate)


def parameters_of(generator, epsilon=5, unit=None, **options):
    return Setting.of(generator, epsilon, unit=unit, options=options).parameters(people=2, device="cpu", domain=DOMAIN)


def run_of(randomness=None, *, rows_a_minute=2, noise=1.0, learning_rate=0.01):
    return Run(randomness or SeededRandomness(0), Wear(np.full((2, 240), rows_a_minute)), noise, learning_rate)


def lockstep_of(generator, *runs, device="cpu", **options):
    return Lockstep(parameters_of(generator, **options), runs or [run_of()], torch.device(device))


def run(generator, *, steps, epsilon=5, readings=None, randomness=None, device="cpu", observer=None):
    return synthesise(
        two_people() if readings is None else readings,
        Setting.of(generator, epsilon, options={"steps": steps}),
        randomness or SeededRandomness(0),
        device=device,
        domain=DOMAIN,
        observer=observer,
    )


class Recording(SeededRandomness):
    """Notes the scale and size of all noise, and every batch's rate."""

    def __init__(self, seed=0):
        super().__init__(seed)
        self.laplace_scales, self.gaussians, self.batch_rates = [], [], []

    def laplace_counts(self, counts, scale):
        self.laplace_scales.append(scale)
        return super().laplace_counts(counts, scale)

    def gaussian(self, sigma, shape):
        self.gaussians.append((sigma, shape))
        return super().gaussian(sigma, shape)

    def gaussian_counts(self, counts, sigma):
        self.gaussians.append((sigma, counts.shape))
        return super().gaussian_counts(counts, sigma)

    def poisson_batch(self, rows, rate):
        self.batch_rates.append(rate)
        return super().poisson_batch(rows, rate)
