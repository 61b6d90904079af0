"""The membership attack, for generators that make new people: was this person in the data, or held out?

The attacker is given every candidate's real days, the very ones that were synthesised, and is told that half
of the candidates took part.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.spatial.distance import cdist

from ...arrays import Flags, Floats
from ...data.curves import TACHYCARDIA_BPM, Curve, People
from .clues import Background
from .learning import learn_weights
from .results import AttackReport, AttackResult
from .rounds import Rounds
from .traits import Traits, measure, take

_TRAITS = ("shape", "spread", "count", "worn", "texture", "rates")
_DAYS_AT_ONCE = 512  # bounds the memory of a table of distances


def run_membership(
    curves: People,
    rounds: Rounds,
    synthetic: Iterable[People],
    *,
    threshold: float = TACHYCARDIA_BPM,
    progress: Callable[[float], None] = lambda share: None,
) -> AttackReport:
    """`synthetic` yields the new people's days for each of `rounds.selections`, one round at a time."""
    owner = np.repeat(np.arange(len(rounds.days)), [len(days) for days in rounds.days.values()])
    real = [curves[name][day] for name, days in rounds.days.items() for day in days]
    candidates = Background(measure(real, threshold), owner)
    inside = rounds.inside
    on_synthetic, on_raw = [], []
    for number, (people, members) in enumerate(zip(synthetic, inside, strict=True)):
        on_synthetic.append(_clues(candidates, measure(_unnamed_days(people), threshold)))
        on_raw.append(_clues(candidates, take(candidates.traits, members[owner])))
        progress((number + 1) / len(inside))
    result = membership_result(rounds.people, inside, np.array(on_synthetic), np.array(on_raw))
    return AttackReport(attacks=(result,), people=len(rounds.people), rounds=len(inside), notes=rounds.notes)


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


def _unnamed_days(people: People) -> list[Curve]:
    """Every clue treats these as an unordered collection."""
    return [curve for own in people.values() for curve in own.values()]


def _clues(candidates: Background, published: Traits) -> Floats:
    """As (clue, candidate): signs of a copied day, and of a pull on the group's averages."""
    if not len(published["count"]):
        return np.zeros((3 * len(_TRAITS), candidates.people))
    clues = []
    for name in _TRAITS:
        centre, size = candidates.traits[name].mean(axis=0), candidates.traits[name].std(axis=0) + 1e-3
        known, made = ((traits[name] - centre) / size for traits in (candidates.traits, published))
        nearest = _distance_to_nearest(known, made) / len(size)
        clues.append(-candidates.mean_by_person(np.log(nearest[:, None] + 1e-3))[:, 0])
        # A member pulls the averages towards themselves (Homer and others, 2008). Whitening brings out the
        # directions in which that candidate differs from all the rest.
        usual = candidates.mean_by_person(known)
        usual -= usual.mean(axis=0)
        pull = made.mean(axis=0)
        covariance = usual.T @ usual / len(usual) + 0.05 * np.eye(len(size))
        clues += [usual @ pull, usual @ np.linalg.solve(covariance, pull)]
    return np.array(clues)


def _distance_to_nearest(known: Floats, made: Floats) -> Floats:
    parts = np.array_split(known, len(known) // _DAYS_AT_ONCE + 1)
    return np.concatenate([cdist(part, made, "sqeuclidean").min(axis=1) for part in parts])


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
