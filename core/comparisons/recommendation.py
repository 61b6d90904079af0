"""Which setting should we use? The smallest ε of one unit that meets the criteria, and the reason in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..evaluation.attacks.wording import summary
from ..evaluation.criteria import CRITERIA, Criteria, Tested, Verdict
from ..evaluation.outcomes import Outcome, describe, distinguishable
from ..privacy.guarantee import percent_up
from ..privacy.units import Unit
from ..questions.request import Request

# Five runs of five show with 95% confidence that most runs do. Four of four could be a coin's doing.
FEWEST_RUNS = 5
_PENDING = {"runs", "unmeasured"}  # what more work could settle
_OBSTACLES = {
    "release": "cannot be released",
    "unit": "no finished setting protects this unit",
    "epsilon": "ε too large",
    "utility": "not useful enough",
    "untested": "a demand cannot be tested",
    "routine": "routine shows",
    "runs": f"fewer than {FEWEST_RUNS} runs",
    "attack": "attack success not ruled out",
    "unmeasured": "attack not measured",
}


@dataclass(frozen=True, eq=False)
class Assessment:
    outcome: Outcome
    tu: Floats  # of each run, for the person whom the criteria name
    verdicts: list[Verdict]
    obstacles: tuple[str, ...]

    @property
    def epsilon(self) -> float:
        return self.outcome.setting.epsilon

    @property
    def useful(self) -> str:
        """In how many trials the criteria of usefulness held. One that is not met is reported first."""
        own = [each for each in self.verdicts if CRITERIA[each.name].obstacle == "utility"]
        return min(own, key=lambda each: bool(each.met)).detail if own else "–"

    @property
    def name(self) -> str:
        return describe(self.outcome.setting)


@dataclass(frozen=True, eq=False, kw_only=True)
class Recommendation:
    unit: Unit
    criteria: Criteria
    assessments: tuple[Assessment, ...]  # of every setting of that unit, in the order given
    best: Assessment | None = None
    runner_up: Assessment | None = None
    tied: bool = False  # the two cannot be told apart
    obstacles: tuple[str, ...] = ()  # where there is no best
    headline: str = ""
    why: str = ""
    notes: tuple[str, ...] = ()

    @property
    def worth_attacking(self) -> list[Outcome]:
        """Settings that lack nothing but a measured attack."""
        return [each.outcome for each in self.assessments if each.obstacles == ("unmeasured",)]

    @property
    def risk(self) -> str:
        """What attacks did to the recommended setting. It stands beside the headline, whatever the criteria ask."""
        if not self.best:
            return ""
        report = self.best.outcome.attack
        return summary(report) if report else "No attack on it has been measured."

    @property
    def sentences(self) -> list[str]:
        return list(filter(None, [self.headline, self.risk, self.why, *self.notes, self.unit.warning]))

    def standings(self) -> list[dict[str, str]]:
        """A table with a row for each setting."""
        return [
            {
                "Setting": each.name,
                "Mean TU": f"{each.tu.mean():.2f}" if each.outcome.keeps_minutes else "–",
                "Useful enough": each.useful,
                "Strongest attack": _attack(each.outcome) or "not measured",
                "Criteria": "Recommended" if each is self.best else _worded(each.obstacles) or "Met",
            }
            for each in self.assessments
        ]

    def to_json(self) -> dict[str, object]:
        places = {"best": self.best, "runner_up": self.runner_up}
        return {
            "unit": self.unit.value,
            "criteria": self.criteria.to_json(),
            **{place: each and each.outcome.setting.to_json() for place, each in places.items()},
            "tied": self.tied,
            "obstacles": list(self.obstacles),
            "text": self.sentences,
        }


def assess(outcome: Outcome, criteria: Criteria, request: Request | None = None) -> Assessment:
    setting, scores = outcome.setting, outcome.scores(criteria.within_minutes, request)
    epsilon = setting.generator.full_range_epsilon(setting.parameters(people=0))
    if setting.request:  # it is judged on the measures that it keeps
        least = 1.0 if criteria.min_answered is None else criteria.min_answered
        criteria = replace(criteria, min_answered=least)
    verdicts = criteria.judge(Tested(setting.unit, epsilon, scores, outcome.attack_ceiling))
    obstacles = ["release"] if setting.generator.release_refusal else []
    obstacles += dict.fromkeys(_obstacle(each) for each in verdicts if not each.met)
    if len(scores) < FEWEST_RUNS:
        obstacles.append("runs")
    tu = np.array([(each.tu if criteria.min_worst_tu is None else each.worst_tu) or 0 for each in scores], float)
    return Assessment(outcome, tu, verdicts, tuple(obstacles))


def _obstacle(verdict: Verdict) -> str:
    """A demand that was not tested is not met."""
    obstacle = CRITERIA[verdict.name].obstacle
    if verdict.met is None:
        return "unmeasured" if obstacle == "attack" else "untested"
    return obstacle


def recommend(
    outcomes: Sequence[Outcome], unit: Unit, criteria: Criteria, request: Request | None = None
) -> Recommendation:
    advice = _within_unit(outcomes, unit, criteria, request)
    if not advice.best:  # a hint, not a ranking: the largest ε was stated for this unit alone
        for other in (other for other in reversed(Unit) if other is not unit):
            if best := _within_unit(outcomes, other, replace(criteria, max_epsilon=None), request).best:
                return replace(advice, notes=(f"With another unit, {best.name} would do. {other.warning or ''}",))
    return advice


def _within_unit(
    outcomes: Sequence[Outcome], unit: Unit, criteria: Criteria, request: Request | None
) -> Recommendation:
    criteria = criteria.for_unit(unit).with_limit(unit)
    own = tuple(
        assess(outcome, criteria, request) for outcome in outcomes if outcome.setting.unit is unit and not outcome.fine
    )
    advice = Recommendation(unit=unit, criteria=criteria, assessments=own)
    ranked = sorted(own, key=lambda each: (each.epsilon, -each.tu.mean()))
    candidates = [each for each in ranked if "release" not in each.obstacles]
    if not (meeting := [each for each in candidates if not each.obstacles]):
        obstacles, why = _closest(candidates) if candidates else (("release" if own else "unit",), "Add another.")
        verb = "is yet shown to meet" if set(obstacles) <= _PENDING else "meets"
        headline = f"No setting per {unit} {verb} these criteria."
        return replace(advice, obstacles=obstacles, headline=headline, why=f"In the way: {_worded(obstacles)}. {why}")
    best, second, notes, tied = meeting[0], next(iter(meeting[1:]), None), [], False
    if second:
        alike = not distinguishable(best.tu, second.tu)
        tied, luck = alike and best.epsilon == second.epsilon, ", which may be luck" if alike else ""
        notes.append(
            f"Runner-up: {second.name}, with mean TU {second.tu.mean():.2f} against {best.tu.mean():.2f}{luck}."
        )
    if any(each.obstacles == ("unmeasured",) and each.epsilon < best.epsilon for each in candidates):
        notes.append("A smaller ε meets the other criteria, but its attack has not been measured.")
    if best.epsilon == candidates[0].epsilon:
        notes.append("No smaller ε was tried, so one may do as well.")
    why = " ".join(["It has the smallest ε that meets the criteria.", *_told(best.verdicts)])
    headline = f"Use {best.name}."
    return replace(advice, best=best, runner_up=second, tied=tied, headline=headline, why=why, notes=tuple(notes))


def _closest(candidates: Sequence[Assessment]) -> tuple[tuple[str, ...], str]:
    """What holds back the nearest setting. Known misses count before those that more work could settle."""

    def distance(each: Assessment) -> tuple[float, ...]:
        utility = 1 - each.tu.mean() if "utility" in each.obstacles else 0
        attack = (each.outcome.attack_ceiling or 0) if "attack" in each.obstacles else 0
        return (
            len(set(each.obstacles) - _PENDING),
            "untested" in each.obstacles,
            utility,
            attack,
            len(each.obstacles),
            each.epsilon,
        )

    closest = min(candidates, key=distance)
    if closest.obstacles == ("epsilon",):
        return closest.obstacles, f"{closest.name} meets all the rest, and no smaller ε that was tried does."
    said = [f"{closest.name} comes closest.", *_told([each for each in closest.verdicts if each.met is False])]
    if "untested" in closest.obstacles:
        untested = (each for each in closest.verdicts if _obstacle(each) == "untested")
        said += [f"It does not keep what this rests on: {each.sentence}." for each in untested]
    if "utility" in closest.obstacles:
        advice = closest.outcome.setting.advice(len(closest.outcome.raw.ids))
        said += filter(None, [advice])
        if closest.epsilon == max(each.epsilon for each in candidates):
            said.append("No larger ε was tried.")
    return closest.obstacles, " ".join(said)


def _told(verdicts: Sequence[Verdict]) -> list[str]:
    return [f"{each.sentence}: {each.word.lower()}, {each.detail}." for each in verdicts]


def _worded(obstacles: Sequence[str]) -> str:
    return ", ".join(_OBSTACLES.get(name, name) for name in obstacles)


def _attack(outcome: Outcome) -> str | None:
    if not (report := outcome.attack):
        return None
    top, strongest = percent_up(report.ceiling), report.strongest
    return f"{strongest.success:.0%} (up to {top}; guessing {strongest.chance:.0%})"
