"""SmartNoise's DP-CTGAN and PATE-CTGAN, with their default networks and noise."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from ...errors import SynthesisError
from ..base import Output, Parameters, Rows
from ..options import Option
from .reference import Reference
from .session import Session, after_each_call
from .table import as_rows, as_table, scaled

# SmartNoise's defaults, which the forecasts of its work need before it is imported.
BATCH = 500
SIGMA = 5.0
ROWS_A_TEACHER = 1000
TEACHER_STEPS = STUDENT_STEPS = 5
VOTE_NOISE = 1000.0
MOMENTS = 100

_EXACT_FREQUENCIES = "Each person's share of the rows: SmartNoise draws its conditions by their exact frequencies."


class SmartNoiseDpctgan(Reference):
    name = "smartnoise-dpctgan"
    label = "SmartNoise DP-CTGAN"
    summary = "The paper's DP-CTGAN with its defaults. A reference that takes minutes, and longer as ε grows."
    library_class = "snsynth.pytorch.nn.dpctgan.DPCTGAN"
    options = (Option("epochs", "Most epochs", 300, "Training stops here, or sooner once ε is spent.", 1, 1000),)
    quick_options = MappingProxyType({"epochs": 1})
    uses_delta = True
    uses_gpu = True
    follows_seed = True
    faults = (
        "SmartNoise checks its budget only between epochs, so it spends more than was asked.",
        "Its accountant assumes Poisson batches, which it does not draw, so the ε that it reports is not proven.",
        _EXACT_FREQUENCIES,
    )

    def run(self, rows: Rows, params: Parameters, session: Session) -> Output:
        import torch

        if len(rows) < BATCH:
            raise SynthesisError(
                f"{self.label} needs at least {BATCH} rows, its batch size, and this selection has {len(rows)}. "
                "Choose more people, or the generator dpctgan."
            )
        limit = int(params.options["epochs"])
        # SmartNoise accounts for an epoch only as the next one begins. So allow one more, and end it there.
        model = self.new_model(
            epsilon=params.epsilon, delta=params.delta, epochs=limit + 1, cuda=params.device == "cuda", verbose=False
        )

        def before_epoch(finished: int) -> None:
            if finished == 0:
                torch.manual_seed(session.seed)  # Opacus has just reseeded torch from the system's entropy
            if finished == limit:
                model.epsilon = 0.0

        model.epsilon_list = _Account(before_epoch)
        _watch(model, rows, params, session, batches=2 * (len(rows) // BATCH) * dpctgan_epochs(params, len(rows)))
        model.fit(as_table(rows), transformer=scaled(params.domain))
        if not model.loss_d_list:  # it would sample from an untrained network without a word
            raise _too_small(self.label, params)
        return _output(model, rows, params, float(model.epsilon_list[-1]))

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return 1 + 0.35 * (rows // BATCH) * dpctgan_epochs(params, rows)


class SmartNoisePatectgan(Reference):
    name = "smartnoise-patectgan"
    label = "SmartNoise PATE-CTGAN"
    summary = "The paper's PATE-CTGAN with its defaults. A reference that takes minutes, and longer as ε grows."
    library_class = "snsynth.pytorch.nn.patectgan.PATECTGAN"
    uses_delta = True
    uses_gpu = True
    follows_seed = True
    faults = (
        "Possibly everything: SmartNoise's teachers and its student are one and the same network, "
        "so the generator learns from real rows with no noise between.",
        "SmartNoise checks its budget only between rounds, so it spends more than was asked.",
        _EXACT_FREQUENCIES,
    )

    def run(self, rows: Rows, params: Parameters, session: Session) -> Output:
        if not patectgan_rounds(params):
            raise _too_small(self.label, params)
        model = self.new_model(epsilon=params.epsilon, delta=params.delta, cuda=params.device == "cuda", verbose=True)
        _watch(model, rows, params, session, batches=_patectgan_batches(params, len(rows)))
        session.printed.truncate(0)  # a GPU that ran out of memory may have left lines
        model.fit(as_table(rows), transformer=scaled(params.domain))
        # It prints its account as it stood before each round, so the total after the last is never shown.
        output = _output(model, rows, params, patectgan_epsilon(session.printed.getvalue().count("eps:"), params.delta))
        if model.num_teachers == 1:
            return replace(output, notes=(f"With under {ROWS_A_TEACHER:,} rows, SmartNoise used a single teacher.",))
        return output

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return 1 + 0.025 * _patectgan_batches(params, rows)


def dpctgan_epochs(params: Parameters, rows: int) -> int:
    """About how many epochs SmartNoise runs, by the leading term of its Rényi accountant."""
    rows = max(rows, BATCH)
    log_delta = -math.log(params.delta)
    budget = max((params.epsilon - log_delta / (order - 1)) / order for order in range(2, 64))
    an_epoch = (rows // BATCH) * (BATCH / rows) ** 2 * math.expm1(SIGMA**-2)  # two noisy steps a batch
    return max(1, min(int(params.options["epochs"]), math.ceil(budget / an_epoch)))


def patectgan_epsilon(rounds: int, delta: float) -> float:
    """SmartNoise's moments accountant after this many rounds. Under its default noise the votes do not enter."""
    votes = rounds * STUDENT_STEPS * BATCH
    return min(2 * votes * (order + 1) / VOTE_NOISE**2 - math.log(delta) / order for order in range(1, MOMENTS + 1))


def patectgan_rounds(params: Parameters) -> int:
    """The rounds that SmartNoise runs. It ignores `epochs`, and starts another while its account is within ε."""
    return bisect_right(range(10**6), params.epsilon, key=lambda rounds: patectgan_epsilon(rounds, params.delta))


def _patectgan_batches(params: Parameters, rows: int) -> int:
    return patectgan_rounds(params) * (TEACHER_STEPS * (rows // ROWS_A_TEACHER + 1) + STUDENT_STEPS + 1)


class _Account(list[float]):
    """Stands in for DP-CTGAN's `epsilon_list`, which it extends just before it decides on each epoch."""

    def __init__(self, before_epoch: Callable[[int], None]) -> None:
        super().__init__()
        self._before_epoch = before_epoch

    def append(self, epsilon: float) -> None:
        self._before_epoch(len(self))
        super().append(epsilon)


def _watch(model: Any, rows: Rows, params: Parameters, session: Session, batches: int) -> None:
    """Report after every batch that the generator makes in training. Sampling puts it in evaluation mode."""
    trained = 0

    def preview() -> Rows:
        with session.contained(params.device):
            table = model.sample(len(rows))
        model._generator.train()
        return as_rows(table, params.domain)

    def report(_: int) -> None:
        nonlocal trained
        if model._generator.training:
            trained += 1
            session.report(0.99 * min(1.0, trained / batches), preview)

    after_each_call(model, "_apply_activate", report)


def _output(model: Any, rows: Rows, params: Parameters, spent: float) -> Output:
    sampled = as_rows(model.sample(len(rows)), params.domain)
    return Output(rows=sampled, epsilon=spent, delta=params.delta)


def _too_small(label: str, params: Parameters) -> SynthesisError:
    return SynthesisError(
        f"{label} cannot train at ε = {params.epsilon:g} for {params.unit.phrase}: its accountant uses that up before "
        "the first step. Choose a larger ε, such as 0.5."
    )
