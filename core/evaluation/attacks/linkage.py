"""The linking attacks: the referee's side. It hides ids and order, and marks the attacker's choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...data.curves import Curve, People
from .clues import Background, gather_clues
from .learning import learn_weights, pick
from .rounds import Rounds
from .traits import Traits, measure, take

LINKING = ("routine", "habits", "level", "count", "wear", "combined")
_PRACTICE_PEOPLE = 60  # enough to learn a few dozen weights
_PRACTICE_ROUNDS = 30


@dataclass(frozen=True, eq=False)
class RealDays:
    """Every day that an attack may use, sorted by person, and the ones that each round targets."""

    curves: list[Curve]
    owner: Ints
    half: Ints  # 0 for the days that even rounds draw on, 1 for the others
    targets: Ints  # (round, person): an index into the days
    threshold: float

    @classmethod
    def of(cls, curves: People, rounds: Rounds, threshold: float) -> "RealDays":
        pairs = [(name, day) for name, days in rounds.days.items() for day in days]
        index = {pair: number for number, pair in enumerate(pairs)}
        sizes = [len(days) for days in rounds.days.values()]
        return cls(
            [curves[name][day] for name, day in pairs],
            np.repeat(np.arange(len(sizes)), sizes),
            np.concatenate([np.arange(size) % 2 for size in sizes]),
            np.array([[index[pair] for pair in selection.person_days] for selection in rounds.selections]),
            threshold,
        )

    @cached_property
    def traits(self) -> Traits:
        return measure(self.curves, self.threshold)

    def other_days(self, number: int) -> Flags:
        """All but the days that this round targets."""
        return ~np.isin(np.arange(len(self.owner)), self.targets[number])

    def practice_days(self, number: int) -> Flags:
        """The other days from this round's own half, so that practising on it reveals nothing of the other half."""
        return self.other_days(number) & (self.half == number % 2)

    def practice_rounds(self, half: int) -> range:
        """The rounds on which the attacker practises before it is tested on this half."""
        return range(1 - half, len(self.targets), 2)[:_PRACTICE_ROUNDS]


def link(real: RealDays, published: Sequence[Traits]) -> dict[str, Floats]:
    """For each attack, its credit from 0 to 1 as (round, person). `published` has a row a person, in order."""
    credit: dict[str, Floats] = {attack: np.zeros(real.targets.shape) for attack in LINKING}
    for half in (0, 1):
        weights = practise(real, published, half)
        for number in range(half, len(published), 2):
            clues, right = _lineup(real, real.other_days(number), published[number], number)
            for attack, tables in clues.items():
                chosen = pick(np.tensordot(weights.get(attack, learn_weights([], len(tables))), tables, 1))
                credit[attack][number] = chosen[right]
    return credit


def practise(real: RealDays, published: Sequence[Traits], half: int) -> dict[str, Floats]:
    """Learn each attack's weights on the other half of the rounds, as an attacker would on their own runs."""
    able = np.flatnonzero(np.bincount(real.owner, real.half != half) >= 2)
    if len(able) < 2:
        return {}
    lineups = []
    for number in real.practice_rounds(half):
        people = np.random.default_rng([2, number]).permutation(able)[:_PRACTICE_PEOPLE]
        known = real.practice_days(number) & np.isin(real.owner, people)
        lineups.append(_lineup(real, known, published[number], number))
    return {
        attack: learn_weights([(clues[attack], right) for clues, right in lineups], len(tables))
        for attack, tables in lineups[0][0].items()
    }


def _lineup(real: RealDays, known: Flags, published: Traits, number: int) -> tuple[dict[str, Floats], Flags]:
    """The clues on a shuffled line-up of the people whom the attacker knows, and the right answers."""
    people, owner = np.unique(real.owner[known], return_inverse=True)
    shuffled = np.random.default_rng([3, number]).permutation(people)
    clues = gather_clues(Background(take(real.traits, known), owner), take(published, shuffled))
    return clues, people[:, None] == shuffled
