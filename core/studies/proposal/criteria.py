"""Acceptance criteria: what a study demands of synthetic data, and how often trials deliver it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...privacy.guarantee import percent_up
from ...privacy.units import Unit

MET_FROM = 0.8  # the share of trials in which a criterion must hold to count as met


@dataclass(frozen=True)
class Criterion:
    label: str
    measure: str  # a key of a draw's scores, or ATTACK
    at_least: bool
    sentence: str
    help: str
    for_new_people: bool = True


ATTACK = "attack"
CRITERIA = {
    "min_tu": Criterion(
        "Least usefulness (TU), typically",
        "tu",
        True,
        "Tachycardia minutes are within {miss:.0%} of the truth for {whom} (TU at least {limit:g})",
        "TU is how well tachycardia minutes are kept: 0.8 means within 20% of the truth.",
    ),
    "min_worst_tu": Criterion(
        "Least TU for the worst served",
        "worst_tu",
        True,
        "Tachycardia minutes are within {miss:.0%} of the truth for every person (TU at least {limit:g})",
        "A hard demand: on a quiet day, 2 minutes for 1 scores 0.",
        for_new_people=False,
    ),
    "max_routine_similarity": Criterion(
        "Most routine similarity",
        "routine_similarity",
        False,
        "The typical person's synthetic day resembles their real one by at most {limit:g}, where 1 is the same shape",
        "From 0.5 on, a person's daily routine shows.",
        for_new_people=False,
    ),
    "max_attack": Criterion(
        "Most success of any attack",
        ATTACK,
        False,
        "The strongest attack that we tried succeeds at most {limit:.0%} of the time, allowing for luck",
        "The top of its 95% interval. Guessing scores 0.5 under the unit person, else 1 over the number of people.",
    ),
}


@dataclass(frozen=True)
class Verdict:
    sentence: str
    met: bool | None  # None where it was not tested
    detail: str

    @property
    def word(self) -> str:
        return {True: "Met", False: "Not met", None: "Not tested"}[self.met]


def default_criteria(unit: Unit) -> dict[str, float]:
    """Under `person` the attack tells members from outsiders, where a coin already succeeds half the time."""
    return {"min_tu": 0.8, "max_attack": 0.65 if unit.covers_person else 0.5}


def check_criteria(criteria: Mapping[str, float], unit: Unit) -> None:
    for name, limit in criteria.items():
        if not 0 <= limit <= 1:
            raise InputError(f"The criterion {name} cannot be {limit:g}. Choose a number from 0 to 1.")
        if unit.covers_person and not CRITERIA[name].for_new_people:
            raise InputError(
                f"The criterion {name} compares each person with their synthetic self, and under the unit "
                "person there is none. Leave it out."
            )


def sentence(name: str, limit: float, unit: Unit) -> str:
    whom = "the group's mean" if unit.covers_person else "the typical person"
    return CRITERIA[name].sentence.format(limit=limit, miss=1 - limit, whom=whom)


def holds(name: str, limit: float, draw: Mapping[str, Any], attack: float | None) -> bool | None:
    """`attack` is the top of the strongest attack's interval. It is measured over many draws, so all share it."""
    criterion = CRITERIA[name]
    if "met" in draw and criterion.measure != ATTACK:  # all that a withdrawal leaves of a draw
        return draw["met"].get(name)
    value = attack if criterion.measure == ATTACK else draw.get(criterion.measure)
    if value is None:
        return None
    return bool(value >= limit - 1e-12 if criterion.at_least else value <= limit + 1e-12)


def judge(
    criteria: Mapping[str, float], unit: Unit, draws: Sequence[Mapping[str, Any]], attack: float | None
) -> list[Verdict]:
    verdicts = []
    for name, limit in ((name, criteria[name]) for name in CRITERIA if name in criteria):
        outcomes = [holds(name, limit, draw, attack) for draw in draws]
        passed = outcomes.count(True)
        tested = any(outcome is not None for outcome in outcomes)
        if not tested:
            detail = "no figure"
        elif CRITERIA[name].measure == ATTACK and attack is not None:
            detail = f"up to {percent_up(attack)}"
        elif len(draws) == 1:
            detail = ""  # one score gives the raw figure back to whoever holds the file
        else:
            detail = f"in {passed} of {len(draws)} trials"
        verdicts.append(
            Verdict(sentence(name, limit, unit), passed >= MET_FROM * len(draws) if tested else None, detail)
        )
    return verdicts


def draws_meeting_all(criteria: Mapping[str, float], draws: Sequence[Mapping[str, Any]], attack: float | None) -> int:
    """A criterion that could not be tested counts as missed."""
    return sum(all(holds(name, limit, draw, attack) for name, limit in criteria.items()) for draw in draws)
