"""Finding candidates whose measures match a group's estimates. Post-processing: no reading is seen here.

Candidates are measured by the same code as real people, so a new measure needs nothing here. A pool is reweighted to
the estimates with the least change (maximum entropy), a new pool is drawn near the heavy ones, and so on. Estimates
that are impossible together are met as nearly as plausible people can, means first.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ...arrays import Floats, Ints
from ...questions.estimates import Estimate, is_noise
from ...questions.questions import Questions, pair_name
from .candidates import TRAITS, Candidates

_ROUNDS = 8
_STEP = 0.4  # how far a new candidate lies from the one that it is drawn near, in standard deviations of a trait
_FEWEST_HEAVY = 0.15  # of a pool; where fewer would carry the weight, a round goes only part of the way
_SPREAD_WEIGHT = 0.3  # against a mean
_SWAPS = 4  # tried for each person
_MOST_SWAPS = 3000

Measuring = Callable[[Candidates], Mapping[str, Floats]]


@dataclass(frozen=True)
class Goal:
    """How many people to make, and the estimates of their group."""

    people: int
    questions: Questions
    estimates: Sequence[Estimate]

    def misses(self, values: Mapping[str, Floats]) -> Floats:
        """By candidate and figure. A group matches the figures when each column adds up to 0."""
        known = {(each.measure, each.statistic): each for each in self.estimates}
        told = {key for key, each in known.items() if not is_noise(each, self.questions)}
        columns, scores = [np.zeros(len(values[self.questions.names[0]]))], {}
        unbiased = (self.people - 1) / self.people
        for name in (name for name in self.questions.names if (name, "mean") in told):
            scores[name] = (values[name] - known[name, "mean"].value) / known[name, "sd"].value
            columns.append(scores[name])
            if self.people > 2:
                columns.append(_SPREAD_WEIGHT * (scores[name] ** 2 - unbiased))
        for first, second in self.questions.pairs:
            if {first.name, second.name} <= set(scores) and self.people > 2:
                correlation = known[pair_name((first, second)), "correlation"].value
                columns.append(scores[first.name] * scores[second.name] - correlation * unbiased)
        return np.nan_to_num(np.column_stack(columns))

    def plausibility(self, values: Mapping[str, Floats]) -> Floats:
        """A logarithm. People beyond the bounds are avoided, so that plain figures from the file match clipped ones."""
        beyond = np.zeros(len(values[self.questions.names[0]]))
        for measure in self.questions.measures:
            low, high = measure.bounds
            beyond += np.nan_to_num(
                np.abs(values[measure.name] - np.clip(values[measure.name], low, high)) / (high - low)
            )
        return -np.minimum(200 * beyond, 8 + 20 * beyond)


def fit(goal: Goal, pool_size: int, days: int, measure: Measuring, rng: np.random.Generator) -> Candidates:
    traits: Floats = rng.standard_normal((pool_size, TRAITS))
    for rounds_left in reversed(range(_ROUNDS)):
        if not rounds_left:
            traits = np.resize(traits, (max(pool_size, 3 * goal.people), TRAITS))
        pool = Candidates.of(traits, days, rng)
        values = measure(pool)
        misses, prior = goal.misses(values), goal.plausibility(values)
        weights, reached = _reweighted(misses, prior)
        if not rounds_left or (reached and 3 * goal.people <= 1 / (weights @ weights)):
            break
        traits = _near(traits, weights, max(pool_size, 3 * goal.people) if reached else pool_size, rng)
    return pool[_herded(misses, prior, weights, goal.people, rng)]


def _reweighted(misses: Floats, prior: Floats) -> tuple[Floats, bool]:
    """Weights under which the misses cancel, and whether they do. By Newton's method on the dual, as slack shrinks."""
    pull, weights = np.zeros(misses.shape[1]), softmax(prior)
    for slack in np.geomspace(100, 0.01, 25):
        mean = weights @ misses
        centred = misses - mean
        curvature = (centred.T * weights) @ centred + slack * np.eye(len(pull))
        pull -= np.linalg.solve(curvature, mean + slack * pull)
        tried = softmax(prior + misses @ pull)
        if 1 / (tried @ tried) < _FEWEST_HEAVY * len(misses):
            break
        weights = tried
    return weights, bool(np.abs(weights @ misses).max() < 0.03)


def _near(traits: Floats, weights: Floats, size: int, rng: np.random.Generator) -> Floats:
    """New traits around the heavy ones, with the same centre, so that the pool keeps its variety."""
    centre = weights @ traits
    parents = traits[rng.choice(len(traits), size, p=weights)]
    return centre + np.sqrt(1 - _STEP**2) * (parents - centre) + _STEP * rng.standard_normal(parents.shape)


def _herded(misses: Floats, prior: Floats, weights: Floats, people: int, rng: np.random.Generator) -> Ints:
    """Different candidates, drawn by weight. Each is then swapped for whoever best cancels the others' misses."""
    chosen = np.argsort(rng.gumbel(size=len(weights)) + np.log(weights + 1e-300))[::-1][:people].copy()
    cost = (misses**2).sum(axis=1) - 2 * prior
    taken = np.zeros(len(weights))
    taken[chosen] = np.inf
    total = misses[chosen].sum(axis=0)
    for swap in range(min(_SWAPS * people, _MOST_SWAPS)):
        if np.abs(total).max() < 0.01 * people:
            break
        slot = swap % people
        total -= misses[chosen[slot]]
        taken[chosen[slot]] = 0
        chosen[slot] = np.argmin(2 * misses @ total + cost + taken)
        taken[chosen[slot]] = np.inf
        total += misses[chosen[slot]]
    return chosen
