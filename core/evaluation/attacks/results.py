"""What an attack found. Results name source ids, so they are for the steward and the board, never for recipients."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from .intervals import clopper_pearson, clustered_interval

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class PersonRisk:
    id: str
    success: float
    low: float
    high: float
    raw: float


@dataclass(frozen=True, kw_only=True)
class AttackResult:
    name: str
    success: float  # the share of right answers on the synthetic data
    low: float  # with `high`, its 95% interval
    high: float
    raw: float  # the ceiling: the same attack on the raw data
    raw_low: float
    raw_high: float
    chance: float  # the floor: a guess or, where there is a control, the success on people who were held out
    people: tuple[PersonRisk, ...]  # the most exposed first
    as_guess: Sequence[float] | None = None  # with a control: success, low and high on the scale of `membership`
    about: str = ""  # of `attribute`: the column that was guessed, with its categories

    @property
    def identifying(self) -> Sequence[float] | None:
        """Success and its interval at telling who someone is, or whether they took part. None for `inference`."""
        return None if self.name == "inference" else self.as_guess or (self.success, self.low, self.high)

    @property
    def beats_chance(self) -> bool:
        return self.as_guess[1] > 0.5 if self.as_guess else self.low > self.chance

    @classmethod
    def of(
        cls,
        name: str,
        ids: Sequence[str],
        *,
        synthetic: Floats,
        raw: Floats,
        chance: float,
        trial: Ints,
        as_guess: Sequence[float] | None = None,
    ) -> "AttackResult":
        """From credit as (round, person), NaN where nothing was asked. Equal `trial` numbers mark a repeated day."""
        asked = ~np.isnan(synthetic)
        people = []
        for person in np.flatnonzero(asked.any(axis=0)).tolist():
            own = asked[:, person]
            success, ceiling = (float(credit[own, person].mean()) for credit in (synthetic, raw))
            trials = len(np.unique(trial[own, person]))
            low, high = clopper_pearson(success * trials, trials)
            people.append(PersonRisk(id=ids[person], success=success, low=low, high=high, raw=ceiling))
        (low, high), (raw_low, raw_high) = (
            clustered_interval(credit, len(np.unique(trial[asked]))) for credit in (synthetic, raw)
        )
        return cls(
            name=name,
            success=_mean(synthetic[asked]),
            low=low,
            high=high,
            raw=_mean(raw[asked]),
            raw_low=raw_low,
            raw_high=raw_high,
            chance=chance,
            as_guess=as_guess and list(as_guess),
            people=tuple(sorted(people, key=lambda person: -person.success)),
        )


@dataclass(frozen=True, kw_only=True)
class AttackReport:
    attacks: tuple[AttackResult, ...]
    people: int
    rounds: int
    tp: float | None = None  # the mean over the attacked days, at the default PIF; None where people match no one
    notes: tuple[str, ...] = ()

    def __getitem__(self, name: str) -> AttackResult:
        return {attack.name: attack for attack in self.attacks}[name]

    @property
    def is_membership(self) -> bool:
        return self.attacks[0].name == "membership"

    @property
    def lead(self) -> AttackResult:
        """The attack that a summary opens with: the paper's attacker, or `membership`."""
        return self.attacks[0]

    @property
    def strongest(self) -> AttackResult:
        """The most successful attempt to identify someone, of those whose `success` says so directly."""
        return max(
            (each for each in self.attacks if each.identifying and not each.as_guess), key=lambda each: each.success
        )

    @property
    def ceiling(self) -> float:
        """The highest top of an interval among the attacks that identify someone, all on one scale."""
        return max(found[2] for each in self.attacks if (found := each.identifying))

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "AttackReport":
        attacks = tuple(
            AttackResult(**attack | {"people": tuple(PersonRisk(**person) for person in attack["people"])})
            for attack in value["attacks"]
        )
        return cls(
            attacks=attacks, people=value["people"], rounds=value["rounds"], tp=value["tp"], notes=tuple(value["notes"])
        )


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else 0.0
