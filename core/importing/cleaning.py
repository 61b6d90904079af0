"""Dropping one file's unusable entries, each counted under one reason."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ..arrays import Flags
from ..data.clock import SECONDS_A_DAY
from ..errors import InputError
from ..text import counted
from .parsing.cells import HIGHEST_RATE, LOWEST_RATE, ROUNDED_BY_EXCEL
from .parsing.times import DATE_ONLY
from .problems import NoReadingsError, OtherDataError, quoted
from .reader import Part

NO_VALUE = "with no value (empty, NaN, 0 or not a number)"
INFINITE = "with an infinite rate (inf)"
IMPLAUSIBLE = f"with an implausible rate (outside {LOWEST_RATE} to {HIGHEST_RATE} bpm)"
NO_TIME_OF_DAY = "with a date but no time of day"
NO_TIME = "with no usable time"
DAILY = "that are one value a day, as resting rates are"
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
    faults[DAILY] = _daily_values(part)
    keep, dropped = without_faults(np.ones(len(rate), bool), faults)
    if keep.all():
        return part
    person = None if part.person is None else part.person[keep]
    return replace(part, times=part.times.take(keep), rate=rate[keep], person=person, dropped=part.dropped + dropped)


def without_faults(rows: Flags, faults: dict[str, Flags]) -> tuple[Flags, Counter[str]]:
    """Which of these rows have no fault, and a count of the others, each under its first fault."""
    dropped = Counter[str]()
    for reason, faulty in faults.items():
        dropped += Counter({reason: int(np.count_nonzero(rows & faulty))})
        rows = rows & ~faulty
    return rows, dropped


def _daily_values(part: Part) -> Flags:
    """The rows of each person who has three or more, all whole days apart but for a change of the clocks."""
    second, daily = part.times.second, np.zeros(len(part.rate), bool)
    person = np.broadcast_to(np.int32(0), len(second)) if part.person is None else part.person
    usable = part.times.usable & (part.rate > 0)
    counts = np.bincount(person[usable] + 1)[1:]  # -1 is nobody
    days = np.ptp(second[usable]) // SECONDS_A_DAY + 2 if len(counts) else 0
    rows = np.flatnonzero(usable & np.isin(person, np.flatnonzero((counts >= 3) & (counts <= days))))
    rows = rows[np.lexsort((second[rows], person[rows]))]
    gaps, owner = np.diff(second[rows]) + 3600, person[rows]
    whole_days = (gaps >= SECONDS_A_DAY) & np.isin(gaps % SECONDS_A_DAY, (0, 3600, 7200))
    daily[rows] = ~np.isin(owner, owner[1:][~whole_days & (np.diff(owner) == 0)])
    return daily


def nothing_usable(parts: list[Part]) -> InputError:
    """The error that says why a recognised file gave no reading."""
    dropped = sum((part.dropped for part in parts), Counter[str]())
    if not dropped:
        return NoReadingsError("The file has no rows of readings. Export the data again.")
    account = f"Dropped {counted(dropped.total(), 'entry', 'entries')}: {reasons(dropped)}."
    if dropped[DAILY]:
        return OtherDataError("It has one value a day for each person, not readings. Load the heart-rate files.")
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
