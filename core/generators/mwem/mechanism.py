"""The part of MWEM that touches private rows. The package's docstring gives the privacy argument."""

import numpy as np
import torch

from ...arrays import Ints
from ...privacy.domain import bin_of
from ...privacy.randomness import Randomness
from ..base import Output, Plan, Progress, Rows
from .grids import Grid, Workload
from .model import Model
from .sampling import sample_day

THRESHOLD_SHARE = 0.08
RATES_SHARE = 0.17
ROUNDS_SHARE = 1 - THRESHOLD_SHARE - RATES_SHARE
CHOICE_SHARE = 0.05  # of a round; grids differ by thousands of rows, so little is needed to tell them apart
# A finer grid brings more noise. Most ranges are empty and the model discards their noise, so it is charged a part.
NOISE_CHARGE = 0.15


def run_mwem(rows: Rows, plan: Plan, randomness: Randomness, progress: Progress, device: torch.device) -> Output:
    rounds, threshold, minutes = int(plan.options["rounds"]), plan.options["threshold"], plan.domain.minutes
    edges = plan.domain.rate_edges(threshold)
    bins = len(edges) - 1
    workload = Workload(minutes, edges, threshold)
    models = [Model(minutes, bins, device) for _ in range(plan.people)]

    cell = rows.minute * bins + bin_of(rows.rate, edges)
    starts = np.searchsorted(rows.person, np.arange(plan.people + 1))

    def private_counts(person: int) -> Ints:
        return np.bincount(cell[starts[person] : starts[person + 1]], minlength=minutes * bins).reshape(minutes, bins)

    def measure(counts: Ints, grid: Grid, epsilon: float, model: Model) -> None:
        # Sensitivity 1 in L1, since the ranges are disjoint. Budget: `epsilon`.
        model.observe(grid, randomness.laplace_counts(grid.answers(counts).astype(np.int64), 1 / epsilon), 1 / epsilon)

    def sample(purpose: str) -> Rows:
        rng = randomness.public(purpose)
        days = [sample_day(each.histogram(), each.total, edges, plan.unit.row_is_minute, rng) for each in models]
        return Rows.one_day(
            np.repeat(np.arange(plan.people), [len(minute) for minute, _ in days]),
            np.concatenate([np.zeros(0, np.int64), *(minute for minute, _ in days)]),
            plan.domain.clip(np.concatenate([np.zeros(0), *(rate for _, rate in days)])),
        )

    steps = (rounds + 2) * plan.people  # the opening counts and the sampling take about a round each
    for person, model in enumerate(models):
        counts = private_counts(person)
        measure(counts, workload.either_side, THRESHOLD_SHARE * plan.epsilon, model)
        measure(counts, workload.rates, RATES_SHARE * plan.epsilon, model)
        model.fit()
        progress((person + 1) / steps, None)

    a_round = ROUNDS_SHARE * plan.epsilon / rounds
    choosing, measuring = CHOICE_SHARE * a_round, (1 - CHOICE_SHARE) * a_round
    for finished in range(rounds):
        for person, model in enumerate(models):
            counts = private_counts(person)
            # Sensitivity 1: the model and the charge are already public. Budget: `choosing`.
            scores = workload.errors(counts, model.histogram()) - NOISE_CHARGE * workload.sizes / measuring
            measure(counts, workload.grids[randomness.choose(scores, 2 / choosing)], measuring, model)
            model.fit()
            progress(((finished + 1) * plan.people + person + 1) / steps, lambda: sample("mwem preview"))
    return Output(rows=sample("mwem output"), epsilon=plan.epsilon)
