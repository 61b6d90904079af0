"""Attacks on new people as records: a row of measures and a group each.

Half of the candidates took part in a round. The others are the control: what succeeds on them as well is knowledge of
the population, and no leak.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from ...arrays import Flags, Floats, Ints
from ...questions.request import Request
from ...questions.respondents import Respondents
from ...questions.sums import Sum
from .intervals import clustered_interval
from .membership import membership_result
from .results import AttackResult


@dataclass(frozen=True, eq=False)
class Published:
    """What one round gave away."""

    people: Respondents
    sums: Sequence[tuple[Sum, Floats]]  # behind the estimates, with their noisy totals


@dataclass(frozen=True, eq=False)
class _Records:
    place: Floats  # the measures, in units of the candidates' spread
    cell: Ints
    categories: Mapping[str, Ints]


class RecordAttacks:
    def __init__(
        self, ids: Sequence[str], request: Request, real: Respondents, inside: Flags, published: Sequence[Published]
    ) -> None:
        """`inside` says by round and candidate who took part."""
        self._ids, self._request, self._real, self._inside, self._published = ids, request, real, inside, published
        table = np.ma.masked_invalid(self._table(real))
        self._centre, self._spread = table.mean(axis=0).filled(0), table.std(axis=0).filled(0) + 1e-6
        self._known = self._records(real)
        self._made = [self._records(each.people) for each in published]
        self._raw = [self._records(real.where(members)) for members in inside]

    def membership(self) -> AttackResult:
        """The attacker holds every candidate's measures, and reads the noisy sums as well as the file."""
        synthetic, raw = ([self._closeness(made) for made in side] for side in (self._made, self._raw))
        pulls = [_pull(self._real, each.sums) for each in self._published]
        return membership_result(self._ids, self._inside, np.stack([pulls, synthetic], axis=1), np.array(raw)[:, None])

    def informed(self) -> AttackResult:
        """The attacker of the guarantee: they know everyone else who took part, and read every noisy sum."""
        rounds = zip(self._published, self._inside, strict=True)
        right = np.array([_informed_credit(self._real, members, each.sums) for each, members in rounds])
        trial = np.arange(right.size).reshape(right.shape)
        return AttackResult.of(
            "informed", self._ids, synthetic=right, raw=np.ones(right.shape), chance=0.5, trial=trial
        )

    def singling_out(self) -> AttackResult:
        """A description that fits one new person alone is tried on the real people. Does it fit exactly one?"""
        hits = (
            [self._singled_out(*pair) for pair in zip(side, self._inside, strict=True)]
            for side in (self._made, self._raw)
        )
        return self._controlled("singling_out", *map(np.array, hits))

    def attribute(self) -> AttackResult | None:
        """Guess a person's category from their measures and other categories. Reports the best method and column."""
        tried = [
            replace(
                self._controlled(
                    "attribute",
                    *(
                        np.array([_guess(self._known, made, column.name, reach) for made in side])
                        for side in (self._made, self._raw)
                    ),
                ),
                about=f"{column.name} ({' or '.join(column.categories[:-1])})",
            )
            for column in self._request.columns
            for reach in (0.0, 1.0)
        ]
        return max(tried, key=lambda result: result.success - result.chance, default=None)

    def _table(self, people: Respondents) -> Floats:
        return np.column_stack([np.zeros(len(people)), *(people.values[name] for name in self._request.names)])

    def _records(self, people: Respondents) -> _Records:
        place = np.nan_to_num((self._table(people) - self._centre) / self._spread)
        return _Records(place, self._request.grouping.cell_of(people), people.categories)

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


def _pull(people: Respondents, sums: Sequence[tuple[Sum, Floats]]) -> Floats:
    """Estimate, by least squares, which candidates are in each cell's sums, given that about half are."""
    pull = np.zeros(len(people))
    for asked, totals in sums:
        rows, cell = asked.rows(people), asked.table.cell_of(people)
        for place, total in enumerate(totals):
            own = rows[cell == place]
            covariance = own.T @ own / 4 + asked.noise**2 * np.eye(rows.shape[1])
            pull[cell == place] += own @ np.linalg.solve(covariance, total - own.sum(axis=0) / 2)
    return pull


def _informed_credit(people: Respondents, members: Flags, sums: Sequence[tuple[Sum, Floats]]) -> Floats:
    """For each candidate, whether the noisy sums fit the true table better than one with only them changed."""
    evidence = np.zeros(len(people))
    for asked, totals in sums:
        rows, cell = asked.rows(people), asked.table.cell_of(people)
        exact = np.eye(len(totals))[cell[members]].T @ rows[members]
        noise = (totals - exact)[cell]
        otherwise = noise + np.where(members[:, None], rows, -rows)
        evidence += asked.mechanism.misfit(otherwise) - asked.mechanism.misfit(noise)
    return (np.sign(evidence) + 1) / 2


def _guess(known: _Records, made: _Records, column: str, reach: float) -> Flags:
    """Whether the most similar new people have the candidate's hidden category. Reach 0 asks the nearest alone."""
    distance = cdist(known.place, made.place, "sqeuclidean")
    for other in known.categories.keys() - {column}:
        distance += 1e3 * (known.categories[other][:, None] != made.categories[other])
    weights = np.exp((distance.min(axis=1, keepdims=True, initial=1e9) - distance) / (2 * reach**2 + 1e-6))
    votes = weights @ np.eye(made.categories[column].max(initial=0) + 1)[made.categories[column]]
    return votes.argmax(axis=1) == known.categories[column]
