"""A few rounds of a finished attack, kept beside its result so that a page can show how it went."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..data.clock import ALIGNED_DAY
from ..data.curves import EMPTY_CURVE, Curve, day_curves
from ..data.readings import Readings
from ..data.selection import Selection
from ..data.storage import read_parquet, write_parquet
from ..evaluation.attacks.suite import Findings
from ..evaluation.attacks.times import usual_day
from ..evaluation.attacks.traits import whole_days
from ..evaluation.metrics import routine_similarity
from ..workspace import write_json
from .attacks import AttackSpec
from .service import Runs

ROUNDS_KEPT = 5
_DAYS_FILE = "synthetic-days.parquet"
_ANSWERS_FILE = "answers.json"
_LINEUP_SIZE = 4

Times = tuple[float, float]  # wake and workout, in minutes of the day; NaN where the day shows none


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    """One person in one round. `routine` and `true_times` come from raw data."""

    routine_similarity: float | None  # of the synthetic day and the real one that it was made from
    routine: Floats  # the mean of the person's other days, NaN where the device was seldom worn
    picked_by_routine: float  # 1 if that attack picked this day, a fraction for a tie
    read_times: Times
    true_times: Times
    lineup: tuple[Curve, ...]  # the person's synthetic day among other people's, shuffled
    answer: int  # its place in the line-up

    @property
    def synthetic(self) -> Curve:
        return self.lineup[self.answer]


def keep_evidence(findings: Findings, trials: Sequence[Readings], folder: Path) -> None:
    days = [trial.shifted(number) for number, trial in enumerate(trials[:ROUNDS_KEPT])]
    write_parquet(Readings.concat(days), folder / _DAYS_FILE)
    tables = {"picked": findings.picked_by_routine, "read": findings.inferred.read, "true": findings.inferred.truth}
    write_json(folder / _ANSWERS_FILE, {name: table[:ROUNDS_KEPT].tolist() for name, table in tables.items()})


def load_evidence(runs: Runs, spec: AttackSpec, person_id: str, number: int) -> Evidence | None:
    """For one of the first ROUNDS_KEPT rounds; None if the result has left the cache."""
    folder, people = runs.cache.folder(spec.task), spec.rounds.people
    kept = runs.cache.result(
        spec.task, lambda _: (json.loads((folder / _ANSWERS_FILE).read_bytes()), read_parquet(folder / _DAYS_FILE))
    )
    if kept is None:
        return None
    answers, trials = kept
    person = people.index(person_id)
    chance = np.random.default_rng([number, person])
    others = chance.permutation([name for name in people if name != person_id])[: _LINEUP_SIZE - 1]
    made = day_curves(trials.only([person_id, *others]))
    days = [made.get(name, {}).get(ALIGNED_DAY + number, EMPTY_CURVE) for name in (person_id, *others)]
    order = chance.permutation(len(days)).tolist()
    _, target_day = spec.rounds.selections[number].person_days[person]
    own = Selection(tuple(pair for pair in spec.rounds.known.person_days if pair[0] == person_id))
    known = day_curves(spec.dataset.readings(own))[person_id]
    real = known.pop(target_day)
    return Evidence(
        routine_similarity=routine_similarity(real, days[0]),
        routine=usual_day(whole_days(list(known.values()))),
        picked_by_routine=answers["picked"][number][person],
        read_times=tuple(answers["read"][number][person]),
        true_times=tuple(answers["true"][number][person]),
        lineup=tuple(days[place] for place in order),
        answer=order.index(0),
    )
