"""The audit itself, for any mechanism: choose a rule on some runs, then count it on fresh ones."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any

import numpy as np

from ... import limits
from ...arrays import Floats
from ...data.readings import Readings
from ...errors import InputError
from .bound import Rule, choose_rule, epsilon_bound, gaussian_bound

FORMAT_VERSION = 1
DEFAULT_TRIALS = 4000
_CHOOSING_SHARE = 0.4

# Runs once on a dataset with a seed, and describes the output by named numbers.
Observe = Callable[[Readings, int], Mapping[str, float]]


@dataclass(frozen=True, eq=False)
class Neighbours:
    canary: str  # how the two differ, in words
    without: Readings
    with_canary: Readings


@dataclass(frozen=True, kw_only=True)
class Audit:
    claimed_epsilon: float
    delta: float
    lower_bound: float  # the true ε is at least this, with 95% confidence
    largest_possible_bound: float  # what these trials would have shown had the rule never erred
    trials: int
    canary: str
    statistic: str
    counted_runs: int  # on each of the two datasets
    hits: int
    false_alarms: int
    assumes_gaussian: bool = False  # the bound is from the statistic's shift, and not from those two counts
    first_step: "Audit | None" = None  # of the step that finds bounds, against its own share of ε

    @property
    def violated(self) -> bool:
        return self.lower_bound > self.claimed_epsilon or bool(self.first_step and self.first_step.violated)

    @property
    def could_refute(self) -> bool:
        return self.largest_possible_bound > self.claimed_epsilon

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Audit":
        fields = {name: field for name, field in value.items() if name != "format"}
        step = fields.pop("first_step", None)
        return cls(**fields, first_step=cls.from_json(step) if step else None)


def checked_trials(trials: int) -> int:
    if not limits.MIN_AUDIT_TRIALS <= trials <= limits.MAX_AUDIT_TRIALS:
        raise InputError(
            f"An audit cannot have {trials:,} trials. "
            f"Choose from {limits.MIN_AUDIT_TRIALS} to {limits.MAX_AUDIT_TRIALS:,}."
        )
    return trials


def audit(
    observe: Observe,
    pairs: Sequence[Neighbours],
    *,
    epsilon: float,
    delta: float = 0.0,
    trials: int = DEFAULT_TRIALS,
    gaussian: str | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Audit:
    """Run the mechanism `trials` times in all, each with a seed of its own.

    The pair, the statistic and the threshold are all chosen before the counted runs, so that the one rule
    which is counted needs no correction for the many that were tried. `gaussian` names a statistic that has Gaussian
    noise and that the canary should raise.
    """
    choosing = int(checked_trials(trials) * _CHOOSING_SHARE) // (2 * len(pairs))
    counted = trials // 2 - choosing * len(pairs)
    seeds = count()
    names: list[str] = []

    def sample(pair: Neighbours, runs: int) -> tuple[Floats, Floats]:
        rows = []
        for dataset in (pair.without, pair.with_canary) * runs:
            seen = observe(dataset, seed := next(seeds))
            names[:] = seen
            rows.append(list(seen.values()))
            progress((seed + 1) / trials)
        return np.array(rows[0::2], dtype=float), np.array(rows[1::2], dtype=float)

    def candidates(pair: Neighbours) -> Iterator[tuple[Rule, Neighbours, bool]]:
        without, with_canary = sample(pair, choosing)
        yield choose_rule(without, with_canary, delta), pair, False
        if gaussian is not None:
            column = names.index(gaussian)
            promise = gaussian_bound(without[:, column], with_canary[:, column], delta)
            if promise:
                yield Rule(column, np.eye(len(names))[column], 0.0, suspects_canary=True, promise=promise), pair, True

    rule, pair, by_shift = max((each for pair in pairs for each in candidates(pair)), key=lambda each: each[0].promise)
    sides = sample(pair, counted)
    without, with_canary = (int(rule.fires(statistics).sum()) for statistics in sides)
    hits, false_alarms = (with_canary, without) if rule.suspects_canary else (without, with_canary)
    largest = float(epsilon_bound(counted, 0, counted, delta))
    if by_shift:
        bound = gaussian_bound(sides[0] @ rule.weights, sides[1] @ rule.weights, delta)
    else:
        bound = float(epsilon_bound(hits, false_alarms, counted, delta))
    return Audit(
        claimed_epsilon=epsilon,
        delta=delta,
        lower_bound=max(0.0, min(bound, largest)),
        largest_possible_bound=largest,
        trials=next(seeds),
        canary=pair.canary,
        statistic="a blend of all statistics" if rule.statistic is None else names[rule.statistic],
        counted_runs=counted,
        hits=hits,
        false_alarms=false_alarms,
        assumes_gaussian=by_shift,
    )
