"""DP-SGD, PATE and MWEM, each on a problem small enough to watch. The real generators are in core/generators."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..privacy.accounting import calibrate_steps
from ..privacy.guarantee import DEFAULT_DELTA
from ..privacy.randomness import Randomness

PATIENTS, EXTREME_BPM = 50, 220.0
STEPS, _SAMPLING_RATE, _LEARNING_RATE, _FIRST_GUESS = 40, 0.5, 0.25, 75.0


def resting_rates(*, extreme: bool) -> Floats:
    rates = np.random.default_rng(1).normal(62, 6, PATIENTS)
    return np.append(rates, EXTREME_BPM) if extreme else rates


def ordinary_descent(rates: Floats) -> Floats:
    """Fit one number, the group's resting rate, without privacy. Returns it before each step and at the end."""
    guesses = [_FIRST_GUESS]
    for _ in range(STEPS):
        guesses.append(guesses[-1] + _LEARNING_RATE * (rates - guesses[-1]).mean())
    return np.array(guesses)


def private_descent(rates: Floats, *, epsilon: float, clip: float, randomness: Randomness) -> Floats:
    # Sensitivity: one person moves a step's sum by at most `clip`. Budget: the accountant spreads ε over all steps.
    noise = calibrate_steps(epsilon, DEFAULT_DELTA, sampling_rate=_SAMPLING_RATE, steps=STEPS).noise
    guesses = [_FIRST_GUESS]
    for added in randomness.gaussian(noise * clip, STEPS):
        batch = rates[randomness.poisson_batch(len(rates), _SAMPLING_RATE)]
        pull = np.clip(batch - guesses[-1], -clip, clip).sum() + added
        guesses.append(guesses[-1] + _LEARNING_RATE * pull / (_SAMPLING_RATE * PATIENTS))
    return np.array(guesses)


PATE_PATIENTS, ALARM_BPM = 1000, 100.0
QUESTIONS = np.arange(72.5, 130, 5)


@dataclass(frozen=True, eq=False)
class Votes:
    """Shares of the teachers who find each of QUESTIONS too fast."""

    true: Floats
    noisy: Floats

    @property
    def taught(self) -> Flags:
        return self.noisy > 0.5

    @property
    def right(self) -> Flags:
        return self.taught == (QUESTIONS > ALARM_BPM)


def teachers_vote(*, teachers: int, epsilon: float, randomness: Randomness) -> Votes:
    """Each teacher learns from its own patients where "too fast" begins: between their two kinds of rate."""
    rates = np.random.default_rng(2).uniform(60, 140, PATE_PATIENTS)
    teacher, fast = randomness.assign(PATE_PATIENTS, teachers), rates > ALARM_BPM
    fastest_calm, slowest_fast = np.full(teachers, 60.0), np.full(teachers, 140.0)
    np.maximum.at(fastest_calm, teacher[~fast], rates[~fast])
    np.minimum.at(slowest_fast, teacher[fast], rates[fast])
    yes = (QUESTIONS[:, None] > (fastest_calm + slowest_fast) / 2).sum(axis=1)
    # Sensitivity: one patient changes one teacher, so each tally by 1. Budget: an equal share of ε for each question.
    noisy = randomness.laplace(yes.astype(float), len(QUESTIONS) / epsilon)
    return Votes(yes / teachers, noisy / teachers)


ROUNDS, _TOTAL_SHARE, _REPLAYS = 6, 0.1, 20


@dataclass(frozen=True, eq=False)
class Round:
    model: Floats  # a count for each bin
    asked: range  # the bins that this round counted; empty before the first round
    answer: float  # their noisy count


def mwem_rounds(counts: Ints, *, epsilon: float, randomness: Randomness) -> list[Round]:
    """A flat first guess at a histogram, and the guess after each round."""
    bins = len(counts)
    ranges = [range(first, end) for first in range(bins) for end in range(first + 1, bins + 1)]
    covers = np.array([[place in span for place in range(bins)] for span in ranges], float)
    # Every count and every error has sensitivity 1. Budget: a tenth for the total; the rest in equal parts for each
    # round's choice and each round's count.
    each = epsilon * (1 - _TOTAL_SHARE) / (2 * ROUNDS)
    total = max(1.0, float(randomness.laplace(counts.sum(keepdims=True), 1 / (_TOTAL_SHARE * epsilon))[0]))
    model = np.full(bins, total / bins)
    rounds, measured = [Round(model, range(0), total)], []
    for _ in range(ROUNDS):
        worst = randomness.choose(np.abs(covers @ (counts - model)), 2 / each)
        answer = float(randomness.laplace(covers[[worst]] @ counts, 1 / each)[0])
        measured.append((covers[worst], np.clip(answer, 0, total)))
        for cover, count in measured * _REPLAYS:  # going over old answers again costs no privacy
            model = model * np.exp(2 * cover * (count - cover @ model) / total)
            model *= total / model.sum()
        rounds.append(Round(model, ranges[worst], answer))
    return rounds
