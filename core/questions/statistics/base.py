"""What a statistic is. No caller asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from ...arrays import Floats
from ...privacy.sums import Cube, Mechanism
from ...signals.measure import Measure
from ..bounds import Known
from ..columns import Column
from ..estimates import Estimate, Figures
from ..respondents import Respondents
from ..sums import COUNT, AddUp, Terms, Totals
from ..variables import Variables


@dataclass(frozen=True, kw_only=True)
class Question:
    """One thing that recipients ask, which a verdict is given on."""

    measure: str  # as in the estimates
    statistics: tuple[str, ...]  # the least precise of these decides
    label: str
    unit: str
    matters: float | None  # the smallest difference that does; without one, no verdict is given
    is_comparison: bool = False  # it must find that difference four times in five, and not only lie within it
    compares_groups: bool = False  # it is asked by each column too, and its first statistic gets differences
    grows_with: str = ""  # the measure in proportion to whose spread its interval widens,
    shrinks_with: str = ""  # and the one by whose spread it narrows
    keeps_usual_bounds: bool = False  # its noise does not shrink for a group that varies less than usual adults


class Statistic(ABC):
    option: ClassVar[str]
    asks_for: ClassVar[str]  # what the option's help says
    example: ClassVar[str]
    shares_sum: ClassVar[bool] = True  # its terms join those of other statistics in one sum
    by_group: ClassVar[bool] = True
    caution: ClassVar[float] = 1.0  # by which its claim on ε is raised

    @classmethod
    @abstractmethod
    def parse(cls, entries: Sequence[str], variables: Variables) -> "list[Statistic]":
        """From the entries of its option, in an order that does not depend on how they were typed."""

    @property
    @abstractmethod
    def text(self) -> str:
        """Its entry, spelt in one way."""

    @property
    @abstractmethod
    def label(self) -> str: ...

    @property
    @abstractmethod
    def measures(self) -> tuple[Measure, ...]: ...

    @property
    def columns(self) -> tuple[Column, ...]:
        """Those whose categories it reads."""
        return ()

    @property
    def would_use_delta(self) -> bool:
        return False

    @property
    def located(self) -> tuple[Measure, ...]:
        """The measures whose centre and spread its terms need."""
        return self.measures

    @property
    def needs(self) -> "tuple[Statistic, ...]":
        """Others that the request must hold too."""
        return ()

    @abstractmethod
    def questions(self, wishes: Mapping[str, float]) -> list[Question]:
        """`wishes` holds the steward's own differences that matter."""

    def prepared(self, known: Known, epsilon: float, delta: float, add_up: AddUp) -> "Statistic":
        """Measure any sum that its terms need first. Returns the statistic with that result and its mechanism."""
        return self

    def mechanism(self, epsilon: float) -> Mechanism:
        return Cube(epsilon)

    def count(self, totals: Totals) -> Totals | None:
        """The number of people in the group, as far as its sum tells."""
        return Totals({COUNT: totals.of[COUNT]}, totals.noise)

    def unforeseen(self, estimate: Estimate, people: float) -> float:
        """What a forecast from usual adults may miss of an interval, beyond a larger spread."""
        return 0.0

    @abstractmethod
    def terms(self, people: Respondents, known: Known) -> Terms:
        """What each person adds to the sum."""

    @abstractmethod
    def estimates(self, totals: Totals, known: Known) -> list[Estimate]:
        """Of one group. The planner's forecast is this, run on usual adults."""

    @abstractmethod
    def plain(self, people: Respondents) -> dict[tuple[str, str], float]:
        """What a researcher's own script gives on a table of people, by measure and statistic. NaN for too few."""

    @abstractmethod
    def misses(self, people: Respondents, figures: Figures, size: int) -> list[Floats]:
        """How far each candidate is from the estimates. Each column adds up to 0 over `size` people who match."""

    def tolerance(self, estimate: Estimate, figures: Figures) -> float:
        """How near the new people must come to an estimate to match it."""
        return estimate.within / 2
