"""The paper's plain-DP baseline: Laplace noise on every reading."""

from dataclasses import replace

from ..privacy.guarantee import epsilon_text
from ..privacy.randomness import Randomness
from ..privacy.units import Unit
from .base import Generator, Output, Parameters, Rows, RunProgress
from .options import Option


class Laplace(Generator):
    name = "laplace"
    label = "Plain noise (Laplace)"
    summary = "Adds noise to each real reading and keeps its time. A baseline: it cannot be released."
    version = 1
    units = (Unit.READING,)
    options = (
        Option(
            "sensitivity",
            "Difference hidden (bpm; 0 for the full range)",
            0.0,
            "The change in one reading that ε hides. 0 stands for the width of the bounds; the paper used 1.",
            0,
            230,
        ),
    )
    replaces_values = True
    release_refusal = "It publishes every reading's time and every person's number of readings unchanged."

    def generate(self, rows: Rows, params: Parameters, randomness: Randomness, progress: RunProgress) -> Output:
        # Sensitivity: replacing one value moves that row by at most the hidden difference, and no other row.
        # Budget: all of ε. Clipping afterwards is post-processing.
        noisy = randomness.laplace(rows.rate, _hidden_difference(params) / params.epsilon)
        return Output(rows=replace(rows, rate=params.domain.clip(noisy.round(2))), epsilon=params.epsilon)

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return rows * 5e-7

    def neighbours(self, params: Parameters) -> str:
        return f"Two datasets in which one reading's value differs, by at most {_hidden_difference(params):g} bpm."

    def unprotected(self, params: Parameters) -> list[str]:
        exposed = ["The time of every reading, and how many readings each person has."]
        hidden = _hidden_difference(params)
        if hidden < params.domain.width:
            exposed.append(
                f"Only differences of {hidden:g} bpm are hidden. Over the full range of {params.domain.width:g} bpm, "
                f"this is ε = {epsilon_text(self.full_range_epsilon(params))} for one reading."
            )
        return exposed

    def full_range_epsilon(self, params: Parameters) -> float:
        return params.epsilon * max(1.0, params.domain.width / _hidden_difference(params))


def _hidden_difference(params: Parameters) -> float:
    return params.options["sensitivity"] or params.domain.width
