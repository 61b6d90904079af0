"""Scoring a sweep's finished runs. A run is read once; what scoring needs is then kept beside it in the cache."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..data.curves import Curve, People, day_curves, single_day_curves
from ..data.selection import Selection
from ..evaluation.outcomes import Outcome, Trial, pifs_for, tp_table
from ..evaluation.scores import Scoring
from ..measures.people import Measured, measure_people
from ..measures.registry import MEASURES
from ..runs.service import Runs
from ..runs.spec import RunSpec
from ..runs.task import Task
from ..workspace import replacing
from .comparison import Sweep

VERSION = 2  # raise it whenever a score or a measure changes: it is part of the stored scores' name


@dataclass(frozen=True, eq=False, kw_only=True)
class Results:
    outcomes: list[Outcome]  # of the settings with a finished run
    raw: dict[str, Curve]  # the day of each person, in the order of the outcomes' columns
    scoring: Scoring
    unscored: int = 0  # finished runs that there was no time for yet

    @property
    def repeated(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.fine]


class Scorer:
    """Remembers what it has read, so that following a sweep costs only its new runs."""

    def __init__(self, runs: Runs, sweep: Sweep) -> None:
        self.runs, self.sweep = runs, sweep
        self._files = "", ""  # of the measures, and of TP
        self._trials: dict[str, Trial] = {}
        self._raw_measures: dict[bool, Measured] = {}

    @cached_property
    def _raw(self) -> dict[str, Curve]:
        """Where only groups are compared, one day of one person, to be drawn."""
        selection = self.sweep.selections.get(False) or Selection(self.sweep.selections[True].person_days[:1])
        return single_day_curves(self.sweep.dataset.readings(selection))

    def results(self, scoring: Scoring, *, seconds: float = float("inf")) -> Results:
        """What has finished so far. After `seconds`, runs that are new are left for the next call.

        Results are for showing, so the runs in them count as trials that the steward saw.
        """
        self._prepare(scoring)
        scored: dict[Task, Trial] = {}
        deadline, unscored = time.monotonic() + seconds, 0
        fine = [[spec] for spec in self.sweep.fine_runs]
        groups = [*self.sweep.repeats.values(), *fine]
        for spec in sorted((spec for specs in groups for spec in specs), key=lambda spec: spec.seed):
            if spec.task.key in self._trials:
                continue
            if time.monotonic() > deadline:
                unscored += self.runs.cache.has(spec.task)
            elif trial := self._trial(spec, scoring):
                scored[spec.task] = trial
        self.runs.trials.record(*scored)
        self._trials |= {task.key: trial for task, trial in scored.items()}
        outcomes = [
            self._outcome(specs, scoring, fine=place >= len(self.sweep.repeats)) for place, specs in enumerate(groups)
        ]
        return Results(
            outcomes=[each for each in outcomes if each.trials], raw=self._raw, scoring=scoring, unscored=unscored
        )

    def _prepare(self, scoring: Scoring) -> None:
        """The weight and the slider's PIFs change nothing that is kept; the threshold and the minutes do."""
        files = _file_name(float(scoring.threshold), *MEASURES), _file_name(scoring.minutes, pifs_for(scoring))
        if files != self._files:
            self._raw_measures = {
                group: measure_people(day_curves(self.sweep.dataset.readings(selection)), scoring.threshold)
                for group, selection in self.sweep.selections.items()
            }
            self._files, self._trials = files, {}

    def _outcome(self, specs: Sequence[RunSpec], scoring: Scoring, *, fine: bool) -> Outcome:
        setting = specs[0].setting
        attack = None if fine else self.sweep.possible_attacks([setting]).get(setting)
        return Outcome(
            setting=setting,
            raw=self._raw_measures[setting.generator.makes_new_people],
            trials=tuple(self._trials[spec.task.key] for spec in specs if spec.task.key in self._trials),
            scoring=scoring,
            attack=attack.report(self.runs) if attack else None,
            fine=fine,
        )

    def _trial(self, spec: RunSpec, scoring: Scoring) -> Trial | None:
        if (seconds := self.runs.cache.result(spec.task, lambda result: float(result["seconds"]))) is None:
            return None

        @cache
        def people() -> People:
            if (synthesis := self.runs.cache.synthesis(spec)) is None:
                raise _EvictedError
            return day_curves(synthesis.readings)

        def measure() -> Floats:
            measures = measure_people(people(), scoring.threshold)
            return np.column_stack([*(measures if group else measures.of(list(self._raw))).values.values()])

        def tp() -> Floats:
            curves = {name: curve for name, days in people().items() for curve in days.values()}
            return tp_table(self._raw, curves, scoring)

        group, folder = spec.setting.generator.makes_new_people, self.runs.cache.folder(spec.task)
        try:
            table = _kept(folder / self._files[0], measure)
            tps = None if group else _kept(folder / self._files[1], tp)
        except _EvictedError:
            return None
        ids = tuple(map(str, range(len(table)))) if group else tuple(self._raw)
        return Trial(
            seed=spec.seed, seconds=seconds, measures=Measured(ids, dict(zip(MEASURES, table.T, strict=True))), tp=tps
        )


class _EvictedError(Exception):
    """The run left the cache while it was being read."""


def _file_name(*depends_on: object) -> str:
    return f"scores-{hashlib.sha256(repr((VERSION, *depends_on)).encode()).hexdigest()[:12]}.npy"


def _kept(path: Path, compute: Callable[[], Floats]) -> Floats:
    with suppress(OSError, ValueError, EOFError):
        return np.load(path)
    table = compute()
    # The run may have left the cache meanwhile, or the disk be full: it is then scored again next time.
    with suppress(OSError), replacing(path) as temporary, temporary.open("wb") as file:
        np.save(file, table)
    return table
