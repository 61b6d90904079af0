"""A checked choice of generator, ε, δ, unit and options."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from .. import limits
from ..errors import InputError
from ..privacy.domain import Domain
from ..privacy.guarantee import DEFAULT_DELTA, Guarantee, odds_sentence
from ..privacy.units import Unit
from ..questions.answerable import Data, check_answerable
from ..questions.request import OPTIONS as REQUEST_OPTIONS
from ..questions.request import Request
from .base import Generator, Parameters
from .options import BOUNDS, OptionValue
from .registry import find_generator


@dataclass(frozen=True)
class Setting:
    """Build one with `of`, which fills in defaults, so that equal choices are equal values."""

    generator: Generator
    epsilon: float
    delta: float
    unit: Unit
    options: tuple[tuple[str, OptionValue], ...]
    request: Request | None = None

    @classmethod
    def of(
        cls,
        generator: str | Generator,
        epsilon: float,
        *,
        delta: float | None = None,
        unit: str | None = None,
        options: Mapping[str, object] | None = None,
    ) -> "Setting":
        """Refuses a bad set-up before any data is touched."""
        chosen = find_generator(generator) if isinstance(generator, str) else generator
        given = dict(options or {})
        asked = {name: given.pop(name) for name in REQUEST_OPTIONS if chosen.takes_questions and name in given}
        numbers = _checked_options(chosen, given)
        request = Request.of(asked, threshold=dict(numbers)["threshold"]) if chosen.takes_questions else None
        checked = checked_epsilon(epsilon), _checked_delta(chosen, request, delta), _checked_unit(chosen, unit)
        setting = cls(chosen, *checked, numbers, request)
        chosen.check(setting.parameters(people=0))  # the Domain checks the bounds
        return setting

    @classmethod
    def answering(cls, request: Request, epsilon: float) -> "Setting":
        return cls.of("patients", epsilon, options={**request.options, "threshold": request.threshold})

    def held_to(self, request: Request | None) -> "Setting":
        """This setting with a study's declared size and precision, if it asks the same and states none of its own."""
        own = self.request
        if request and own and own.asks_the_same(request) and not (own.count or own.within):
            return replace(self, request=replace(request, no_file=False))
        return self

    @property
    def all_options(self) -> dict[str, OptionValue | str]:
        """With the request, as `of` takes them."""
        return {**dict(self.options), **(self.request.options if self.request else {})}

    @property
    def needs_readings(self) -> bool:
        """Whether it reads, and makes, heart rates."""
        return not self.request or self.request.needs_readings

    @property
    def title(self) -> str:
        return f"{self.generator.label} at ε = {self.epsilon:g} per {self.unit}"

    def parameters(self, *, people: int, device: str = "auto", domain: Domain | None = None) -> Parameters:
        """`domain` supplies the bins and the day's length; the bounds are always the setting's own."""
        options = dict(self.options)
        return Parameters(
            epsilon=self.epsilon,
            delta=self.delta,
            unit=self.unit,
            options=options,
            domain=replace(domain or Domain(), min_bpm=options["min_bpm"], max_bpm=options["max_bpm"]),
            people=0 if self.unit.covers_person else people,
            request=self.request,
            device=device,
        )

    def guarantee(self, people: int) -> Guarantee:
        """What a run on a roster of this size promises, at the ε and δ that were asked for."""
        params = self.parameters(people=people)
        unprotected = self.generator.unprotected(params)
        if warning := self.unit.warning:
            unprotected += [
                "Who has data on the day, and whether a day has enough minutes to count: people and days are chosen "
                "without noise.",
                self.unit.import_caveat,
                f"Anything that many {self.unit}s show together. {warning}",
            ]
        else:
            unprotected += [
                "What is true of the group as a whole, such as its averages, and roughly its size. "
                "With very few people and a large ε, those figures are largely their own.",
                "Someone who appears under several ids counts as several people, and is protected that much less.",
            ]
        unprotected.append("The choice of generator, ε and options, where it was made by looking at the raw data.")
        return Guarantee(
            epsilon=self.epsilon,
            delta=self.delta,
            unit=self.unit,
            neighbours=self.generator.neighbours(params),
            unprotected=tuple(unprotected),
            cautions=tuple(self.generator.cautions(params)),
            holds=not self.generator.reference,
        )

    def odds(self) -> str:
        """ε as right guesses in 100, over the full range of rates."""
        epsilon = self.generator.full_range_epsilon(self.parameters(people=0))
        return odds_sentence(epsilon, self.unit, self.delta, about_value=self.generator.replaces_values)

    def check_data(self, data: Data, *, clock_unknown: bool) -> None:
        """For the steward, before a run. `synthesise` never calls it: a generator gives a result for any input."""
        if self.request:
            check_answerable(self.request, data, clock_unknown=clock_unknown)

    def advice(self, people: int) -> str | None:
        return self.generator.advice(self.parameters(people=people), people)

    def expected_seconds(self, *, people: int, rows: int) -> float:
        return self.generator.expected_seconds(self.parameters(people=people), rows)

    def to_json(self) -> dict[str, Any]:
        return {
            "generator": self.generator.name,
            "version": self.generator.version,
            "epsilon": self.epsilon,
            "delta": self.delta,
            "unit": self.unit.value,
            "options": self.all_options,
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Setting":
        return cls.of(
            value["generator"],
            value["epsilon"],
            delta=value["delta"],
            unit=value["unit"],
            options=value["options"],
        )


def checked_epsilon(epsilon: float) -> float:
    if not limits.MIN_EPSILON <= epsilon <= limits.MAX_EPSILON:
        raise InputError(
            f"ε (epsilon) cannot be {epsilon:g}: it must be above 0. "
            f"Choose a number from {limits.MIN_EPSILON:g} to {limits.MAX_EPSILON:g}, such as 1."
            if epsilon <= 0
            else f"ε (epsilon) cannot be {epsilon:g}. Choose from {limits.MIN_EPSILON:g} to {limits.MAX_EPSILON:g}."
        )
    return float(epsilon)


def _checked_delta(generator: Generator, request: Request | None, delta: float | None) -> float:
    """The δ to use. A request may be answered with δ = 0, at the price of more noise."""
    if delta is None:
        delta = DEFAULT_DELTA
    if not limits.MIN_DELTA <= delta <= limits.MAX_DELTA and (generator.uses_delta or delta != 0):
        raise InputError(
            f"δ (delta) cannot be {delta:g} for {generator.name}. "
            f"Choose from {limits.MIN_DELTA:g} to {limits.MAX_DELTA:g}; the default is {DEFAULT_DELTA:g}."
        )
    return float(delta) if generator.uses_delta or (request and request.would_use_delta) else 0.0


def _checked_unit(generator: Generator, unit: str | None) -> Unit:
    if unit is None:
        return generator.units[0]
    if unit not in generator.units:
        raise InputError(f"{generator.name} cannot protect the unit '{unit}'. Use {' or '.join(generator.units)}.")
    return Unit(unit)


def _checked_options(generator: Generator, given: Mapping[str, object]) -> tuple[tuple[str, OptionValue], ...]:
    known = {option.name: option for option in (*generator.options, *BOUNDS)}
    if unknown := [name for name in given if name not in known]:
        if unknown[0] == "groups":
            raise InputError(
                f"{generator.name} cannot keep groups. Only the unit person can protect which group someone is in, "
                "and only the generator patients measures them. Use that one."
            )
        names = [*known, *(name for name in REQUEST_OPTIONS if generator.takes_questions)]
        raise InputError(f"{generator.name} has no option '{unknown[0]}'. Its options: {', '.join(names)}.")
    return tuple((name, option.parse(given.get(name, option.default))) for name, option in sorted(known.items()))
