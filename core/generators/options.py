"""A generator's public options, declared once for the pages, the command line and the cache key."""

import math
from dataclasses import dataclass

from ..errors import InputError

OptionValue = bool | int | float

_FLAGS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


@dataclass(frozen=True)
class Option:
    """The type of `default` is the option's type."""

    name: str
    label: str
    default: OptionValue
    help: str
    least: float = 0
    most: float = 1

    def parse(self, given: object) -> OptionValue:
        text = str(given).strip().lower()
        if isinstance(self.default, bool):
            if text not in _FLAGS:
                raise InputError(f"The option {self.name} cannot be '{given}'. Use true or false.")
            return _FLAGS[text]
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        whole = isinstance(self.default, int)
        if not self.least <= number <= self.most or (whole and not number.is_integer()):
            raise InputError(
                f"The option {self.name} cannot be '{given}'. "
                f"Use a {'whole ' if whole else ''}number from {self.least:g} to {self.most:g}."
            )
        return int(number) if whole else number


BOUNDS = (
    Option("min_bpm", "Lowest rate (bpm)", 30.0, "Lower rates are raised to this public bound.", 20, 250),
    Option("max_bpm", "Highest rate (bpm)", 220.0, "Higher rates are lowered to this public bound.", 20, 250),
)
THRESHOLD = Option(
    "threshold",
    "Threshold aimed at (bpm)",
    100.0,
    "The rate above which the generator keeps counts.",
    20,
    250,
)
