"""The public choice of what to measure: the measures, their bounds, pairs of them, and groups."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..data.curves import TACHYCARDIA_BPM
from ..errors import InputError
from ..measures.measure import Measure
from ..measures.registry import MEASURES, find_measure
from .groups import Groups


@dataclass(frozen=True, kw_only=True)
class Questions:
    measures: tuple[Measure, ...]  # in the registry's order, with the chosen bounds
    pairs: tuple[tuple[Measure, Measure], ...] = ()  # whose correlation is kept
    groups: Groups = field(default_factory=Groups)
    threshold: float = TACHYCARDIA_BPM

    @classmethod
    def of(
        cls, keep: str, *, pairs: str = "", bounds: str = "", groups: str = "", threshold: float = TACHYCARDIA_BPM
    ) -> "Questions":
        """From text such as `minutes,resting_rate`, `minutes:resting_rate` and `minutes:0:600`."""
        chosen = {name: MEASURES[name] for name in _names(_entries(keep))}
        if not chosen:
            raise InputError(f"No measure was chosen to keep. Choose at least one of: {', '.join(MEASURES)}.")

        def kept(name: str) -> Measure:
            if find_measure(name.strip()).name not in chosen:
                raise InputError(f"{name} has a pair or bounds, but is not among the measures to keep. Add it to them.")
            return chosen[name.strip()]

        for entry in _entries(bounds):
            name, _, limits = entry.partition(":")
            chosen[kept(name).name] = replace(kept(name), bounds=_bounds(name, limits))
        named = [sorted(map(kept, entry.split(":")), key=list(chosen.values()).index) for entry in _entries(pairs)]
        if any(len(pair) != 2 or pair[0] == pair[1] for pair in named):
            raise InputError(f"'{pairs}' is no list of pairs. Join two different measures, as in minutes:resting_rate.")
        return cls(
            measures=tuple(chosen.values()),
            pairs=tuple(sorted({(first, second) for first, second in named}, key=pair_name)),
            groups=Groups.parse(groups),
            threshold=threshold,
        )

    @property
    def names(self) -> list[str]:
        return [measure.name for measure in self.measures]

    @property
    def needs_activity(self) -> bool:
        return any(measure.needs_activity for measure in self.measures)

    def only(self, names: Iterable[str]) -> "Questions":
        kept = set(names)
        pairs = tuple(pair for pair in self.pairs if {pair[0].name, pair[1].name} <= kept)
        return replace(self, measures=tuple(each for each in self.measures if each.name in kept), pairs=pairs)

    def to_options(self) -> dict[str, str]:
        """The arguments of `of`, spelt in one way."""
        changed = (each for each in self.measures if each.bounds != MEASURES[each.name].bounds)
        return {
            "keep": ",".join(self.names),
            "pairs": ",".join(map(pair_name, self.pairs)),
            "bounds": ",".join(f"{each.name}:{each.bounds[0]:.12g}:{each.bounds[1]:.12g}" for each in changed),
            "groups": self.groups.text,
        }


def pair_name(pair: tuple[Measure, Measure]) -> str:
    return f"{pair[0].name}:{pair[1].name}"


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.lower().split(",") if entry.strip()]


def _names(entries: list[str]) -> list[str]:
    """A question that takes several measures stands for them all."""
    wholes = {measure.part_of for measure in MEASURES.values()}
    named = {find_measure(entry).name for entry in entries if entry not in wholes}
    return [name for name, measure in MEASURES.items() if name in named or measure.part_of in entries]


def _bounds(name: str, text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        low = high = math.nan
    if not (low >= -1440 and low + 0.1 <= high <= 1440):
        raise InputError(
            f"The bounds of {name} cannot be '{text}'. Give a lower and a higher number, as in {name}:0:600."
        )
    return low, high
