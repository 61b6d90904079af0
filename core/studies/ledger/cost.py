"""Privacy costs as exact fractions, so that ten releases of 0.1 fit a budget of 1."""

from dataclasses import dataclass
from fractions import Fraction

from ...privacy.units import Unit


@dataclass(frozen=True)
class Cost:
    epsilon: Fraction = Fraction(0)
    delta: Fraction = Fraction(0)

    @classmethod
    def of(cls, epsilon: float | str, delta: float | str = 0.0) -> "Cost":
        """A float stands for the decimal that was typed, and not for its binary neighbour."""
        return cls(Fraction(str(epsilon)), Fraction(str(delta)))

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.epsilon + other.epsilon, self.delta + other.delta)

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.epsilon - other.epsilon, self.delta - other.delta)

    def beyond(self, budget: "Cost") -> "Cost | None":
        """By how much this overdraws the budget, if it does."""
        excess = Cost(max(self.epsilon - budget.epsilon, Fraction(0)), max(self.delta - budget.delta, Fraction(0)))
        return None if excess == Cost() else excess

    def text(self, unit: Unit) -> str:
        delta = f" (δ = {number(self.delta)})" if self.delta else ""
        return f"ε = {number(self.epsilon)} per {unit}{delta}"

    def to_json(self) -> dict[str, float]:
        return {"epsilon": float(self.epsilon), "delta": float(self.delta)}


def number(amount: Fraction) -> str:
    return repr(float(amount)).removesuffix(".0")
