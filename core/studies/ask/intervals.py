"""Error bars for noisy answers. They use the noisy numbers and the public scale alone, so they cost nothing."""

import math
from collections.abc import Sequence
from functools import cache

ALPHA = 0.05


@cache
def noise_margin(scale: float) -> float:
    """One draw of discrete Laplace noise is within this margin at least 95 times in 100."""
    from opendp.accuracy import discrete_laplacian_scale_to_accuracy

    return float(discrete_laplacian_scale_to_accuracy(scale, ALPHA))


def share_interval(noisy: Sequence[float], place: int, margin: float) -> tuple[float, float, float]:
    """One entry's share of the total, and Fieller's interval for it.

    At the true share p, (1 - p) × the entry - p × the others is pure noise: a weighted sum of Laplace draws, whose
    95% margin, for its variance, is at most that of a single draw. The interval holds every p that passes this test.
    """
    entry, total, others = noisy[place], sum(noisy), len(noisy) - 1
    kept = [max(count, 0) for count in noisy]
    share = kept[place] / sum(kept) if sum(kept) else 1 / len(noisy)
    # (entry - p × total)² <= margin² × ((1 - p)² + others × p²), as a × p² - 2 × b × p + c <= 0
    a, b, c = total**2 - margin**2 * (1 + others), entry * total - margin**2, entry**2 - margin**2
    if total <= 0 or a <= 0:
        return share, 0.0, 1.0  # the total is lost in the noise
    root = math.sqrt(max(b * b - a * c, 0.0))
    return share, min(share, max((b - root) / a, 0.0)), max(share, min((b + root) / a, 1.0))
