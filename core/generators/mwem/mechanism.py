"""The part of MWEM that touches private rows. The package's docstring gives the privacy argument."""

import numpy as np

from ...arrays import Ints
from ...privacy.domain import bin_of
from ...privacy.randomness import Randomness
from ..base import Output, Parameters, Rows, RunProgress
from ..high_minutes import HighMinutes, count_high_minutes
from .grids import Grid, Workload
from .model import Model
from .sampling import sample_day

HIGH_MINUTES_SHARE = 0.3
THRESHOLD_SHARE = 0.05
RATES_SHARE = 0.08
ROUNDS_SHARE = 1 - HIGH_MINUTES_SHARE - THRESHOLD_SHARE - RATES_SHARE
CHOICE_SHARE = 0.05  # of a round; grids differ by thousands of rows, so little is needed to tell them apart
# A finer grid brings more noise. Most ranges are empty and the model discards their noise, so it is charged a part.
NOISE_CHARGE = 0.15
OWN_ERROR = 0.15  # of a sample's high minutes, on days other than the benchmark's


def run_mwem(rows: Rows, params: Parameters, randomness: Randomness, progress: RunProgress) -> Output:
    rounds, threshold, minutes = int(params.options["rounds"]), params.options["threshold"], params.domain.minutes
    edges = params.domain.rate_edges(threshold)
    bins = len(edges) - 1
    workload = Workload(minutes, edges, threshold)
    models = [Model(minutes, bins) for _ in range(params.people)]

    cell = rows.minute * bins + bin_of(rows.rate, edges)
    starts = np.searchsorted(rows.person, np.arange(params.people + 1))

    # Under the unit `minute` the high minutes are the rows above the threshold, whose count gets their share.
    one_a_minute = params.unit.row_is_minute
    high = None if one_a_minute else _measure_high_minutes(rows, params, randomness)
    threshold_share = THRESHOLD_SHARE + one_a_minute * HIGH_MINUTES_SHARE

    def private_counts(person: int) -> Ints:
        return np.bincount(cell[starts[person] : starts[person + 1]], minlength=minutes * bins).reshape(minutes, bins)

    def measure(counts: Ints, grid: Grid, epsilon: float, model: Model) -> None:
        # Sensitivity 1 in L1, since the ranges are disjoint. Budget: `epsilon`.
        model.observe(grid, randomness.laplace_counts(grid.answers(counts).astype(np.int64), 1 / epsilon), 1 / epsilon)

    def sample(purpose: str) -> Rows:
        rng = randomness.public(purpose)
        days = [sample_day(each.histogram(), each.total, edges, one_a_minute, rng) for each in models]
        made = Rows.one_day(
            np.repeat(np.arange(params.people), [len(minute) for minute, _ in days]),
            np.concatenate([np.zeros(0, np.int64), *(minute for minute, _ in days)]),
            params.domain.clip(np.concatenate([np.zeros(0), *(rate for _, rate in days)])),
        )
        return high.bend(made, OWN_ERROR) if high else made

    steps = (rounds + 2) * params.people  # the opening counts and the sampling take about a round each
    for person, model in enumerate(models):
        counts = private_counts(person)
        measure(counts, workload.either_side, threshold_share * params.epsilon, model)
        measure(counts, workload.rates, RATES_SHARE * params.epsilon, model)
        model.fit()
        progress((person + 1) / steps, None)

    a_round = ROUNDS_SHARE * params.epsilon / rounds
    choosing, measuring = CHOICE_SHARE * a_round, (1 - CHOICE_SHARE) * a_round
    for finished in range(rounds):
        for person, model in enumerate(models):
            counts = private_counts(person)
            # Sensitivity 1: the model and the charge are already public. Budget: `choosing`.
            scores = workload.errors(counts, model.histogram()) - NOISE_CHARGE * workload.sizes / measuring
            measure(counts, workload.grids[randomness.choose(scores, 2 / choosing)], measuring, model)
            model.fit()
            progress(((finished + 1) * params.people + person + 1) / steps, lambda: sample("mwem preview"))
    return Output(rows=sample("mwem output"), epsilon=params.epsilon)


def _measure_high_minutes(rows: Rows, params: Parameters, randomness: Randomness) -> HighMinutes:
    scale = 1 / (HIGH_MINUTES_SHARE * params.epsilon)  # Sensitivity 1. Budget: HIGH_MINUTES_SHARE.
    return HighMinutes(randomness.laplace_counts(count_high_minutes(rows, params), scale), 2 * scale**2, params)
