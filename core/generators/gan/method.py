"""The frame of both GANs: count wear time and high minutes, train on the chosen device, and sample."""

import importlib
import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...privacy import accounting
from ...privacy.randomness import Randomness
from ...privacy.units import Unit
from .. import device as devices
from ..base import EPISODE_ANALYSES, LEARNS_THE_DAY, Generator, Output, Parameters, Rows, RunProgress
from ..high_minutes import HighMinutes, count_high_minutes
from ..options import THRESHOLD, Option
from .wear import Wear, measure_wear

if TYPE_CHECKING:
    import torch

    from .learner import Learner

WEAR_SHARE = 0.1  # of ε; the count of high minutes and training share the rest, and all of δ
HIGH_MINUTES_SHARE = 0.45  # of that rest, as zero-concentrated DP divides it
OWN_ERROR = 0.08  # of a sample's high minutes, on days other than the benchmark's
USUAL_STEPS = 300
# Both count the people of all runs that train together, and are reasoned, not measured.
# A step is about 100 small operations, and a GPU takes some 10 µs to start each. With this many people one CPU core
# needs ten times as long for the step.
PEOPLE_FOR_A_GPU = 24
MOST_PEOPLE_AT_ONCE = 400  # about a gigabyte at a reading every 10 seconds, on a card that other workers share
_UNTRAINED = "Training was switched off (steps = 0), so the rates are not based on the data."


class Gan(Generator):
    """A subclass keeps what needs torch in a module `training` beside it."""

    units = (Unit.READING, Unit.MINUTE)
    needs = ("torch", "dp_accounting")
    uses_delta = True
    options = (
        Option(
            "steps",
            "Training steps",
            USUAL_STEPS,
            "More steps take longer and share the same ε. 0 switches training off.",
            0,
            10_000,
        ),
        THRESHOLD,
    )
    learning_rate: float  # the generator's, at full pace
    discrete_noise: bool  # the kind of Gaussian noise that its accountant covers
    full_pace_signal: float  # rows a person × ε, from which on the generator learns at full pace

    @abstractmethod
    def calibrate(self, epsilon: float, params: Parameters, wear: Wear, count_noise: float) -> accounting.Calibration:
        """The noise for a training run that, with one count of `count_noise`, may spend `epsilon` and the run's δ."""

    @abstractmethod
    def train(self, learner: "Learner", rows: Rows) -> Iterator[None]:
        """Yields after each step."""

    def generate(self, rows: Rows, params: Parameters, randomness: Randomness, progress: RunProgress) -> Output:
        (output,) = self.generate_together(rows, params, [randomness], progress)
        return output

    def seeds_together(self, params: Parameters) -> range:
        """No seeds train together on a CPU: it gains little there, and rounding would change a seed's table."""
        if params.device == "cpu" or not (params.people and params.options["steps"]) or not devices.gpu_is_present():
            return range(0)
        least = 1 if params.device == "cuda" else math.ceil(PEOPLE_FOR_A_GPU / params.people)
        return range(least, MOST_PEOPLE_AT_ONCE // params.people + 1)

    def generate_together(
        self, rows: Rows, params: Parameters, sources: Sequence[Randomness], progress: RunProgress
    ) -> list[Output]:
        devices.check_device(params.device)
        if not params.people:
            nobody = Rows.one_day(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))
            return [Output(rows=nobody, epsilon=0.0)] * len(sources)
        large = bool(params.options["steps"]) and len(sources) * params.people >= PEOPLE_FOR_A_GPU
        return devices.run_on_device(
            params.device, sources, partial(self.in_lockstep, rows, params, progress), large=large
        )

    def in_lockstep(
        self,
        rows: Rows,
        params: Parameters,
        progress: RunProgress,
        device: "torch.device",
        sources: Sequence[Randomness],
    ) -> list[Output]:
        """A whole run for each of `sources`, each with the whole budget."""
        from .learner import Learner
        from .lockstep import Lockstep, Run

        steps = int(params.options["steps"])
        wear_epsilon = WEAR_SHARE * params.epsilon
        wears = [measure_wear(rows, params, wear_epsilon, randomness) for randomness in sources]
        if not steps:
            learner = Learner(Lockstep(params, [Run(*each, 0, 0) for each in zip(sources, wears, strict=True)], device))
            return [
                Output(rows=learner.sample(n), epsilon=wear_epsilon, notes=(_UNTRAINED,)) for n in range(len(wears))
            ]
        rest = (params.epsilon - wear_epsilon) * (1 - 1e-9)  # the margin keeps the parts' sum below ε after rounding
        count_noise = accounting.calibrate_gaussian(rest, params.delta).noise / math.sqrt(HIGH_MINUTES_SHARE)
        count_noise = max(count_noise, accounting.LEAST_STEP_NOISE)
        trainings = [self.calibrate(rest, params, wear, count_noise) for wear in wears]
        highs = [self._measure_high_minutes(rows, params, count_noise, randomness) for randomness in sources]
        runs = [
            Run(randomness, wear, training.noise, self._paced_learning_rate(params, wear))
            for randomness, wear, training in zip(sources, wears, trainings, strict=True)
        ]
        learner = Learner(Lockstep(params, runs, device))

        def sample(number: int = 0) -> Rows:
            return highs[number].bend(learner.sample(number), OWN_ERROR)

        for done, _ in enumerate(self.train(learner, rows), start=1):
            progress(done / steps, sample if len(runs) == 1 else None)
        return [
            Output(rows=sample(number), epsilon=wear_epsilon + training.epsilon, delta=params.delta)
            for number, training in enumerate(trainings)
        ]

    def _measure_high_minutes(
        self, rows: Rows, params: Parameters, noise: float, randomness: Randomness
    ) -> HighMinutes:
        import torch

        exact = torch.as_tensor(count_high_minutes(rows, params), dtype=torch.float64)
        # Sensitivity 1 in L2. Budget: `calibrate` composes this answer with the training's.
        noisy = randomness.add_gaussian(exact, noise, whole=self.discrete_noise)
        return HighMinutes(noisy.numpy().round().astype(np.int64), noise**2, params)

    def _paced_learning_rate(self, params: Parameters, wear: Wear) -> float:
        """Slower under heavy noise, which a fast generator would chase, and faster when there are few steps."""
        signal = params.epsilon * wear.total / params.people
        pace = min(1.0, max(0.25, math.sqrt(signal / self.full_pace_signal)))
        return self.learning_rate * pace * math.sqrt(USUAL_STEPS / max(1, params.options["steps"]))

    def warm_up(self) -> None:
        devices.warm_up()
        accounting.warm_up()
        importlib.import_module(".training", type(self).__module__)

    def unprotected(self, params: Parameters) -> list[str]:
        return [LEARNS_THE_DAY]

    def invents(self, params: Parameters) -> set[str]:
        return {*EPISODE_ANALYSES}

    def cautions(self, params: Parameters) -> list[str]:
        if not params.options["steps"]:
            return [_UNTRAINED]
        return [
            "Changes from one minute to the next are made up. Only the spread of rates around each time of day "
            "is learnt, so the length of an episode and the variability within it mean nothing.",
            f"Minutes above {params.options['threshold']:g} bpm are counted directly. Other thresholds are less exact.",
        ]
