"""From noisy sums to a description of the group. Post-processing: every divisor is the noisy count."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...privacy.sums import NoisySum
from .layout import GENERIC_SHAPE, Layout
from .measure import CALM_WEIGHT

# What is expected before seeing anyone, and by how much a real group may be expected to differ from it.
GENERIC_SPREAD, SPREAD_DOUBT = np.array([0.15, 0.25, 0.25, 0.2, 0.1, 0.05]), 0.12
LEVEL_DOUBT = 8.0
SHAPE_DOUBT = np.array([4, 4, 3, 3, 2, 2])


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile:
    people: float  # at least 1
    mean_minutes: float
    minute_weights: Floats  # for each knot
    rate_weights: Floats  # for each bin
    amplitudes: Floats  # for each wave


def estimate(noisy: dict[str, NoisySum], layout: Layout) -> Profile:
    fast, others = np.maximum(noisy["minutes"].total, 0)
    people = max(1.0, float(noisy["minutes"].total.sum()))

    def mean(name: str, expected: Floats | float, doubt: Floats | float, unit: Floats | float = 1.0) -> Floats:
        """The measured mean, drawn towards what was expected as far as the noise outweighs the doubt."""
        measured, noise = noisy[name].total * unit / people, noisy[name].deviation * unit / people
        return expected + (measured - expected) * doubt**2 / (doubt**2 + noise**2)

    bins, generic = layout.bins, layout.bins.generic_shares()
    expected = np.bincount(layout.rate_groups, generic).astype(float)
    shares = mean("rates", expected, 0.35 * expected + 0.01, 1 / layout.by_side(CALM_WEIGHT))
    rate_weights = generic * np.maximum(shares / expected, 0.02)[layout.rate_groups]
    if (calm := ~bins.above).any():
        level = layout.generic_level + mean("level", 0.0, LEVEL_DOUBT)[0]
        rate_weights[calm] = tilted(rate_weights[calm], bins.centres[calm], level)
    mean_minutes = layout.minute_cap * fast / max(fast + others, 1.0)
    spread = np.maximum(mean("spread", GENERIC_SPREAD, SPREAD_DOUBT), 0.005)
    return Profile(
        people=people,
        mean_minutes=mean_minutes,
        minute_weights=tilted(spread, layout.minute_knots, mean_minutes),
        rate_weights=rate_weights,
        amplitudes=GENERIC_SHAPE + mean("shape", 0.0, SHAPE_DOUBT),
    )


def tilted(weights: Floats, values: Floats, mean: float) -> Floats:
    """The distribution nearest to `weights`, in relative entropy, whose mean is as near to `mean` as can be."""
    slopes = np.sinh(np.linspace(-4.5, 4.5, 181))
    candidates = weights * np.exp(np.outer(slopes, (values - values.mean()) / max(np.ptp(values), 1)))
    candidates /= candidates.sum(axis=1, keepdims=True)
    return candidates[np.argmin(np.abs(candidates @ values - mean))]
