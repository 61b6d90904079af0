"""What the five SmartNoise generators share."""

import importlib
import warnings
from abc import abstractmethod
from dataclasses import replace
from typing import Any

from ...errors import PulseveilError, SynthesisError
from ...privacy.randomness import Randomness
from ...privacy.units import Unit
from ..base import Generator, Output, Parameters, Rows, RunProgress
from ..device import run_on_device
from .session import Session


class Reference(Generator):
    version = 1
    units = (Unit.READING, Unit.MINUTE)
    needs = ("torch", "snsynth")
    reference = True
    release_refusal = "It is SmartNoise's code, run as published for comparison, and its guarantee has known faults."

    library_class: str  # the full name of SmartNoise's class
    faults: tuple[str, ...]
    follows_seed: bool
    uses_gpu = False

    @abstractmethod
    def run(self, rows: Rows, params: Parameters, session: Session) -> Output:
        """Fit and sample. The model keeps its training table, so it must not outlive this call."""

    def generate(self, rows: Rows, params: Parameters, randomness: Randomness, progress: RunProgress) -> Output:
        if not len(rows):
            raise SynthesisError(f"{self.label} cannot run without readings. Choose people and a day that have some.")
        session = Session(progress, seed=int(randomness.public("smartnoise").integers(2**32)))
        session.report(0.0)

        def attempt(device: str) -> Output:
            with session.contained(device):
                return self.run(rows, replace(params, device=device), session)

        try:
            if self.uses_gpu:
                (output,) = run_on_device(params.device, [randomness], lambda device, _: [attempt(device.type)])
            else:
                output = attempt("cpu")
        except Exception as error:
            if error is session.interruption or isinstance(error, PulseveilError):
                raise
            # The library's own message may quote readings, so only its kind is passed on.
            raise SynthesisError(
                f"{self.label} failed inside SmartNoise ({type(error).__name__}). "
                "Try more data or a larger ε, or choose a generator that is not a reference."
            ) from None
        notes = list(output.notes)
        if missing := len(rows) - len(output.rows):
            notes.append(f"SmartNoise returned {missing:,} incomplete rows, which were left out.")
        if not self.follows_seed:
            notes.append("SmartNoise draws this method's noise without a seed, so the same seed gives another table.")
        return replace(output, notes=tuple(notes))

    def warm_up(self) -> None:
        self._library_class()

    def new_model(self, **settings: Any) -> Any:
        return self._library_class()(**settings)

    def unprotected(self, params: Parameters) -> list[str]:
        return [*self.faults, "The exact number of rows: the output has as many as the input."]

    def _library_class(self) -> Any:
        module, _, name = self.library_class.rpartition(".")
        with warnings.catch_warnings(action="ignore"):
            import torch  # noqa: F401  (a Session seeds it)

            return getattr(importlib.import_module(module), name)
