"""The paper's metrics on a pair of minute curves, and routine similarity. docs/maintainers/scores.md defines them."""

import numpy as np
from scipy.interpolate import CubicSpline

from ..arrays import Floats, Ints
from ..data.clock import MINUTES_A_DAY
from ..data.curves import Curve

FLAT = 1e-9  # a slope smaller than this counts as none
BLOCK_MINUTES = 30


def slopes(curve: Curve, minutes: Ints) -> Floats:
    if len(curve) < 2:
        return np.zeros(len(minutes))
    return np.asarray(CubicSpline(curve.minute, curve.rate)(minutes, 1))


def slope_errors(raw: Curve, synthetic: Curve, mode: str) -> tuple[Ints, Floats]:
    """The minutes that TP covers and the relative slope error in each, before PIF caps it."""
    minutes = raw.minute if mode == "worn" else np.arange(MINUTES_A_DAY)
    raw_slope, synthetic_slope = slopes(raw, minutes), slopes(synthetic, minutes)
    if mode == "worn" and len(synthetic):
        synthetic_slope[(minutes < synthetic.minute[0]) | (minutes > synthetic.minute[-1])] = 0
    difference, size = np.abs(raw_slope - synthetic_slope), np.abs(raw_slope)
    errors = np.where(difference < FLAT, 0.0, np.inf)
    return minutes, np.divide(difference, size, out=errors, where=size >= FLAT)


def tachycardia_privacy(errors: Floats, pif: float) -> float:
    return float(np.minimum(errors / pif, 1).mean()) if len(errors) else 0.0


def tachycardia_utility(raw_minutes: float, synthetic_minutes: float) -> float:
    if raw_minutes == 0:
        return float(synthetic_minutes == 0)
    return 1 - min(1.0, abs(synthetic_minutes - raw_minutes) / raw_minutes)


def ratio(tp: float, tu: float, weight: float) -> float:
    return weight * tp + (1 - weight) * tu


def block_means(curve: Curve, block_minutes: int = BLOCK_MINUTES) -> Floats:
    """The mean of each block of the day, NaN where the curve has no minute."""
    blocks = MINUTES_A_DAY // block_minutes
    block = curve.minute // block_minutes
    counts = np.bincount(block, minlength=blocks)
    sums = np.bincount(block, curve.rate, minlength=blocks)
    return np.divide(sums, counts, out=np.full(blocks, np.nan), where=counts > 0)


def correlation(first: Floats, second: Floats) -> float | None:
    """Pearson's r where both have a value, or None where it is undefined."""
    both = ~np.isnan(first + second)
    if both.sum() < 2 or min(np.ptp(first[both]), np.ptp(second[both])) < FLAT:
        return None
    return float(np.corrcoef(first[both], second[both])[0, 1])


def routine_similarity(raw: Curve, synthetic: Curve) -> float | None:
    return correlation(block_means(raw), block_means(synthetic))
