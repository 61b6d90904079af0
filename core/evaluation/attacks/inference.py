"""The inference attack: told whose day it is, read that person's wake time and workout time off it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...arrays import Flags, Floats
from ...data.curves import Curve
from .linkage import RealDays
from .times import density, is_near, tally, wake_evidence, workout_evidence
from .traits import whole_days

_ASKED = [0, 2]  # wake and workout, among the columns of `read_times`
_BLUR_MINUTES = 20
_TRUST_IN_OTHERS = (0.1, 0.5)
_BORROWED_DAYS = 50


@dataclass(frozen=True, eq=False)
class Inferred:
    """Minutes of the day as (round, person, question), the questions being wake time and workout time."""

    truth: Floats  # read off the real day; NaN where it shows none
    read: Floats
    plain: Floats  # read off the curve alone
    guessed: Floats  # from the other people alone, without seeing any curve

    def credit(self, answers: Floats) -> Floats:
        """The share of right answers as (round, person), NaN where there was nothing to ask."""
        asked = np.count_nonzero(~np.isnan(self.truth), axis=2)
        right = is_near(answers, self.truth).sum(axis=2)
        return np.divide(right, asked, out=np.full(asked.shape, np.nan), where=asked > 0)

    @property
    def chance(self) -> float:
        """The better of two guesses from the other people: their most usual times, or those read off their days."""
        if np.isnan(self.truth).all():
            return 0.0
        shifts = range(1, min(self.read.shape[1], _BORROWED_DAYS + 1))
        borrowed = [self.credit(np.roll(self.plain, shift, axis=1)) for shift in shifts]
        return float(max(np.nanmean(self.credit(self.guessed)), np.nanmean(borrowed)))


def infer(real: RealDays, published: Sequence[Sequence[Curve]]) -> Inferred:
    """Guess the times. The method for each half of the rounds is the one that did best on the other half."""
    truth = real.traits["times"][real.targets][:, :, _ASKED]
    read = np.zeros(truth.shape)
    tested, practised = [], []
    for number, curves in enumerate(published):
        tables = _evidence(curves)
        tested.append(_readings(tables, _other_people(real, real.other_days(number))))
        practised.append(_readings(tables, _other_people(real, real.practice_days(number))))
    for half in (0, 1):
        hits = sum(is_near(practised[number], truth[number]).sum(axis=1) for number in real.practice_rounds(half))
        best = np.argmax(hits, axis=0)
        for number in range(half, len(published), 2):
            read[number] = tested[number][best, :, [0, 1]].T
    return Inferred(truth, read, plain=np.array(tested)[:, 0], guessed=np.array(tested)[:, -1])


def _evidence(curves: Sequence[Curve]) -> list[Floats]:
    """How well each minute fits, as (person, question, minute): read sharply, and blurred against noise."""
    rates = whole_days(curves)
    sharp = np.stack([wake_evidence(rates), workout_evidence(rates)], axis=1)
    blurred = np.stack([wake_evidence(rates, 60), gaussian_filter1d(sharp[:, 1], _BLUR_MINUTES)], axis=1)
    return [table / np.maximum(table.std(axis=2, keepdims=True), 1e-6) for table in (sharp, blurred)]


def _other_people(real: RealDays, known: Flags) -> Floats:
    """How usual each minute is among everyone else, as a logarithm: (person, question, minute)."""
    times, owner = real.traits["times"][known], real.owner[known]
    counts = np.stack([tally(times[:, column], owner, real.targets.shape[1]) for column in _ASKED], axis=1)
    usual = density(counts.sum(axis=0) - counts)
    return np.log(usual + 0.1 * usual.mean(axis=2, keepdims=True) + 1e-9)


def _readings(evidence: list[Floats], usual: Floats) -> Floats:
    """Guesses as (method, person, question): from the curve, from it and other people, and from those alone."""
    blends = [table + trust * usual for trust in _TRUST_IN_OTHERS for table in evidence]
    return np.array([table.argmax(axis=2) for table in (*evidence, *blends, usual)], dtype=float)
