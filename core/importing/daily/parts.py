"""What the readers of daily figures hand to the importer."""

from dataclasses import dataclass, field

from ...arrays import Floats
from ...signals.measure import Measure
from ...signals.signal import SampledSignal
from ..problems import OtherDataError
from ..reader import Part, Signal


@dataclass(frozen=True)
class Offer:
    """What a daily table could give, for the steward to choose from. It is for the screen, and is never stored."""

    numbers: tuple[str, ...]  # columns that could be measures
    facts: tuple[str, ...]  # columns that, in the first rows, repeat on all of a person's
    chosen: dict[str, str]  # the measure that each column was read as


class NothingChosenError(OtherDataError):
    """A daily table with no column that is known or stated."""

    def __init__(self, message: str, offer: Offer) -> None:
        super().__init__(message)
        self.offer = offer


@dataclass(kw_only=True)
class DailyPart(Part):
    """One column of a table. Its `rate` holds the values, and it has only the rows with a usable one."""

    signal: Signal = Signal.DAILY
    holds: Measure | SampledSignal
    worn: Floats | None = None  # minutes, for each row
    facts: list[dict[str, str]] = field(default_factory=list)  # distinct rows of the wanted columns; the id is under ""
    offer: Offer | None = None
