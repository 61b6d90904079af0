"""A table with one row a person: all that a statistic may read."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Respondents:
    values: Mapping[str, Floats]  # by measure; NaN where a person has none
    categories: Mapping[str, Ints] = field(default_factory=dict)  # by column: a place among its categories

    @classmethod
    def nobody(cls) -> "Respondents":
        """A table with every column and no row, which shows the terms of a sum without any data."""
        return cls(defaultdict(lambda: np.zeros(0)), defaultdict(lambda: np.zeros(0, np.int64)))

    def __len__(self) -> int:
        return len(next(iter([*self.values.values(), *self.categories.values()]), ()))

    def where(self, chosen: Flags | Ints) -> "Respondents":
        values = {name: column[chosen] for name, column in self.values.items()}
        return Respondents(values, {name: column[chosen] for name, column in self.categories.items()})
