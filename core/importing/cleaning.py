"""Dropping one file's unusable entries, each counted under one reason."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..text import counted
from .parsing.cells import HIGHEST_RATE, LOWEST_RATE, ROUNDED_BY_EXCEL
from .parsing.times import DATE_ONLY
from .problems import NoReadingsError, quoted
from .reader import Part

NO_VALUE = "with no value (empty, NaN, 0 or not a number)"
INFINITE = "with an infinite rate (inf)"
IMPLAUSIBLE = f"with an implausible rate (outside {LOWEST_RATE} to {HIGHEST_RATE} bpm)"
NO_TIME_OF_DAY = "with a date but no time of day"
NO_TIME = "with no usable time"
NO_ID = "with no person's id"


def cleaned(part: Part) -> Part:
    rate = part.rate
    faults = {
        NO_VALUE: np.isnan(rate) | (rate == 0),
        INFINITE: np.isinf(rate),
        IMPLAUSIBLE: (rate < LOWEST_RATE) | (rate > HIGHEST_RATE),
        NO_TIME_OF_DAY: part.times.second == DATE_ONLY,
        NO_TIME: ~part.times.usable,
    }
    if part.person is not None:
        faults[NO_ID] = part.person < 0
    keep, dropped = np.ones(len(rate), bool), part.dropped.copy()
    for reason, faulty in faults.items():
        dropped += Counter({reason: int(np.count_nonzero(keep & faulty))})
        keep &= ~faulty
    if keep.all():
        return part
    person = None if part.person is None else part.person[keep]
    return replace(part, times=part.times.take(keep), rate=rate[keep], person=person, dropped=dropped)


def nothing_usable(parts: list[Part]) -> InputError:
    """Why a recognised file gave no reading."""
    dropped = sum((part.dropped for part in parts), Counter[str]())
    if not dropped:
        return NoReadingsError("The file has no rows of readings. Export the data again.")
    account = f"Dropped {counted(dropped.total(), 'entry', 'entries')}: {reasons(dropped)}."
    if dropped[NO_TIME] and ROUNDED_BY_EXCEL.fullmatch(parts[0].odd_time):
        return InputError(
            f"A spreadsheet has rounded the times, such as {quoted(parts[0].odd_time)}, and the time of day is lost. "
            "Load the original file."
        )
    if dropped[NO_TIME] or dropped[NO_TIME_OF_DAY]:
        example = f", such as {quoted(parts[0].odd_time)}" if parts[0].odd_time else ""
        return InputError(
            f"There is no usable time{example}. {account} A reading needs a date and a time of day, "
            "like 2024-01-31 14:05:00."
        )
    return InputError(f"There is no usable reading. {account} Check that the rates are in beats a minute.")


def reasons(dropped: Counter[str]) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in dropped.most_common())
