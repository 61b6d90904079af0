"""Scoring a comparison's finished runs. A run is read once; what scoring needs is then kept beside it in the cache."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ..data.curves import Curve, People, day_curves
from ..data.selection import Selection
from ..evaluation.outcomes import CurveTrial, Outcome, Trial, outcome_type, pifs_for
from ..evaluation.scores import Scoring
from ..questions.estimates import Estimate
from ..runs.service import Runs
from ..runs.spec import RunSpec
from ..runs.task import Task
from ..signals.people import Measured, measure_people
from ..signals.registry import MINUTE_MEASURES
from ..workspace import replacing
from .comparison import Comparison

VERSION = 3  # raise it whenever a score or a measure changes: it is part of the stored scores' name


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
    """Remembers what it has read, so that following a comparison costs only its new runs."""

    def __init__(self, runs: Runs, comparison: Comparison) -> None:
        self.runs, self.comparison = runs, comparison
        self._file = ""  # beside each run
        self._trials: dict[str, Trial] = {}
        self._raw_measures: dict[bool, Measured] = {}

    @cached_property
    def _raw(self) -> People:
        """The raw curves to score against. Where only groups are compared, just one day, for the figures."""
        selections = self.comparison.selections
        chosen = selections.get(False) or Selection(selections[True].person_days[:1])
        return day_curves(self.comparison.dataset.readings(chosen))

    def results(self, scoring: Scoring, *, seconds: float = float("inf")) -> Results:
        """What has finished so far. After `seconds`, runs that are new are left for the next call.

        Results are for showing, so the runs in them count as trials that the steward saw.
        """
        self._prepare(scoring)
        scored: dict[Task, Trial] = {}
        deadline, unscored = time.monotonic() + seconds, 0
        fine = [[spec] for spec in self.comparison.fine_runs]
        groups = [*self.comparison.repeats.values(), *fine]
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
            self._outcome(specs, scoring, fine=place >= len(self.comparison.repeats))
            for place, specs in enumerate(groups)
        ]
        raw = {name: curve for name, days in self._raw.items() for curve in days.values()}
        return Results(outcomes=[each for each in outcomes if each.trials], raw=raw, scoring=scoring, unscored=unscored)

    def _prepare(self, scoring: Scoring) -> None:
        """Forget the scores in memory if they were made with another threshold, other minutes or other PIFs."""
        depends_on = (VERSION, float(scoring.threshold), *MINUTE_MEASURES, scoring.minutes, pifs_for(scoring))
        if (file := f"scores-{hashlib.sha256(repr(depends_on).encode()).hexdigest()[:12]}.npz") != self._file:
            self._raw_measures = {
                group: measure_people(day_curves(self.comparison.dataset.readings(selection)), scoring.threshold)
                for group, selection in self.comparison.selections.items()
            }
            self._file, self._trials = file, {}

    def _outcome(self, specs: Sequence[RunSpec], scoring: Scoring, *, fine: bool) -> Outcome:
        setting = specs[0].setting
        attack = None if fine else self.comparison.possible_attacks([setting]).get(setting)
        return outcome_type(setting)(
            setting=setting,
            raw=self._raw_measures[setting.generator.makes_new_people],
            trials=tuple(self._trials[spec.task.key] for spec in specs if spec.task.key in self._trials),
            scoring=scoring,
            attack=attack.report(self.runs) if attack else None,
            fine=fine,
        )

    def _trial(self, spec: RunSpec, scoring: Scoring) -> Trial | None:
        result = self.runs.cache.result(spec.task, _seconds_and_estimates)
        if result is None or (trial := self._scored(spec, scoring)) is None:
            return None
        seconds, estimates = result
        return replace(trial, seed=spec.seed, seconds=seconds, estimates=estimates)

    def _scored(self, spec: RunSpec, scoring: Scoring) -> Trial | None:
        path = self.runs.cache.folder(spec.task) / self._file
        with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as stored, np.load(stored) as kept:
            read = Measured(tuple(kept["ids"].tolist()), dict(zip(MINUTE_MEASURES, kept["values"], strict=True)))
            return CurveTrial(measures=read, curves=kept["curves"]) if "curves" in kept else Trial(measures=read)
        if (synthesis := self.runs.cache.synthesis(spec)) is None:  # it has just left the cache
            return None
        trial = outcome_type(spec.setting).trial(self._raw, day_curves(synthesis.readings), scoring)
        tables: dict[str, Any] = {"ids": trial.measures.ids, "values": [*trial.measures.values.values()]}
        if isinstance(trial, CurveTrial):
            tables["curves"] = trial.curves
        # The run may have left the cache meanwhile, or the disk be full: it is then scored again next time.
        with suppress(OSError), replacing(path) as temporary, temporary.open("wb") as file:
            np.savez(file, **tables)
        return trial


def _seconds_and_estimates(result: Any) -> tuple[float, list[Estimate]]:
    return float(result["seconds"]), [Estimate(**each) for each in result.get("estimates", ())]
