"""Garmin's binary FIT: a workout's records, the beats that a swimming strap stored, and all-day monitoring."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import fitdecode
import numpy as np

from ...arrays import Flags, Floats
from ...errors import InputError
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.times import UTC, Times
from ..parsing.zones import MAX_OFFSET
from ..reader import Part, Reader
from .workouts import as_workout

# timestamp_16 is the low 16 bits of a time, which is mostly later than the last. But an event may be stamped ahead.
_MOST_BEHIND = 3600
_TICKS_A_SECOND = 1024
_LISTS = ("filtered_bpm", "event_timestamp", "event_timestamp_12")
_NEAR_SECONDS = 5  # a record and a beat this close are the same reading
_DAMAGED = "The FIT file is damaged. Copy it from the device again."


@dataclass
class _Beats:
    """`hr` messages count ticks on the strap's own clock, and one with a timestamp ties that to the calendar."""

    seconds: list[float] = field(default_factory=list)
    rates: list[float] = field(default_factory=list)
    _zero: float = np.nan  # the time of tick 0
    _tick: int = 0

    def add(self, values: dict[str, Any]) -> int:
        """Add the beats of one message, and return how many it had."""
        ticks = _several(values.get("event_timestamp"))
        if ticks and "timestamp" in values:
            self._zero = (
                values["timestamp"] + values.get("fractional_timestamp", 0) / 32_768 - ticks[0] / _TICKS_A_SECOND
            )
        self._tick = ticks[-1] if ticks else self._tick
        packed = _several(values.get("event_timestamp_12"))
        bits = sum(byte << 8 * place for place, byte in enumerate(packed))
        rates = _several(values.get("filtered_bpm"))
        for place in range(min(len(packed) * 8 // 12, len(rates))):  # the low 12 bits of each tick
            self._tick += ((bits >> 12 * place) - self._tick) & 0xFFF
            ticks.append(self._tick)
        for tick, rate in zip(ticks, rates, strict=False):
            self.seconds.append(self._zero + tick / _TICKS_A_SECOND)
            self.rates.append(rate)
        return len(rates)

    def joined(self, seconds: Floats, rates: Floats) -> tuple[Floats, Floats]:
        """The records, with beats wherever they have no rate of their own."""
        beats, has_rate = np.array(self.seconds), rates > 0
        new, kept = ~_near(beats, seconds[has_rate]), has_rate | ~_near(seconds, beats)
        return np.r_[seconds[kept], beats[new]], np.r_[rates[kept], np.array(self.rates)[new]]


def _several(value: int | tuple[int | None, ...] | None) -> list[int]:
    """An invalid entry keeps its place, as 0."""
    if isinstance(value, tuple):
        return [each if isinstance(each, int) else 0 for each in value]
    return [] if value is None else [value]


def _near(times: Floats, others: Floats) -> Flags:
    others = np.sort(others)
    return np.searchsorted(others, times - _NEAR_SECONDS) < np.searchsorted(others, times + _NEAR_SECONDS)


def _read(source: Source, options: ReadOptions) -> list[Part]:
    seconds: list[float] = []
    rates: list[float] = []
    warnings: list[str] = []
    offset, last = UTC, None
    messages, beats = 0, _Beats()
    for name, values in _messages(source, warnings):
        messages += 1
        if name == "hr":
            source.count_rows(beats.add(values))
            continue
        timestamp = values.get("timestamp")
        if timestamp is None and last is not None and "timestamp_16" in values:
            timestamp = last + ((values["timestamp_16"] - last + _MOST_BEHIND) & 0xFFFF) - _MOST_BEHIND
        last = last if timestamp is None else timestamp
        if name in ("activity", "monitoring_info") and timestamp is not None and "local_timestamp" in values:
            ahead = round((values["local_timestamp"] - timestamp) / 900) * 900
            offset = ahead if abs(ahead) <= MAX_OFFSET else offset
        if name == "record" or (name == "monitoring" and "heart_rate" in values):
            source.count_rows(1)
            seconds.append(np.nan if timestamp is None else timestamp)
            rates.append(values.get("heart_rate", np.nan))
    device_time, rate = beats.joined(np.array(seconds, float), np.array(rates, float))
    dated = device_time >= fitdecode.FIT_DATETIME_MIN
    shift = fitdecode.FIT_UTC_REFERENCE + (0 if offset == UTC else offset)
    times = Times.from_seconds(np.where(dated, device_time + shift, np.nan), UTC)
    if (warnings and np.isnan(rate).all()) or not messages:
        raise InputError(_DAMAGED)
    part = as_workout(Part(format="FIT recording", times=times, rate=rate, warnings=warnings))
    if not dated.any():
        raise InputError(
            "There is no usable time: its timestamps count the seconds since the device was switched on, "
            "with no calendar date. Export the workout from the maker's app as TCX or GPX."
        )
    part.times = Times(times.second, np.full(len(rate), offset, np.int32))
    return [part]


def _messages(source: Source, warnings: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each message's name and values. fitdecode resolves compressed timestamps itself."""
    checks = {"check_crc": fitdecode.CrcCheck.RAISE, "error_handling": fitdecode.ErrorHandling.IGNORE}
    with source.open() as stream, fitdecode.FitReader(stream, processor=None, **checks) as reader:
        try:
            for frame in reader:
                if isinstance(frame, fitdecode.FitDataMessage):
                    yield frame.name, _values(frame)
        except fitdecode.FitEOFError:
            warnings.append("It is cut short, as when a battery runs out. The readings before the cut were read.")
        except InputError:
            raise
        except Exception as error:  # on damaged input fitdecode raises all kinds, assertions included
            raise InputError(_DAMAGED) from error


def _values(message: fitdecode.FitDataMessage) -> dict[str, Any]:
    """A message's whole numbers. Those of `hr` are taken raw, since fitdecode ignores the tick that they count from."""
    if message.name != "hr":
        return {each.name: each.value for each in reversed(message.fields) if isinstance(each.value, int)}
    stored = {each.name: each.raw_value for each in message.fields if each.field_def}
    lists = {name: value for name, value in stored.items() if name in _LISTS and isinstance(value, tuple)}
    return {name: value for name, value in stored.items() if isinstance(value, int)} | lists


READER = Reader(lambda source: source.head[8:12] == b".FIT" and source.head[0] < 32, _read)
