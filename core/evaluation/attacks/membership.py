"""The membership attack, for generators that make new people: was this person in the data, or held out?

The attacker has clues about every candidate, and is told that half of the candidates took part.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Flags, Floats
from .learning import learn_weights
from .results import AttackResult


def membership_result(ids: Sequence[str], inside: Flags, on_synthetic: Floats, on_raw: Floats) -> AttackResult:
    """From clues as (round, clue, candidate)."""
    share = float(inside.mean())
    return AttackResult.of(
        "membership",
        ids,
        synthetic=_credit(on_synthetic, inside),
        raw=_credit(on_raw, inside),
        chance=share**2 + (1 - share) ** 2,  # one in two, and a hair more for an odd number of people
        trial=np.arange(inside.size).reshape(inside.shape),
    )


def _credit(clues: Floats, inside: Flags) -> Floats:
    """From clues as (round, clue, candidate). Each half of the rounds is judged with what the other half taught."""
    credit = np.zeros(inside.shape)
    for half in (0, 1):
        practice, members = clues[1 - half :: 2], inside[1 - half :: 2]
        # What a candidate scores whether in or out says nothing. One round cannot tell what that is.
        baseline = practice.mean(axis=0) if len(practice) > 2 else np.zeros(clues.shape[1:])
        options = [_judge(practice - offset, members, clues[half::2] - offset) for offset in (0, baseline)]
        fit = [np.mean(np.where(members, practised, 1 - practised)) for practised, _ in options]
        called_in = options[int(np.argmax(fit))][1]
        credit[half::2] = np.where(inside[half::2], called_in, 1 - called_in)
    return credit


def _judge(practice: Floats, members: Flags, tested: Floats) -> tuple[Floats, Floats]:
    """Who is called a member, in the practice rounds and in the tested ones."""
    practice, tested = _standardised(practice), _standardised(tested)
    # As a choice between two options, "in" and "out", whose clues are opposite.
    lessons = [
        (np.stack([table, -table], axis=2), np.column_stack([inside, ~inside]))
        for table, inside in zip(practice, members, strict=True)
    ]
    weights = learn_weights(lessons, practice.shape[1])
    return _upper_half(weights @ practice), _upper_half(weights @ tested)


def _standardised(clues: Floats) -> Floats:
    size = clues.std(axis=2, keepdims=True)
    return np.divide(clues - clues.mean(axis=2, keepdims=True), size, out=np.zeros(clues.shape), where=size > 1e-7)


def _upper_half(scores: Floats) -> Floats:
    """1 for those in the upper half of a round's scores. Candidates who tie across the middle share it."""
    gap = scores[:, :, None] - scores[:, None, :]
    above, level = (gap < -1e-9).sum(axis=2), (np.abs(gap) <= 1e-9).sum(axis=2)
    return np.clip((scores.shape[1] // 2 - above) / level, 0, 1)
