"""The one source of all randomness that privacy rests on: seeded for trials, cryptographic for releases."""

import os
import secrets
import zlib
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..arrays import Floats, Ints
from ..errors import InputError

if TYPE_CHECKING:
    from torch import Tensor

Shape = int | tuple[int, ...]


class Randomness(ABC):
    """Every noise method takes its scale, so that a test can weaken them all in one subclass."""

    repeatable: bool

    @abstractmethod
    def uniform(self, shape: Shape) -> Floats:
        """Independent draws from [0, 1)."""

    @abstractmethod
    def below(self, bound: int) -> int:
        """A whole number from 0 up to, and without, `bound`, each exactly as likely."""

    @abstractmethod
    def gaussian(self, sigma: float, shape: Shape) -> Floats:
        """Gaussian noise, for gradients. For counts, use the exact discrete samplers."""

    @abstractmethod
    def laplace(self, values: Floats, scale: float) -> Floats:
        """`values` plus Laplace noise: ε = L1 sensitivity / scale."""

    @abstractmethod
    def laplace_counts(self, counts: Ints, scale: float) -> Ints:
        """Whole numbers plus discrete Laplace noise: ε = L1 sensitivity / scale."""

    @abstractmethod
    def gaussian_counts(self, counts: Ints, sigma: float) -> Ints:
        """Whole numbers plus discrete Gaussian noise: zCDP with ρ = (L2 sensitivity / sigma)² / 2."""

    @abstractmethod
    def choose(self, scores: Floats, scale: float) -> int:
        """The exponential mechanism: index i in proportion to exp(scores[i] / scale).

        ε = 2 × the scores' sensitivity / scale.
        """

    @abstractmethod
    def public(self, purpose: str) -> np.random.Generator:
        """For draws that privacy does not rest on, such as initial weights or sampling a finished model.

        Independent of the noise and of every other purpose, so previews cannot change a result.
        """

    def add_gaussian(self, total: "Tensor", sigma: float, *, whole: bool = False) -> "Tensor":
        """`total` plus Gaussian noise, discrete if `whole`. `total` never leaves its device."""
        shape = tuple(total.shape)
        noise = self.gaussian_counts(np.zeros(shape, np.int64), sigma) if whole else self.gaussian(sigma, shape)
        return total + total.new_tensor(noise)

    def cube_counts(self, counts: Ints, scale: float) -> Ints:
        """Whole numbers plus noise z with P(z) ∝ exp(-max |z| / scale): ε = L∞ sensitivity / scale.

        The K-norm mechanism (Hardt and Talwar 2010), exact on the integers. With q = exp(-1 / scale), a sum R of d + 1
        geometric draws has P(R) ∝ q^R ∏(R + i), which the rejection turns into q^R (2R + 1)^d. A uniform point of the
        cube with that radius then has P(z) ∝ the sum of q^R over R ≥ max |z|.
        """
        size = len(counts)
        while True:
            draws = self.laplace_counts(np.zeros(2 * size + 12, np.int64), scale)
            geometric = draws[draws >= 0][: size + 1]
            radius = int(geometric.sum())
            if len(geometric) > size and all(self.below(2 * (radius + i)) <= 2 * radius for i in range(1, size + 1)):
                noise = np.array([self.below(2 * radius + 1) - radius for _ in range(size)], np.int64)
                return np.asarray(counts, np.int64) + noise

    def poisson_batch(self, rows: int, rate: float) -> Ints:
        """The indices of a batch that holds each row independently with probability `rate`."""
        return np.flatnonzero(self.uniform(rows) < rate)

    def assign(self, rows: int, groups: int) -> Ints:
        """A group for each row, drawn independently of all other rows."""
        return (self.uniform(rows) * groups).astype(np.int64)

    def permutation(self, size: int) -> Ints:
        return np.argsort(self.uniform(size))


def checked_seed(seed: int) -> int:
    if not 0 <= seed <= limits.MAX_SEED:
        raise InputError(f"The seed cannot be {seed}. Choose a whole number from 0 to {limits.MAX_SEED}.")
    return seed


class SeededRandomness(Randomness):
    """For trials. Whoever knows the seed can subtract the noise, so the result must stay inside."""

    repeatable = True

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._noise = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(0,)))

    def uniform(self, shape: Shape) -> Floats:
        return self._noise.random(shape)

    def below(self, bound: int) -> int:
        return int(self._noise.integers(bound))

    def gaussian(self, sigma: float, shape: Shape) -> Floats:
        return sigma * self._noise.standard_normal(shape)

    def laplace(self, values: Floats, scale: float) -> Floats:
        return values + self._noise.laplace(0, scale, np.shape(values))

    def laplace_counts(self, counts: Ints, scale: float) -> Ints:
        return np.asarray(counts, np.int64) + self._discrete_laplace(scale, np.shape(counts))

    def gaussian_counts(self, counts: Ints, sigma: float) -> Ints:
        # Rejection from a discrete Laplace (Canonne, Kamath and Steinke 2020, algorithm 3).
        scale = np.floor(sigma) + 1
        noise = np.zeros(np.size(counts), np.int64)
        pending = np.arange(noise.size)
        while pending.size:
            noise[pending] = self._discrete_laplace(scale, pending.size)
            keep = np.exp(-((np.abs(noise[pending]) - sigma**2 / scale) ** 2) / (2 * sigma**2))
            pending = pending[self._noise.random(pending.size) >= keep]
        return np.asarray(counts, np.int64) + noise.reshape(np.shape(counts))

    def choose(self, scores: Floats, scale: float) -> int:
        return int(np.argmax(scores + self._noise.gumbel(0, scale, len(scores))))

    def public(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=(1, zlib.crc32(purpose.encode()))))

    def poisson_batch(self, rows: int, rate: float) -> Ints:
        # The same distribution as a coin for each row, at the cost of the batch and not of the table.
        return self._noise.choice(rows, self._noise.binomial(rows, rate), replace=False, shuffle=False)

    def _discrete_laplace(self, scale: float, shape: Shape) -> Ints:
        success = -np.expm1(-1 / scale)
        return np.subtract(self._noise.geometric(success, shape), self._noise.geometric(success, shape))


class SecureRandomness(Randomness):
    """For releases: OpenDP's exact samplers and the operating system's entropy. There is no seed."""

    repeatable = False

    def __init__(self) -> None:
        import opendp.prelude as dp  # a third of a second, which only releases need to spend

        dp.enable_features("contrib")
        self._dp = dp
        self._whole = dp.vector_domain(dp.atom_domain(T="i64"))
        self._real = dp.vector_domain(dp.atom_domain(T=float, nan=False))

    def uniform(self, shape: Shape) -> Floats:
        words = np.frombuffer(os.urandom(8 * int(np.prod(shape))), np.uint64)
        return ((words >> np.uint64(11)) * 2.0**-53).reshape(shape)

    def below(self, bound: int) -> int:
        return secrets.randbelow(bound)

    def gaussian(self, sigma: float, shape: Shape) -> Floats:
        # One floating-point draw can be recognised from its low bits; a sum of four cannot feasibly be
        # (Holohan and Braghin 2021, "Secure Random Sampling in Differential Privacy").
        total = np.zeros(shape)
        for _ in range(4):
            radius = np.sqrt(-2 * np.log1p(-self.uniform(shape)))
            total += radius * np.cos(2 * np.pi * self.uniform(shape))
        return sigma * total / 2

    def laplace(self, values: Floats, scale: float) -> Floats:
        mechanism = self._dp.m.make_laplace(self._real, self._dp.l1_distance(T=float), float(scale))
        return _each(mechanism, np.asarray(values, np.float64))

    def laplace_counts(self, counts: Ints, scale: float) -> Ints:
        mechanism = self._dp.m.make_laplace(self._whole, self._dp.l1_distance(T="i64"), float(scale))
        return _each(mechanism, np.asarray(counts, np.int64))

    def gaussian_counts(self, counts: Ints, sigma: float) -> Ints:
        mechanism = self._dp.m.make_gaussian(self._whole, self._dp.l2_distance(T="i64"), float(sigma))
        return _each(mechanism, np.asarray(counts, np.int64))

    def choose(self, scores: Floats, scale: float) -> int:
        # Under this measure OpenDP adds Gumbel noise, which is the exponential mechanism exactly.
        measure = self._dp.zero_concentrated_divergence()
        mechanism = self._dp.m.make_noisy_max(self._real, self._dp.linf_distance(T=float), measure, float(scale))
        return int(mechanism(np.asarray(scores, np.float64).tolist()))

    def public(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng()


def _each(mechanism: Any, values: np.ndarray) -> np.ndarray:
    return np.array(mechanism(values.ravel().tolist()), values.dtype).reshape(values.shape)
