"""Time zones, and the offsets from UTC that they give."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from ...arrays import Ints

MAX_OFFSET = 15 * 3600
_QUARTER_HOUR = 900  # clocks change on a whole quarter of an hour
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIXED = re.compile(r"(?:UTC|GMT)? ?([+-])([0-9]{1,2}):?([0-5][0-9])?", re.IGNORECASE)


@cache
def zone_names() -> dict[str, str]:
    """Each IANA name under its lower-case form. 'localtime' is this machine's zone, not a wearer's."""
    return {name.lower(): name for name in sorted(available_timezones()) if name != "localtime"}


@lru_cache(maxsize=1024)
def find_zone(text: str) -> tzinfo | None:
    """The zone for an IANA name or a fixed offset such as UTC+0900, or None."""
    if fixed := _FIXED.fullmatch(text.strip()):
        seconds = int(fixed[2]) * 3600 + int(fixed[3] or 0) * 60
        return timezone(timedelta(seconds=-seconds if fixed[1] == "-" else seconds)) if seconds <= MAX_OFFSET else None
    name = zone_names().get(text.strip().lower().replace(" ", "_"))
    return ZoneInfo(name) if name else None


def offsets_in(zone: tzinfo, utc_second: Ints) -> Ints:
    """The zone's offset at each instant, so that a day on which the clocks change has both."""
    quarters, index = np.unique(utc_second // _QUARTER_HOUR, return_inverse=True)
    moments = (_EPOCH + timedelta(seconds=quarter * _QUARTER_HOUR) for quarter in quarters.tolist())
    offsets = [(moment.astimezone(zone).utcoffset() or timedelta()).total_seconds() for moment in moments]
    return np.array(offsets, np.int32)[index]
