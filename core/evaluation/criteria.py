"""What a steward demands of a setting, and whether its trials deliver it. Compare and studies judge by this alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from .. import limits
from ..errors import InputError
from ..privacy.guarantee import percent_up
from ..privacy.units import Unit

if TYPE_CHECKING:
    from .outcomes import TrialScores

# A release is one more trial, so a good average is not enough: nearly every trial must meet a criterion.
SHARE_OF_TRIALS = 0.9
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Criterion:
    label: str
    help: str
    sentence: str
    figure: str  # a field of `TrialScores` or, where all trials share it, of `Tested`
    obstacle: str  # how a recommendation names a miss
    most: float = 1
    for_new_people: bool = True


@dataclass(frozen=True)
class Tested:
    """What is known of one setting."""

    unit: Unit
    epsilon: float
    trials: Sequence["TrialScores"]
    attack: float | None = None  # the top of the strongest attack's interval
    beside: float = 0.0  # the most that anyone has spent already, and the reserve; infinite where that has no bound

    @property
    def total(self) -> float:
        return self.epsilon + self.beside


@dataclass(frozen=True)
class Verdict:
    name: str
    sentence: str
    met: bool | None  # None where it was not tested
    detail: str

    @property
    def word(self) -> str:
        return {True: "Met", False: "Not met", None: "Not tested"}[self.met]


def _limit(*about: Any, **more: Any) -> Any:
    return field(default=None, metadata={"criterion": Criterion(*about, **more)})


@dataclass(frozen=True, kw_only=True)
class Criteria:
    """A new criterion is one field, named `min_` or `max_`. Flags, forms, verdicts and reports pick it up."""

    min_answered: float | None = _limit(
        "Least share of questions answered",
        "1 means that each question of the request is answered as precisely as it needs.",
        "{limit:.0%} of the questions are answered as precisely as needed",
        "answered",
        "utility",
    )
    min_tu: float | None = _limit(
        "Least usefulness (TU)",
        "0.8 means that tachycardia minutes are within 20% of the truth.",
        "Tachycardia minutes are within {miss:.0%}{minutes} of the truth for {whom} (TU at least {limit:g})",
        "tu",
        "utility",
    )
    min_worst_tu: float | None = _limit(
        "Least TU for the worst served",
        "A hard demand: on a quiet day, 2 minutes for 1 scores 0.",
        "Tachycardia minutes are within {miss:.0%}{minutes} of the truth for every person (TU at least {limit:g})",
        "worst_tu",
        "utility",
        for_new_people=False,
    )
    max_routine_similarity: float | None = _limit(
        "Most routine similarity",
        "From 0.5 on, a person's daily routine shows.",
        "The typical person's synthetic day resembles their real one by at most {limit:g}, where 1 is the same shape",
        "routine_similarity",
        "routine",
        for_new_people=False,
    )
    max_attack: float | None = _limit(
        "Most success of any attack",
        "The top of its 95% interval. Guessing scores 0.5 under the unit person, else 1 over the number of people.",
        "The strongest attack that we tried succeeds at most {limit:.0%} of the time, allowing for luck",
        "attack",
        "attack",
    )
    max_epsilon: float | None = _limit(
        "Limit on ε",
        "For a whole person it is 3 unless you change it, and counts all that they have spent in this workspace.",
        "ε is at most {limit:g} per {unit}",
        "total",
        "epsilon",
        math.inf,
    )
    within_minutes: float | None = None  # for TU, a miss of no more than this many tachycardia minutes is none

    def __post_init__(self) -> None:
        for name, limit in self.to_json().items():
            most = CRITERIA[name].most if name in CRITERIA else math.inf
            if not (0 <= limit <= most and math.isfinite(limit)):
                reach = "0 or more" if most == math.inf else f"a number from 0 to {most:g}"
                raise InputError(f"The criterion {name} cannot be {limit:g}. Choose {reach}.")

    @classmethod
    def usual(cls, unit: Unit) -> "Criteria":
        """Under `person`, ε bounds every attack, ours or not. Under a smaller unit only attacks say anything."""
        return cls(min_tu=0.8).with_limit(unit) if unit.covers_person else cls(min_tu=0.8, max_attack=0.5)

    @property
    def person_limit(self) -> float:
        return limits.PERSON_EPSILON if self.max_epsilon is None else self.max_epsilon

    def with_limit(self, unit: Unit) -> "Criteria":
        """A whole person always has a limit on ε, whatever else is demanded."""
        return replace(self, max_epsilon=self.person_limit) if unit.covers_person else self

    def to_json(self) -> dict[str, float]:
        return {name: limit for name, limit in vars(self).items() if limit is not None}

    def for_unit(self, unit: Unit) -> "Criteria":
        """New people are judged as one group, which is both the typical person and the worst served."""
        if not unit.covers_person:
            return self
        least = max((limit for limit in (self.min_tu, self.min_worst_tu) if limit is not None), default=None)
        return replace(self, min_tu=least, **{name: None for name, each in CRITERIA.items() if not each.for_new_people})

    def sentences(self, unit: Unit) -> dict[str, str]:
        whom = "the group's mean" if unit.covers_person else "the typical person"
        minutes = f" or {self.within_minutes:g} minutes" if self.within_minutes else ""
        return {
            name: CRITERIA[name].sentence.format(limit=limit, miss=1 - limit, whom=whom, minutes=minutes, unit=unit)
            for name, limit in self.to_json().items()
            if name in CRITERIA
        }

    def held(self, tested: Tested) -> dict[str, list[bool | None]]:
        """For each criterion, whether it held in each trial; None where there is no figure."""
        return {
            name: [self._holds(name, tested, each) for each in tested.trials] for name in self.sentences(tested.unit)
        }

    def _holds(self, name: str, tested: Tested, trial: "TrialScores") -> bool | None:
        shared, limit = hasattr(tested, figure := CRITERIA[name].figure), getattr(self, name)
        if trial.met is not None and not shared:
            return trial.met.get(name)
        if (value := getattr(tested if shared else trial, figure)) is None:
            return None
        return bool(value >= limit - _ROUNDING if name.startswith("min_") else value <= limit + _ROUNDING)

    def judge(self, tested: Tested) -> list[Verdict]:
        verdicts, sentences, trials = [], self.sentences(tested.unit), len(tested.trials)
        shared = {"attack": f"up to {percent_up(tested.attack or 0)}", "total": _spent(tested)}
        needed = math.ceil(SHARE_OF_TRIALS * trials - _ROUNDING)
        for name, held in self.held(tested).items():
            passed = held.count(True)
            met = None if set(held) <= {None} else passed >= needed
            count = (
                f"in {passed} of {trials} trials"
                if met
                else f"it held in {passed} of {trials} trials, and needs {needed}"
            )
            detail = shared.get(CRITERIA[name].figure, count)
            verdicts.append(Verdict(name, sentences[name], met, "no figure" if met is None else detail))
        return verdicts

    def trials_meeting_all(self, tested: Tested) -> int:
        """A criterion that could not be tested counts as missed."""
        held = self.held(tested).values()
        return sum(all(each[trial] for each in held) for trial in range(len(tested.trials)))


def _spent(tested: Tested) -> str:
    if math.isinf(tested.beside):
        return "some of these people are in a release whose ε does not protect a whole person"
    return f"it is {tested.total:g}" + (", with what was spent before or is reserved" if tested.beside else "")


CRITERIA: dict[str, Criterion] = {each.name: each.metadata["criterion"] for each in fields(Criteria) if each.metadata}
