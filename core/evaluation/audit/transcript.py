"""A run's noisy intermediate values, and how much better they fit one table than its neighbour.

A privacy argument treats all of these as published, so ε must hold for them too. The final table blurs them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays import Floats, Ints
from ...privacy.randomness import Randomness, Shape

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class Noise:
    statistic: str
    # Minus the log-likelihood of a noisy answer, up to a constant, from the answer, a supposed exact one and the scale.
    misfit: Callable[[Floats, Floats, float], float]


LAPLACE = Noise("the values with Laplace noise", lambda noisy, exact, scale: np.abs(noisy - exact).sum() / scale)
GAUSSIAN = Noise(
    "the values with Gaussian noise", lambda noisy, exact, sigma: np.square((noisy - exact) / sigma).sum() / 2
)
CHOICE = Noise(
    "the noisy choices", lambda index, scores, scale: np.logaddexp.reduce(scores / scale) - scores[int(index)] / scale
)
CUBE = Noise("the noisy sum", lambda noisy, exact, scale: np.abs(noisy - exact).max() / scale)
NOISES = (LAPLACE, GAUSSIAN, CHOICE, CUBE)

Question = tuple[int, Noise, tuple[int, ...]]  # a call's place in the run, its noise and its shape


@dataclass(frozen=True, eq=False)
class Answer:
    question: Question
    noisy: Floats
    scale: float


class EnoughSeenError(Exception):
    """Ends a run of which only the first answers are audited."""


class Transcript(Randomness):
    """Passes every call on, and notes what each mechanism answered. Draws inside a mechanism stay with `source`."""

    def __init__(self, source: Randomness, most_answers: int | None = None) -> None:
        self._source, self.repeatable, self._most_answers = source, source.repeatable, most_answers
        self.answers: list[Answer] = []

    def laplace(self, values: Floats, scale: float) -> Floats:
        return self._noted(LAPLACE, values, scale, self._source.laplace(values, scale))

    def laplace_counts(self, counts: Ints, scale: float) -> Ints:
        return self._noted(LAPLACE, counts, scale, self._source.laplace_counts(counts, scale))

    def gaussian_counts(self, counts: Ints, sigma: float) -> Ints:
        return self._noted(GAUSSIAN, counts, sigma, self._source.gaussian_counts(counts, sigma))

    def cube_counts(self, counts: Ints, scale: float) -> Ints:
        return self._noted(CUBE, counts, scale, self._source.cube_counts(counts, scale))

    def add_gaussian(self, total: "Tensor", sigma: float, *, whole: bool = False) -> "Tensor":
        return self._noted(GAUSSIAN, total, sigma, self._source.add_gaussian(total, sigma, whole=whole))

    def choose(self, scores: Floats, scale: float) -> int:
        return self._noted(CHOICE, scores, scale, self._source.choose(scores, scale))

    # These draws are secret, or no part of a mechanism.
    def uniform(self, shape: Shape) -> Floats:
        return self._source.uniform(shape)

    def below(self, bound: int) -> int:
        return self._source.below(bound)

    def gaussian(self, sigma: float, shape: Shape) -> Floats:
        return self._source.gaussian(sigma, shape)

    def poisson_batch(self, rows: int, rate: float) -> Ints:
        return self._source.poisson_batch(rows, rate)

    def public(self, purpose: str) -> np.random.Generator:
        return self._source.public(purpose)

    def _noted(self, noise: Noise, exact: Any, scale: float, noisy: Any) -> Any:
        question = (len(self.answers), noise, tuple(np.shape(exact)))
        self.answers.append(Answer(question, np.asarray(noisy).astype(np.float64), scale))
        if len(self.answers) == self._most_answers:
            raise EnoughSeenError
        return noisy


class Rehearsal(Transcript):
    """An unscored run by the auditor, which records the exact answers before noise for the test to compare with."""

    def __init__(self, source: Randomness) -> None:
        super().__init__(source)
        self.exact: list[Floats] = []

    def _noted(self, noise: Noise, exact: Any, scale: float, noisy: Any) -> Any:
        self.exact.append(np.asarray(exact).astype(np.float64))
        return super()._noted(noise, exact, scale, noisy)


Expected = dict[Question, Floats]


def expected_answers(rehearsals: Iterable[Rehearsal]) -> Expected:
    seen = defaultdict(list)
    for rehearsal in rehearsals:
        for answer, exact in zip(rehearsal.answers, rehearsal.exact, strict=True):
            seen[answer.question].append(exact)
    return {question: np.mean(exact, axis=0) for question, exact in seen.items()}


def evidence(answers: Iterable[Answer], without: Expected, with_canary: Expected) -> dict[str, float]:
    """Log-likelihood ratios in favour of the canary, for each kind of noise and for all together."""
    ratios = dict.fromkeys((noise.statistic for noise in NOISES), 0.0)
    for answer in answers:
        if answer.question in without and answer.question in with_canary:
            noise = answer.question[1]
            out, within = (
                noise.misfit(answer.noisy, side[answer.question], answer.scale) for side in (without, with_canary)
            )
            ratios[noise.statistic] += out - within
    return ratios | {"all noisy values together": sum(ratios.values())}
