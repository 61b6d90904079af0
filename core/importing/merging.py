"""Joining the files of an import, and dropping the readings that they repeat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..data.clock import SECONDS_A_DAY
from ..data.readings import Readings, id_order, run_starts
from .parsing.growing import Growing
from .parsing.times import FIRST_SECOND, LOCAL, Times
from .reader import Part

REPEAT = "that repeat another (same person, second and rate)"
SUMMARY = "that average minutes which a finer file also covers"
_TIME_BITS = 40
_EARLIEST = FIRST_SECOND - SECONDS_A_DAY  # a time zone can move the first possible second earlier still


@dataclass(frozen=True)
class _Rows:
    key: Ints  # person and second in one number, ascending
    rate: Floats
    offset: Ints
    part: Ints
    keeps_equal_rows: Flags
    mean_over: Ints


def merge(parts: Sequence[Part]) -> tuple[Readings, list[Counter[str]]]:
    """The readings, and what each part lost. Every part must name its people.

    The parts are emptied on the way, so that a large person is never in memory twice.
    """
    ids = sorted({name for part in parts for name in part.ids}, key=id_order)
    rows = _take_rows(parts, {name: number for number, name in enumerate(ids)})
    summaries = _covered_means(rows)
    repeats = _repeats(rows, ~summaries)
    counts = [np.bincount(rows.part[lost], minlength=len(parts)).tolist() for lost in (summaries, repeats)]
    dropped = [+Counter({SUMMARY: means, REPEAT: equal}) for means, equal in zip(*counts, strict=True)]
    key, rate, keep = rows.key, rows.rate, ~(summaries | repeats)
    del rows, summaries, repeats
    if not keep.all():
        key = key[keep]
        rate = rate[keep]
    person = np.right_shift(key, _TIME_BITS, out=np.empty(len(key), np.int32), casting="unsafe")
    key &= 2**_TIME_BITS - 1
    key += _EARLIEST
    return Readings.of(ids, person, key, rate), dropped


def _take_rows(parts: Sequence[Part], numbers: dict[str, int]) -> _Rows:
    sizes = [len(part.rate) for part in parts]
    keys, rates, offsets = Growing(np.int64), Growing(np.float64), Growing(np.int32)
    keeps, means = Growing(bool), Growing(np.int16)
    for part in parts:
        own = np.zeros(len(part.rate), np.int32) if part.person is None else part.person
        keeps.add(np.broadcast_to(part.keeps_equal_rows, len(part.ids))[own])
        means.add(np.broadcast_to(part.mean_over, len(part.ids)).astype(np.int16)[own])
        people = (np.array([numbers[name] for name in part.ids], np.int64) << _TIME_BITS) - _EARLIEST
        keys.add(part.times.second + people[own])
        offset, part.times, part.person = part.times.offset, Times.from_seconds(np.empty(0), LOCAL), None
        rates.add(part.rate)
        part.rate = np.empty(0)
        offsets.add(offset)
    origin = np.repeat(np.arange(len(parts), dtype=np.int32), sizes)
    key = keys.done()
    order = np.argsort(key) if np.any(key[1:] < key[:-1]) else slice(None)
    return _Rows(
        key[order], rates.done()[order], offsets.done()[order], origin[order], keeps.done()[order], means.done()[order]
    )


def _covered_means(rows: _Rows) -> Flags:
    """Flag each mean over a period in which the same person has finer readings."""
    covered, mean_over = np.zeros(len(rows.key), bool), rows.mean_over
    for period in np.unique(mean_over[mean_over > mean_over.min()]).tolist():
        finer = rows.key[mean_over < period]
        means = np.flatnonzero(mean_over == period)
        covered[means] = np.searchsorted(finer, rows.key[means]) < np.searchsorted(finer, rows.key[means] + period)
    return covered


def _repeats(rows: _Rows, live: Flags) -> Flags:
    """Flag each reading that repeats an earlier one.

    A table by the minute may hold a reading several times over, and loading it twice must change nothing: so its
    second copy of a row repeats only another file's second copy. And when the clocks go back, an hour comes twice:
    equal readings with different offsets are an hour apart.
    """
    repeats = np.zeros(len(rows.key), bool)
    if (np.ptp(rows.part) == 0 and rows.keeps_equal_rows.all()) or np.all(rows.key[1:] > rows.key[:-1]):
        return repeats
    order = np.flatnonzero(live)
    same = np.diff(rows.key[order]) == 0
    tied = order[np.r_[same, False] | np.r_[False, same]]
    del order
    # In blocks of whole seconds, which bounds the memory when nearly every row has a twin.
    starts = run_starts(rows.key[tied])
    for block in np.split(tied, starts[500_000::500_000]) if len(tied) else ():
        block = block[np.lexsort((rows.offset[block], rows.rate[block], rows.key[block]))]
        reading = _run_numbers(rows.key[block], rows.rate[block])
        offset = rows.offset[block]
        offset = np.where(offset >= LOCAL, offset[run_starts(reading)][reading], offset)  # unknown matches any
        moment, part = np.unique(reading * 2**32 + offset, return_inverse=True)[1], rows.part[block]
        by_file = np.lexsort((part, moment))
        block, moment, part = block[by_file], moment[by_file], part[by_file]
        copy = np.arange(len(block)) - run_starts(moment, part)[_run_numbers(moment, part)]
        copy *= rows.keeps_equal_rows[block]
        repeats[block] = True
        repeats[block[np.unique(moment * 2**32 + copy, return_index=True)[1]]] = False
    return repeats


def _run_numbers(*columns: Ints | Floats) -> Ints:
    begins = np.zeros(len(columns[0]), np.int64)
    begins[run_starts(*columns)] = 1  # type: ignore[arg-type]
    return np.cumsum(begins) - 1
