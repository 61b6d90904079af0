"""Which setting should we use? The smallest ε of one unit that meets the needs, and the reason in words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..evaluation.needs import FEWEST_RUNS, SHARE_OF_RUNS, Assessment, Needs, assess
from ..evaluation.outcomes import Outcome, describe, distinguishable
from ..privacy.units import Unit

_PENDING = {"runs", "unmeasured"}  # what more work could settle
_OBSTACLES = {
    "epsilon": "the largest ε",
    "utility": "the usefulness",
    "runs": "the number of runs",
    "attack": "the attack success",
    "unmeasured": "an attack that has not been measured",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Recommendation:
    needs: Needs
    assessments: tuple[Assessment, ...]  # of every setting, in the order given
    best: Assessment | None = None
    runner_up: Assessment | None = None
    tied: bool = False  # the two cannot be told apart
    obstacles: tuple[str, ...] = ()  # where there is no best: keys of needs.SHORTFALLS
    headline: str
    why: str
    notes: tuple[str, ...] = ()

    @property
    def worth_attacking(self) -> list[Outcome]:
        """Settings that lack nothing but a measured attack."""
        return [each.outcome for each in self.assessments if each.unmet == ("unmeasured",)]

    @property
    def sentences(self) -> list[str]:
        return [self.headline, self.why, *self.notes, *filter(None, [self.needs.unit.warning])]

    def to_json(self) -> dict[str, Any]:
        places = {"best": self.best, "runner_up": self.runner_up}
        return {
            "unit": self.needs.unit.value,
            **{place: each and each.outcome.setting.to_json() for place, each in places.items()},
            "tied": self.tied,
            "obstacles": list(self.obstacles),
            "text": self.sentences,
        }


def recommend(outcomes: Sequence[Outcome], needs: Needs) -> Recommendation:
    everything = tuple(assess(outcome, needs) for outcome in outcomes if not outcome.fine)
    candidates = sorted(
        (each for each in everything if not {"release", "unit"} & set(each.unmet)),
        key=lambda each: (each.outcome.setting.epsilon, -each.tu.mean()),
    )
    meeting = [each for each in candidates if not each.unmet]
    if not meeting:
        obstacles, why = _obstacles(candidates, everything, needs)
        pending = set(obstacles) <= _PENDING
        return Recommendation(
            needs=needs,
            assessments=everything,
            obstacles=obstacles,
            headline=f"No setting per {needs.unit} {'is yet shown to meet' if pending else 'meets'} these needs.",
            why=why,
            notes=_under_other_units(outcomes, needs),
        )
    best, runner_up = meeting[0], next(iter(meeting[1:]), None)
    tied = (
        runner_up is not None and _epsilon(best) == _epsilon(runner_up) and not distinguishable(best.tu, runner_up.tu)
    )
    notes = [_second_place(best, runner_up, tied)]
    if any(each.unmet == ("unmeasured",) and _epsilon(each) < _epsilon(best) for each in candidates):
        notes.append("A smaller ε meets the other needs, but its attack has not been measured.")
    if _epsilon(best) == _epsilon(candidates[0]):
        notes.append("No smaller ε was tried, so one may do as well.")
    return Recommendation(
        needs=needs,
        assessments=everything,
        best=best,
        runner_up=runner_up,
        tied=tied,
        headline=f"Use {_name(best)}.",
        why=_why(best, needs),
        notes=tuple(notes),
    )


def _name(assessment: Assessment) -> str:
    return describe(assessment.outcome.setting)


def _epsilon(assessment: Assessment) -> float:
    return assessment.outcome.setting.epsilon


def _attack(assessment: Assessment) -> str:
    report, bound = assessment.outcome.attack, assessment.attack_bound
    if report is None or bound is None:
        return "no attack on it has been measured"
    return (
        f"the strongest attack succeeded {report.strongest.success:.0%} of the time (up to "
        f"{math.ceil(bound * 100)}% cannot be ruled out; guessing gives {report.strongest.chance:.0%})"
    )


def _why(best: Assessment, needs: Needs) -> str:
    return (
        f"It has the smallest ε that meets the needs: it gave {needs.utility} in {best.runs_met} (with 95% "
        f"confidence, at least {math.floor(best.least_share * 100)}% of runs do), and {_attack(best)}."
    )


def _second_place(best: Assessment, runner_up: Assessment | None, tied: bool) -> str:
    if runner_up is None:
        return "There is no runner-up: no other setting meets the needs."
    scores = f"mean TU {runner_up.tu.mean():.2f} against {best.tu.mean():.2f}"
    if tied:
        verdict = f"The two cannot be told apart: the same ε, and {scores} is within the spread of the runs."
    elif distinguishable(best.tu, runner_up.tu):
        verdict = f"It has {'the same' if _epsilon(best) == _epsilon(runner_up) else 'a larger'} ε, and {scores}."
    else:
        verdict = f"It has a larger ε, and in usefulness the two cannot be told apart ({scores})."
    return f"Runner-up: {_name(runner_up)}. {verdict}"


def _obstacles(
    candidates: Sequence[Assessment], everything: Sequence[Assessment], needs: Needs
) -> tuple[tuple[str, ...], str]:
    """What holds back the setting that comes closest."""
    if not candidates:
        if any("unit" not in each.unmet for each in everything):
            return ("release",), "The obstacle is that its generators for this unit cannot be released. Add others."
        return ("unit",), f"The obstacle is the unit: no finished setting protects {needs.unit.phrase}. Add one."
    closest = min(candidates, key=lambda each: _distance(each, needs))
    facts = {
        "epsilon": f"its ε is above {needs.most_epsilon or 0:g}",
        "utility": f"it gave {needs.utility} in {closest.runs_met}, where {SHARE_OF_RUNS:.0%} must "
        f"(mean TU {closest.tu.mean():.2f})",
        "runs": f"it takes {FEWEST_RUNS} finished runs to be confident, and it has {len(closest.tu)}",
        "attack": _attack(closest),
        "unmeasured": _attack(closest),
    }
    names = " and ".join(_OBSTACLES[name] for name in closest.unmet)
    subject = "obstacle is" if len(closest.unmet) == 1 else "obstacles are"
    reasons = ", and ".join(facts[name] for name in closest.unmet)
    why = f"The {subject} {names}. {_name(closest)} comes closest, but {reasons}."
    advice = closest.outcome.setting.advice(len(closest.outcome.raw.ids)) if "utility" in closest.unmet else None
    return closest.unmet, f"{why} {advice}" if advice else why


def _distance(assessment: Assessment, needs: Needs) -> tuple[float, ...]:
    """Needs that are known to be missed count before those that more runs or an attack could settle."""
    unmet = set(assessment.unmet)
    utility = (1 - assessment.met / len(assessment.tu), 1 - assessment.tu.mean()) if "utility" in unmet else (0, 0)
    attack = (assessment.attack_bound or 0) if "attack" in unmet else 0
    return len(unmet - _PENDING), *utility, attack, len(unmet), _epsilon(assessment)


def _under_other_units(outcomes: Sequence[Outcome], needs: Needs) -> tuple[str, ...]:
    """A hint, not a ranking: the largest ε was stated for another unit, so it is not applied."""
    for unit in (unit for unit in reversed(Unit) if unit is not needs.unit):
        relaxed = replace(needs, unit=unit, most_epsilon=None)
        meeting = [outcome for outcome in outcomes if not outcome.fine and not assess(outcome, relaxed).unmet]
        if meeting:
            setting = min((outcome.setting for outcome in meeting), key=lambda setting: setting.epsilon)
            return (f"With another unit, {describe(setting)} would do. {unit.warning or ''}".strip(),)
    return ()
