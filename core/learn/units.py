"""What an ε for one unit leaves for larger and smaller parts of someone's data (group privacy)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..data.sample import sample_readings
from ..data.simulator import FIRST_DAY
from ..privacy.units import Unit

WEARER = "sim-2"  # wears the device day and night


@dataclass(frozen=True)
class Part:
    name: str
    readings: int
    minutes: int
    whole_person: bool = False

    def epsilon(self, epsilon: float, unit: Unit) -> float:
        """The ε for taking this part out of the data: `epsilon` for each unit that has to be removed or added.

        Taking out less than a unit means removing the unit and adding it back changed, which counts twice.
        """
        match unit:
            case Unit.READING:
                return epsilon * self.readings
            case Unit.MINUTE:
                return epsilon * (self.minutes or 2)
            case Unit.PERSON:
                return epsilon * (1 if self.whole_person else 2)


@cache
def parts() -> tuple[Part, ...]:
    """Ever larger parts of one simulated person's week."""
    week = sample_readings().only([WEARER])
    day = week.person_day(WEARER, FIRST_DAY).unix_minute
    return (
        Part("One reading", 1, 0),
        _part("One minute", day[day == day[0]]),
        _part("Half an hour", day[day < day[0] + 30]),
        _part("One day", day),
        _part("The whole person", week.unix_minute, whole_person=True),
    )


def _part(name: str, minute_of_each_reading: np.ndarray, *, whole_person: bool = False) -> Part:
    return Part(name, len(minute_of_each_reading), len(np.unique(minute_of_each_reading)), whole_person)
