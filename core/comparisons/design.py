"""Which settings a comparison tries, and how often. It knows nothing of the data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .. import limits
from ..errors import InputError
from ..generators.options import BOUNDS
from ..generators.registry import GENERATORS, SUCCESSORS, find_generator
from ..generators.setting import Setting, checked_epsilon
from ..questions.request import OPTIONS as REQUEST_OPTIONS
from ..text import counted, listed

FINE_BELOW, FINE_ABOVE = 0.5, 1.2  # the fine sweep reaches this far beyond the smallest and the largest ε


@dataclass(frozen=True)
class Design:
    settings: tuple[Setting, ...]
    runs: int
    fine: int = 0  # further values of ε, each run once with each generator

    def __post_init__(self) -> None:
        if not self.settings:
            raise InputError("There is nothing to compare. Choose at least one generator and one ε.")
        if not 1 <= self.runs <= limits.MAX_COMPARISON_REPEATS:
            raise InputError(
                f"A setting cannot be run {self.runs:,} times. Choose from 1 to {limits.MAX_COMPARISON_REPEATS}."
            )
        if self.fine < 0:
            raise InputError(f"The fine sweep cannot have {self.fine:,} values of ε. Choose 0 or more.")
        if self.size > limits.MAX_COMPARISON_RUNS:
            raise InputError(
                f"That makes {self.size:,} runs, and a comparison takes at most {limits.MAX_COMPARISON_RUNS:,}. "
                "Choose fewer generators, values of ε or runs."
            )

    @classmethod
    def of(cls, generators: Iterable[Setting], epsilons: Iterable[float], runs: int, fine: int = 0) -> "Design":
        """Each of `generators` is a setting whose own ε is ignored."""
        values = sorted(set(map(checked_epsilon, epsilons)))
        return cls(tuple(replace(each, epsilon=epsilon) for each in generators for epsilon in values), runs, fine)

    @property
    def generators(self) -> list[Setting]:
        return list({setting.generator.name: setting for setting in self.settings}.values())

    @property
    def epsilons(self) -> list[float]:
        return sorted({setting.epsilon for setting in self.settings})

    @property
    def fine_epsilons(self) -> list[float]:
        """Evenly spaced on a log scale."""
        least = max(self.epsilons[0] * FINE_BELOW, limits.MIN_EPSILON)
        most = min(self.epsilons[-1] * FINE_ABOVE, limits.MAX_EPSILON)
        return [float(f"{least * (most / least) ** (step / max(self.fine - 1, 1)):.3g}") for step in range(self.fine)]

    @property
    def size(self) -> int:
        return len(self.settings) * self.runs + len(self.generators) * self.fine

    @property
    def title(self) -> str:
        sizes = [(len(self.generators), "generator"), (len(self.epsilons), "budget"), (self.runs, "run")]
        return " × ".join(counted(*size) for size in sizes) + (" + fine sweep" if self.fine else "")

    def to_json(self) -> dict[str, Any]:
        return {"settings": [setting.to_json() for setting in self.settings], "runs": self.runs, "fine": self.fine}

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Design":
        """Read a stored design, leaving out any generator that no longer exists."""
        settings = (Setting.from_json(each) for each in value["settings"] if each["generator"] not in SUCCESSORS)
        return cls(tuple(settings), value["runs"], value["fine"])


def generator_settings(
    names: Sequence[str], *, unit: str | None = None, delta: float | None = None, options: Mapping[str, object]
) -> list[Setting]:
    """For `Design.of`. An option goes to each generator that has it; `NAME.option` goes to that one alone."""
    settings, unused = [], set(options)
    for generator in map(find_generator, names):
        known = [
            *(each.name for each in (*generator.options, *BOUNDS)),
            *(REQUEST_OPTIONS if generator.takes_questions else ()),
        ]
        keys = {key: name for name in known for key in (name, f"{generator.name}.{name}") if key in options}
        unused -= set(keys)
        own = {name: options[key] for key, name in keys.items()}
        settings.append(Setting.of(generator, 1, delta=delta, unit=unit, options=own))
    if unused:
        raise InputError(f"None of these generators has the option {listed(sorted(unused))}. Check its spelling.")
    return settings


@dataclass(frozen=True)
class Preset:
    label: str
    summary: str
    design: Design


def _installed(unit: str, *names: str) -> list[Setting]:
    return [Setting.of(name, 1, unit=unit) for name in names if name in GENERATORS]


def _paper(prefix: str) -> Design:
    generators = _installed("reading", *(prefix + name for name in ("mwem", "dpctgan", "patectgan")))
    plain = Setting.of("laplace", 1, options={"sensitivity": 1})
    return Design.of([*generators, plain], (0.5, 1, 2, 5, 10), runs=20, fine=48)


def _quick() -> Design:
    by_minute = _installed("minute", "timeblind", "mwem", "dpctgan", "patectgan")
    return Design.of([*by_minute, Setting.of("patients", 1), Setting.of("laplace", 1)], (0.1, 0.3, 1, 3, 10), runs=5)


PRESETS = {
    "quick": Preset("Quick", "Each of our generators, with just enough runs for a first recommendation.", _quick()),
    "paper": Preset(
        "As in the paper", "The paper's three generators as we built them, and its plain noise.", _paper("")
    ),
    "paper-smartnoise": Preset(
        "As in the paper, on SmartNoise",
        "The code that the paper ran. It is slow, and none of it can be released.",
        _paper("smartnoise-"),
    ),
}
