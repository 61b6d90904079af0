"""Attacks on new people as records: a row of measures and a group each.

Half of the candidates took part in a round. The others are the control: what succeeds on them as well is knowledge of
the population, and no leak.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ...arrays import Flags, Floats, Ints
from ...privacy.sums import NoisySum
from ...questions.groups import Groups
from ...questions.moments import Respondents, person_rows
from ...questions.questions import Questions
from .intervals import clustered_interval
from .membership import membership_result
from .results import AttackResult


@dataclass(frozen=True, eq=False)
class Published:
    """What one round gave away."""

    people: Respondents
    sums: Sequence[NoisySum] = ()  # behind the estimates, where there are any


@dataclass(frozen=True, eq=False)
class _Records:
    place: Floats  # the measures, in units of the candidates' spread
    cell: Ints


class RecordAttacks:
    def __init__(
        self, ids: Sequence[str], questions: Questions, real: Respondents, inside: Flags, published: Sequence[Published]
    ) -> None:
        """`inside` says by round and candidate who took part."""
        self._ids, self._questions, self._real, self._inside, self._published = ids, questions, real, inside, published
        table = np.ma.masked_invalid(self._table(real))
        self._centre, self._spread = table.mean(axis=0).filled(0), table.std(axis=0).filled(0) + 1e-6
        self._known = self._records(real)
        self._made = [self._records(each.people) for each in published]
        self._raw = [self._records(real.where(members)) for members in inside]

    def membership(self) -> AttackResult:
        """The attacker holds every candidate's measures, and reads the noisy sums as well as the file."""
        rows = person_rows(self._questions, self._real.values)
        synthetic, raw = ([self._closeness(made) for made in side] for side in (self._made, self._raw))
        pulls = [_pull(rows, self._real.cell, each.sums) for each in self._published]
        return membership_result(self._ids, self._inside, np.stack([pulls, synthetic], axis=1), np.array(raw)[:, None])

    def singling_out(self) -> AttackResult:
        """A description that fits one new person alone is tried on the real people. Does it fit exactly one?"""
        hits = (
            [self._singled_out(*pair) for pair in zip(side, self._inside, strict=True)]
            for side in (self._made, self._raw)
        )
        return self._controlled("singling_out", *map(np.array, hits))

    def attribute(self) -> AttackResult | None:
        """Guesses a category from a person's measures and other categories. The most telling way and column count."""
        groups = self._questions.groups
        tried = [
            self._controlled(
                "attribute",
                *(
                    np.array([_guess(self._known, made, groups, column.name, reach) for made in side])
                    for side in (self._made, self._raw)
                ),
            )
            for column in groups.columns
            for reach in (0.0, 1.0)
        ]
        return max(tried, key=lambda result: result.success - result.chance, default=None)

    def _table(self, people: Respondents) -> Floats:
        return np.column_stack([people.values[name] for name in self._questions.names])

    def _records(self, people: Respondents) -> _Records:
        return _Records(np.nan_to_num((self._table(people) - self._centre) / self._spread), people.cell)

    def _closeness(self, made: _Records) -> Floats:
        return -np.log(_apart(self._known, made).min(axis=1, initial=1e3) + 1e-3)

    def _singled_out(self, made: _Records, members: Flags) -> Flags:
        between = _apart(made, made) + np.diag(np.full(len(made.cell), np.inf))
        fits = _apart(self._known, made) <= np.minimum(between.min(axis=1, initial=np.inf), 1) / 4
        alone = np.zeros(len(members), bool)
        for crowd in (members, ~members):
            alone[crowd] = (fits[crowd] & (fits[crowd].sum(axis=0) == 1)).any(axis=1)
        return alone

    def _controlled(self, name: str, synthetic: Flags, raw: Flags) -> AttackResult:
        inside = self._inside
        # Calling everyone on whom it succeeds a member puts it on the scale of `membership`.
        as_guess = (synthetic == inside).astype(float)
        return AttackResult.of(
            name,
            self._ids,
            synthetic=np.where(inside, synthetic, np.nan),
            raw=np.where(inside, raw, np.nan),
            chance=float(synthetic[~inside].mean()),
            trial=np.arange(inside.size).reshape(inside.shape),
            as_guess=(float(as_guess.mean()), *clustered_interval(as_guess, inside.size)),
        )


def _apart(first: _Records, second: _Records) -> Floats:
    return np.where(first.cell[:, None] == second.cell, cdist(first.place, second.place), np.inf)


def _pull(rows: Floats, cell: Ints, sums: Sequence[NoisySum]) -> Floats:
    """The best linear guess at who is in each cell's sum, given that about half are."""
    pull = np.zeros(len(rows))
    for number, noisy in enumerate(sums):
        own = rows[cell == number]
        covariance = own.T @ own / 4 + noisy.deviation**2 * np.eye(rows.shape[1])
        pull[cell == number] = own @ np.linalg.solve(covariance, noisy.total - own.sum(axis=0) / 2)
    return pull


def _guess(known: _Records, made: _Records, groups: Groups, column: str, reach: float) -> Flags:
    """Whether the new people nearby, who share the other categories, vote for the right one. Reach 0: the nearest."""
    category, rest = (
        np.unique(
            [str({k: v for k, v in cell.items() if (k == column) == own}) for cell in groups.cells], return_inverse=True
        )[1]
        for own in (True, False)
    )
    distance = cdist(known.place, made.place, "sqeuclidean") + 1e3 * (rest[known.cell][:, None] != rest[made.cell])
    weights = np.exp((distance.min(axis=1, keepdims=True, initial=1e9) - distance) / (2 * reach**2 + 1e-6))
    votes = weights @ np.eye(category.max() + 1)[category[made.cell]]
    return votes.argmax(axis=1) == category[known.cell]
