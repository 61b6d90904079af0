"""Which days new people live, so that they have some in each window of a change. It follows from the request alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, count, islice, zip_longest

import numpy as np

from ...arrays import Flags, Ints
from ...errors import InputError
from ...questions.request import Request


@dataclass(frozen=True, eq=False)
class Calendar:
    days: Ints  # ascending, from 0
    is_after: Flags  # of each: whether a change has set in
    about: Mapping[str, str]  # everyone's event, as a study day

    @classmethod
    def of(cls, request: Request, days: int) -> "Calendar":
        if not (changes := request.variables.changes):
            return cls(np.arange(days), np.zeros(days, bool), {})
        # Each window gives a day in turn, from the end that faces the other window.
        windows = {range(each.before[1], each.before[0] - 1, -1) for each in changes}
        windows |= {range(each.after[0], each.after[1] + 1) for each in changes}
        turns = zip_longest(*sorted(windows, key=lambda each: (each.start, each.step)))
        first = [] if request.event else [0]
        wanted = list(dict.fromkeys(day for day in chain(first, *turns) if day is not None))
        lived = np.sort(list(islice(chain(wanted, count(max(wanted) + 1)), days)))
        if not all(any(day in window for day in lived.tolist()) for window in windows):
            raise InputError("Each new person needs a day in every window of a change. Ask for more days.")
        start = min(int(lived[0]), 0)
        event = {request.event: str(1 - start)} if request.event else {}
        return cls(lived - start, lived >= min(each.after[0] for each in changes), event)
