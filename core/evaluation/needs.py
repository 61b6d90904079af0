"""What a steward needs of a setting, and whether its runs show that it delivers."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from ..arrays import Flags, Floats
from ..errors import InputError
from ..privacy.units import Unit
from ..text import counted
from .attacks.results import AttackReport
from .outcomes import Outcome

# A release is a single draw, so a good average is not enough: nearly every run must meet the need.
SHARE_OF_RUNS = 0.9
# Five runs of five show with 95% confidence that most runs do. Four of four could be a coin's doing.
FEWEST_RUNS = 5
SHORTFALLS = {
    "release": "cannot be released",
    "unit": "another unit",
    "epsilon": "ε too large",
    "utility": "not useful enough",
    "runs": "too few runs",
    "attack": "attack success not ruled out",
    "unmeasured": "attack not measured",
}
_ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True)
class Needs:
    unit: Unit
    least_tu: float = 0.8
    within: tuple[float, float] | None = None  # (a share of the raw minutes, minutes): replaces `least_tu`
    worst: bool = False  # for the worst-served person, not the median one
    most_attack: float | None = None
    most_epsilon: float | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.least_tu <= 1:
            raise InputError(f"The least TU cannot be {self.least_tu:g}. Choose a number from 0 to 1, such as 0.8.")
        if self.within and not all(0 <= bound < math.inf for bound in self.within):
            raise InputError("The percentage and the minutes of a tolerance must be numbers from 0, such as 20 and 5.")
        if self.most_attack is not None and not 0 <= self.most_attack <= 1:
            raise InputError(
                f"The most attack success cannot be {self.most_attack:g}. Choose a share from 0 to 1, such as 0.4."
            )
        if self.most_epsilon is not None and not 0 < self.most_epsilon < math.inf:
            raise InputError(f"The largest ε cannot be {self.most_epsilon:g}. Choose a number above 0.")

    @property
    def utility(self) -> str:
        whom = "worst-served person" if self.worst else "median person"
        goal = f"TU of at least {self.least_tu:g}"
        if self.within:
            goal = f"tachycardia minutes within {self.within[0] * 100:g}% or {self.within[1]:g} minutes"
        return f"{goal} for the {'group' if self.unit.covers_person else whom}"

    def tu_by_run(self, outcome: Outcome) -> Floats:
        return self._for_whom(outcome.tu)

    def met_by_run(self, outcome: Outcome) -> Flags:
        if self.within is None:
            return self.tu_by_run(outcome) >= self.least_tu - _ROUNDING
        allowed = np.maximum(np.maximum(self.within[0] * outcome.raw_minutes, self.within[1]), _ROUNDING)
        return self._for_whom(1 - np.abs(outcome.minutes - outcome.raw_minutes) / allowed) >= -_ROUNDING

    def _for_whom(self, table: Floats) -> Floats:
        return table.min(axis=1) if self.worst else np.median(table, axis=1)


@dataclass(frozen=True, eq=False, kw_only=True)
class Assessment:
    outcome: Outcome
    tu: Floats  # of each run, for the person whom the needs name
    met: int  # runs that met the need for utility
    attack_bound: float | None
    unmet: tuple[str, ...]  # keys of SHORTFALLS

    @property
    def runs_met(self) -> str:
        return f"{self.met} of {counted(len(self.tu), 'run')}"

    @property
    def verdict(self) -> str:
        return "Not met: " + ", ".join(SHORTFALLS[name] for name in self.unmet) if self.unmet else "Met"

    @property
    def attack_text(self) -> str:
        if self.outcome.attack is None or self.attack_bound is None:
            return "not measured"
        return f"{self.outcome.attack.strongest.success:.0%}, up to {math.ceil(self.attack_bound * 100)}%"

    @property
    def least_share(self) -> float:
        """With 95% confidence, at least this share of all runs meet the need (Clopper-Pearson, one-sided)."""
        return float(betaincinv(self.met, len(self.tu) - self.met + 1, 0.05)) if self.met else 0.0


def attack_bound(report: AttackReport) -> float:
    """The highest upper end of any identifying attack's 95% interval."""
    return max(attack.high for attack in report.attacks if attack.name != "inference")


def assess(outcome: Outcome, needs: Needs) -> Assessment:
    setting, runs = outcome.setting, len(outcome.trials)
    met = int(needs.met_by_run(outcome).sum())
    bound = attack_bound(outcome.attack) if outcome.attack else None
    epsilon = setting.generator.full_range_epsilon(setting.plan(people=0))
    failures = {
        "release": setting.generator.release_refusal is not None,
        "unit": setting.unit is not needs.unit,
        "epsilon": setting.unit is needs.unit and needs.most_epsilon is not None and epsilon > needs.most_epsilon,
        "utility": met < SHARE_OF_RUNS * runs - _ROUNDING,
        "runs": runs < FEWEST_RUNS,
        "attack": needs.most_attack is not None and bound is not None and bound > needs.most_attack,
        "unmeasured": needs.most_attack is not None and bound is None,
    }
    unmet = tuple(name for name, failed in failures.items() if failed)
    return Assessment(outcome=outcome, tu=needs.tu_by_run(outcome), met=met, attack_bound=bound, unmet=unmet)
