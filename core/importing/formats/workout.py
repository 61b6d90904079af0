"""What the formats for recorded workouts share: FIT, TCX and GPX."""

import numpy as np

from ..problems import OtherDataError
from ..reader import Part

_NO_READING = 255


def as_workout(part: Part) -> Part:
    """Their times are UTC unless they say otherwise, and a sensor without contact writes 0 or 255."""
    if np.isnan(part.rate).all():
        raise OtherDataError(f"The {part.format} was recorded without heart rate.")
    part.rate = np.where(part.rate == _NO_READING, np.nan, part.rate)
    part.times = part.times.known_as_utc().zero_offset_as_utc()
    part.named_by_device = True
    return part
