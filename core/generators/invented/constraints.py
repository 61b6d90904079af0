"""The medical constraints: bounds, the largest step, and which minutes lie above the threshold."""

import math

import numpy as np

from ...arrays import Flags, Floats
from ..base import Parameters
from ..options import Option

LARGEST_STEP = Option(
    "max_step",
    "Largest step (bpm)",
    30,
    "The most that the rate may change from one minute to the next.",
    1,
    230,
)


def constrain(rates: Floats, above: Flags, params: Parameters) -> Floats:
    """Whole rates close to `rates`, within the bounds and the largest step along the last axis.

    Exactly the minutes marked `above` exceed the threshold, so limiting the steps never changes a count.
    """
    step, calmest = params.options["max_step"], math.floor(params.options["threshold"])
    rates = np.round(rates)
    limited = np.floor((_beneath(rates, step) - _beneath(-rates, step)) / 2)
    ceiling = _beneath(np.where(above, np.inf, calmest), step)
    floor = -_beneath(np.where(above, -calmest - 1, np.inf), step)
    # All three curves keep to the step, and clipping one such curve between others gives another.
    return params.domain.clip(np.clip(limited, floor, ceiling))


def possible_counts(counts: Floats, params: Parameters) -> Floats:
    """Tachycardia minutes that a day can hold, given that the threshold may lie outside the bounds."""
    domain, threshold = params.domain, params.options["threshold"]
    return np.clip(counts, domain.minutes * (threshold < domain.min_bpm), domain.minutes * (threshold < domain.max_bpm))


def _beneath(values: Floats, step: float) -> Floats:
    """The highest curve that nowhere exceeds `values` and never moves by more than `step`."""
    ramp = step * np.arange(values.shape[-1])
    forwards = np.minimum.accumulate(values - ramp, axis=-1) + ramp
    return np.minimum.accumulate((forwards + ramp)[..., ::-1], axis=-1)[..., ::-1] - ramp
