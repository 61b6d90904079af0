"""What a result promises, and what it does not, in numbers and in plain words."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from .units import Unit

DEFAULT_DELTA = 1e-6


@dataclass(frozen=True, kw_only=True)
class Guarantee:
    epsilon: float  # as spent, which for a generator of ours is at most what was asked
    delta: float
    unit: Unit
    neighbours: str  # the two datasets that cannot be told apart
    unprotected: tuple[str, ...]
    cautions: tuple[str, ...] = ()  # how a recipient could misread the data
    holds: bool = True  # False for a reference generator, whose ε is its library's claim

    @property
    def headline(self) -> str:
        delta = f", δ = {epsilon_text(self.delta)}" if self.delta else ""
        return f"ε = {epsilon_text(self.epsilon)}{delta} for {self.unit.phrase}"

    def to_json(self) -> dict[str, Any]:
        lists = {"unprotected": list(self.unprotected), "cautions": list(self.cautions)}
        return asdict(self) | lists | {"unit": self.unit.value}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Guarantee":
        tuples = {name: tuple(value[name]) for name in ("unprotected", "cautions")}
        fields: dict[str, Any] = {**value, **tuples, "unit": Unit(value["unit"])}
        return cls(**fields)


def epsilon_text(epsilon: float) -> str:
    """Three significant digits, rounded up: a shown ε or δ is never stronger than the true one."""
    if epsilon <= 0:
        return "0"
    step = 10.0 ** (math.floor(math.log10(epsilon)) - 2)
    return f"{math.ceil(epsilon / step - 1e-9) * step:g}"


def best_guess_rate(epsilon: float, delta: float = 0.0) -> float:
    """The most often that anyone can tell two neighbouring datasets apart, from even odds."""
    return delta + (1 - delta) / (1 + math.exp(-epsilon))


def percent_up(share: float) -> str:
    """For an upper bound, which is never shown as less than it is."""
    return f"{math.ceil(share * 100 - 1e-9)}%"


def guesses_text(epsilon: float, delta: float = 0.0) -> str:
    """The bound on right guesses in 100, rounded up."""
    guesses = 100 * best_guess_rate(epsilon, delta)
    return "more than 99" if guesses >= 99.5 else f"at most {math.ceil(guesses * 10) / 10:g}"


def odds_sentence(epsilon: float, unit: Unit, delta: float = 0.0, *, about_value: bool = False) -> str:
    """ε as right guesses in 100, from even odds."""
    question = "which of two values it has" if about_value else "whether it is in the data"
    if unit.covers_person:
        question = "whether they took part"
    guesses = guesses_text(epsilon, delta)
    opening = guesses.capitalize() if guesses.startswith("at most") else f"Allows {guesses}"
    return f"{opening} right guesses in 100 about {unit.phrase} (on {question}); a coin gets 50."


def value_sentence(epsilon: float, unit: Unit, delta: float = 0.0) -> str:
    """Changing a unit is a removal and an addition, so (ε, δ) becomes (2ε, (1 + e^ε) δ)."""
    both = min(1.0, (1 + math.exp(min(epsilon, 700))) * delta)
    question = "which of two records is theirs" if unit.covers_person else f"which of two values a {unit} has"
    return f"On {question}, ε counts twice, which allows {guesses_text(2 * epsilon, both)} right guesses in 100."
