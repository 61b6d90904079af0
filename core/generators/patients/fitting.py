"""Finding candidates whose measures match a group's estimates. Post-processing: no reading is seen here.

Candidates are measured by the same code as real people, so a new measure needs nothing here. A pool is reweighted to
the estimates with the least change (maximum entropy), a new pool is drawn near the heavy ones, and so on. Estimates
that are impossible together are met as nearly as plausible people can, means first.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from ...arrays import Floats, Ints
from ...questions.bounds import Scale
from ...questions.estimates import PEOPLE, Figures
from ...questions.request import Request
from ...questions.respondents import Respondents
from .candidates import Candidates
from .daily import scores_needed

_ROUNDS, _MOST_ROUNDS = 8, 16  # more than the first where there are more figures than that
_STEP = 0.4  # how far a new candidate lies from the one that it is drawn near, in standard deviations of a trait
_HASTE = 0.7  # of the way that the centre has just come
_FEWEST_HEAVY = 0.15  # of a pool; where fewer would carry the weight, a round goes only part of the way
_LACKING_WEIGHT, _GUIDE_WEIGHT = 0.3, 0.3  # against a mean
_SWAPS = 4  # tried for each person
_MOST_SWAPS = 3000
_CLOSE = 0.01  # a column's mean miss that is as good as none
_POLISHES = 3

Measuring = Callable[[Candidates], Mapping[str, Floats]]


@dataclass(frozen=True)
class Goal:
    """How many people to make, and the estimates of their group."""

    people: int
    request: Request
    figures: Figures
    scales: Mapping[str, Scale] = field(default_factory=dict)

    def misses(self, values: Mapping[str, Floats], candidates: int) -> Floats:
        """By candidate and figure. A group matches the figures when each column adds up to 0."""
        people, figures = Respondents(values), self.figures
        columns: list[Floats] = [np.zeros(candidates), *guides(values, self.scales, figures)]
        # Whoever lacks a measure misses none of its figures, so the fit would favour them. As few may lack it as the
        # estimates allow.
        for name in (name for name in values if (name, "count") in figures):
            having = min(figures[name, "count"].high / max(figures[PEOPLE, "count"].value or 0, 1), 1)
            columns.append(_LACKING_WEIGHT * (~np.isnan(values[name]) - having))
        for each in self.request.statistics:  # those that need facts or other cells wait for `joining`
            if each.by_group and not each.columns and all(measure.name in values for measure in each.measures):
                columns += each.misses(people, figures, self.people)
        return np.nan_to_num(np.column_stack(columns))


@dataclass(frozen=True, eq=False)
class Fitted:
    pool: Candidates
    values: Mapping[str, Floats]  # each candidate's measures
    weights: Floats
    chosen: Ints


def guides(values: Mapping[str, Floats], scales: Mapping[str, Scale], figures: Figures) -> list[Floats]:
    """For measures with no estimate: how far each candidate is from the rough centre and spread that were found."""
    columns = []
    for name, scale in scales.items():
        if name in values and (name, "mean") not in figures and (name, "median") not in figures:
            scores = (values[name] - scale.mean) / scale.deviation
            columns += [_GUIDE_WEIGHT * scores, _GUIDE_WEIGHT**2 * (scores**2 - 1)]
    return columns


def fit(goal: Goal, pool_size: int, days: int, measure: Measuring, rng: np.random.Generator) -> Fitted:
    scores: Floats = rng.standard_normal((pool_size, scores_needed(goal.request)))
    last_size = max(pool_size, 3 * goal.people)  # to pick people from; the way there needs fewer
    for done in range(1, _MOST_ROUNDS + 1):
        pool = Candidates.of(scores, days, rng)
        misses = goal.misses(values := measure(pool), len(pool))
        misses *= np.ptp(misses, axis=0) > 0  # no choice of candidates mends what all of them miss alike
        weights, reached = _reweighted(misses)
        rounds_left = min(max(_ROUNDS, misses.shape[1]), _MOST_ROUNDS) - done
        if not rounds_left or (reached and _has_enough(values, weights, goal.people)):
            break
        scores = _near(scores, weights, last_size if reached or rounds_left == 1 else pool_size, rng)
    return Fitted(pool, values, weights, _herded(misses, weights, goal.people, rng))


def _has_enough(values: Mapping[str, Floats], weights: Floats, people: int) -> bool:
    """Whether the weight lies on enough candidates to choose from, among those who have each measure too."""
    subsets = [weights, *(weights[~np.isnan(each)] for each in values.values())]
    return all(1.5 * people * (own @ own) <= own.sum() for own in subsets)


def _reweighted(misses: Floats) -> tuple[Floats, bool]:
    """Weights under which the misses cancel, and whether they do. By Newton's method on the dual, as slack shrinks."""
    pull, weights = np.zeros(misses.shape[1]), np.full(len(misses), 1 / len(misses))
    for slack in np.geomspace(100, 0.01, 25):
        mean = weights @ misses
        centred = misses - mean
        curvature = (centred.T * weights) @ centred + slack * np.eye(len(pull))
        pull -= np.linalg.solve(curvature, mean + slack * pull)
        tried = softmax(misses @ pull)
        if 1 / (tried @ tried) < _FEWEST_HEAVY * len(misses):
            break
        weights = tried
    return weights, bool(np.abs(weights @ misses).max() < 0.03)


def _near(scores: Floats, weights: Floats, size: int, rng: np.random.Generator) -> Floats:
    """Draw new scores around the heavily weighted ones, with their centre moved further in the same direction."""
    centre = weights @ scores
    parents = scores[rng.choice(len(scores), size, p=weights)]
    ahead = centre + _HASTE * (centre - scores.mean(axis=0))
    return ahead + np.sqrt(1 - _STEP**2) * (parents - centre) + _STEP * rng.standard_normal(parents.shape)


def _herded(misses: Floats, weights: Floats, people: int, rng: np.random.Generator) -> Ints:
    """Different candidates, drawn by weight, and then swapped until their misses cancel."""
    drawn = np.argsort(rng.gumbel(size=len(weights)) + np.log(weights + 1e-300))[::-1][:people]
    chosen = _swapped(misses, drawn)
    # Least squares spreads an impossible figure's miss over the others. Easing what stays missed leaves it there.
    for _ in range(_POLISHES):
        left = np.abs(misses[chosen].mean(axis=0))
        chosen = _swapped(misses / np.sqrt(np.maximum(left / _CLOSE, 1)), chosen)
    return chosen


def _swapped(misses: Floats, first_choice: Ints) -> Ints:
    """Swaps each in turn for whoever best cancels the others' misses."""
    chosen, people = first_choice.copy(), len(first_choice)
    cost = (misses**2).sum(axis=1)
    taken = np.zeros(len(misses))
    taken[chosen] = np.inf
    total = misses[chosen].sum(axis=0)
    for swap in range(min(_SWAPS * people, _MOST_SWAPS)):
        if np.abs(total).max() < _CLOSE * people:
            break
        slot = swap % people
        total -= misses[chosen[slot]]
        taken[chosen[slot]] = 0
        chosen[slot] = np.argmin(2 * (misses @ total) + cost + taken)
        taken[chosen[slot]] = np.inf
        total += misses[chosen[slot]]
    return chosen
