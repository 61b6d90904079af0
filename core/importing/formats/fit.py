"""Garmin's binary FIT: the records of a workout, and a watch's all-day monitoring."""

from collections.abc import Iterator
from typing import Any

import fitdecode
import numpy as np

from ...errors import InputError
from ..files.source import Source
from ..options import ReadOptions
from ..parsing.times import UTC, Times
from ..parsing.zones import MAX_OFFSET
from ..reader import Part, Reader
from .workouts import as_workout

# timestamp_16 is the low 16 bits of a time, which is mostly later than the last. But an event may be stamped ahead.
_MOST_BEHIND = 3600
_DAMAGED = "The FIT file is damaged. Copy it from the device again."


def _read(source: Source, options: ReadOptions) -> list[Part]:
    seconds: list[float] = []
    rates: list[float] = []
    warnings: list[str] = []
    offset, last = UTC, None
    messages = 0
    for name, values in _messages(source, warnings):
        messages += 1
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
    device_time = np.array(seconds)
    dated = device_time >= fitdecode.FIT_DATETIME_MIN
    shift = fitdecode.FIT_UTC_REFERENCE + (0 if offset == UTC else offset)
    times = Times.from_seconds(np.where(dated, device_time + shift, np.nan), UTC)
    if (warnings and np.isnan(rates).all()) or not messages:
        raise InputError(_DAMAGED)
    part = as_workout(Part(format="FIT recording", times=times, rate=np.array(rates, float), warnings=warnings))
    if not dated.any():
        raise InputError(
            "There is no usable time: its timestamps count the seconds since the device was switched on, "
            "with no calendar date. Export the workout from the maker's app as TCX or GPX."
        )
    part.times = Times(times.second, np.full(len(rates), offset, np.int32))
    return [part]


def _messages(source: Source, warnings: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each message's whole-number fields. fitdecode resolves compressed timestamps itself."""
    checks = {"check_crc": fitdecode.CrcCheck.RAISE, "error_handling": fitdecode.ErrorHandling.IGNORE}
    with source.open() as stream, fitdecode.FitReader(stream, processor=None, **checks) as reader:
        try:
            for frame in reader:
                if isinstance(frame, fitdecode.FitDataMessage):
                    fields = (field for field in reversed(frame.fields) if isinstance(field.value, int))
                    yield frame.name, {field.name: field.value for field in fields}
        except fitdecode.FitEOFError:
            warnings.append("It is cut short, as when a battery runs out. The readings before the cut were read.")
        except InputError:
            raise
        except Exception as error:  # on damaged input fitdecode raises all kinds, assertions included
            raise InputError(_DAMAGED) from error


READER = Reader(lambda source: source.head[8:12] == b".FIT" and source.head[0] < 32, _read)
