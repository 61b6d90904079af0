"""What a generator is: public settings in `Parameters`, private values only in what `generate` is handed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Generic

import numpy as np
from typing_extensions import TypeVar

from ..arrays import Floats, Ints
from ..data.person_days import PersonDays
from ..privacy.domain import Domain
from ..privacy.randomness import Randomness
from ..privacy.units import Unit
from ..questions.estimates import Estimate
from ..questions.request import Request
from .options import Option, OptionValue


@dataclass(frozen=True, eq=False)
class Rows:
    """A table with no ids and no dates.

    As input it is private, of one day, sorted by person and time, and within the bounds. Under the unit `reading` a
    row is a reading; otherwise it is the mean of one minute.
    """

    person: Ints  # counts from 0
    day: Ints  # that person's days, counted from 0; only new people have several
    minute: Ints  # of the day
    rate: Floats
    activity: Ints | None = None  # of new people alone, as is `about`
    about: Sequence[Mapping[str, str]] = ()  # each person's facts
    daily: PersonDays | None = None  # new people's figures of the kind that is loaded by the day

    @classmethod
    def one_day(cls, person: Ints, minute: Ints, rate: Floats) -> "Rows":
        return cls(person, np.zeros(len(rate), np.int64), minute, rate)

    def __len__(self) -> int:
        return len(self.rate)


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """The public settings of a run, which a generator may use without spending ε."""

    epsilon: float
    delta: float
    unit: Unit
    options: Mapping[str, OptionValue]
    domain: Domain
    people: int  # the roster's size, which is public under `reading` and `minute`; 0 under `person`
    request: Request | None = None  # for a generator that `takes_questions`
    device: str = "auto"  # auto, cpu or cuda


@dataclass(frozen=True, kw_only=True)
class Output:
    rows: Rows
    epsilon: float  # as spent
    delta: float = 0.0
    device: str = "CPU"
    notes: tuple[str, ...] = ()
    estimates: tuple[Estimate, ...] = ()


# Called often while a generator works, with the share done and, where there is one, a function that samples the
# unfinished model. The caller decides whether to call it, and may raise to cancel.
RunProgress = Callable[[float, Callable[[], Rows] | None], None]


EPISODE_ANALYSES = frozenset({"episodes", "episode_length", "sustained_episodes"})
# For the `unprotected` of a generator that rebuilds each person's own day.
LEARNS_THE_DAY = "Each person's daily routine, hours worn, resting level and tachycardia minutes, to within the noise."


Private = TypeVar("Private", default=Any)  # what it is handed: `PersonDays` under the unit `person`, else `Rows`


class Generator(ABC, Generic[Private]):
    """Pages import every generator, so a generator's module loads torch or SmartNoise only when it runs."""

    name: str
    label: str
    summary: str  # one plain sentence
    version: int  # raise it whenever the same seed gives another table: it is part of the cache key
    units: tuple[Unit, ...]  # the first is the default
    options: tuple[Option, ...] = ()  # beside the bounds, which every generator has
    takes_questions = False  # it has the options of a request too, and gives estimates
    needs: tuple[str, ...] = ()  # libraries that not every computer can install
    uses_delta = False
    replaces_values = False  # neighbours differ in one reading's value, not by one unit more or fewer
    reference = False  # another library's code, called as published; its ε is not vouched for
    release_refusal: str | None = None  # why its output must not leave the house
    # Options that make one run on a tiny Domain take milliseconds, for audits and contract tests.
    quick_options: Mapping[str, OptionValue] = MappingProxyType({})

    @property
    def makes_new_people(self) -> bool:
        """Its people match no one in the source, so it is scored and attacked as a group."""
        return all(unit.covers_person for unit in self.units)

    @abstractmethod
    def generate(self, rows: Private, params: Parameters, randomness: Randomness, progress: RunProgress) -> Output: ...

    def seeds_together(self, params: Parameters) -> range:
        """The numbers of seeds that `generate_together` makes faster than workers would, each by itself."""
        return range(0)

    def generate_together(
        self, rows: Private, params: Parameters, sources: Sequence[Randomness], progress: RunProgress
    ) -> list[Output]:
        """What `generate` gives for each of `sources`. May raise `device.NotTogetherError` for several."""
        return [self.generate(rows, params, randomness, progress) for randomness in sources]

    @abstractmethod
    def expected_seconds(self, params: Parameters, rows: int) -> float:
        """A rough wait on one CPU core, for the steward."""

    def check(self, params: Parameters) -> None:
        """Refuse options that do not go together. It sees no data, so refusing tells nothing about any."""
        return

    def first_step(self, params: Parameters) -> tuple[int, float] | None:
        """The number of noisy answers, and the ε, that finding bounds takes. The audit tests that step by itself."""
        return None

    def warm_up(self) -> None:
        """Load heavy libraries, so that neither a waiting steward nor the reported time pays for it."""
        return

    def neighbours(self, params: Parameters) -> str:
        if params.unit.covers_person:
            return f"Two datasets that differ by {params.unit.phrase}, with all their days, added or removed."
        return f"Two sets of the chosen days that differ by {params.unit.phrase}, added or removed."

    def full_range_epsilon(self, params: Parameters) -> float:
        """ε with no limit on how far the differing unit may lie from others. Odds and comparisons use this one."""
        return params.epsilon

    def unprotected(self, params: Parameters) -> list[str]:
        """What this generator gives away, beyond what its unit does."""
        return []

    def cautions(self, params: Parameters) -> list[str]:
        """How a recipient could misread the output."""
        return []

    def invents(self, params: Parameters) -> set[str]:
        """The analyses, by their names in `evaluation.analyses`, whose subject it makes up. Recipients are told."""
        return set()

    def advice(self, params: Parameters, people: int) -> str | None:
        """A warning for the steward before a run on this many people. It never affects the output."""
        return None
