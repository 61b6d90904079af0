"""The only part of `cohort` that reads data: five bounded contributions a person, summed, with noise."""

import numpy as np

from ...arrays import Floats, Ints
from ...data.curves import Curve
from ...measures.people import measure_curves
from ...privacy.domain import bin_of
from ...privacy.randomness import Randomness
from ...privacy.sums import NoisySum, bounded_total, with_laplace
from ..base import Plan, Rows
from .layout import Layout

# Shares of ε. They add up to 1.
SHARES = {"minutes": 0.40, "spread": 0.12, "level": 0.13, "rates": 0.12, "shape": 0.23}
WHOLE = 1000  # a contribution is whole numbers whose absolute values add up to at most this
REACH = (20.0, 60.0)  # least and most bpm by which a person's level, or all their waves together, may count
CALM_WEIGHT = 0.7  # of the histogram of rates; the rest describes the minutes above the threshold


def measure(rows: Rows, layout: Layout, plan: Plan, randomness: Randomness) -> dict[str, NoisySum]:
    curves = rows.curves()
    minutes = measure_curves(curves, plan.options["threshold"], ["minutes"])["minutes"]
    people = [contributions(*person, layout, plan) for person in zip(curves, minutes, strict=True)]

    def noisy_sum(name: str, size: int, reach: float = 1.0) -> NoisySum:
        total = bounded_total((person[name] / reach for person in people), size, WHOLE)
        # Sensitivity: WHOLE in L1, which `bounded_total` enforces whatever the person's data. Budget: this share of ε.
        noisy = with_laplace(total, SHARES[name] * plan.epsilon, randomness, WHOLE)
        return NoisySum(noisy.total * reach, noisy.deviation * reach)

    counted = noisy_sum("minutes", 2)
    # A larger group can afford more noise, and so has less cut off. Only the noisy count is used.
    reach = float(np.clip(np.sqrt(3 * plan.epsilon * max(counted.total.sum(), 0)), *REACH))
    return {
        "minutes": counted,
        "spread": noisy_sum("spread", len(layout.minute_knots)),
        "level": noisy_sum("level", 1, reach),
        "rates": noisy_sum("rates", len(layout.group_above)),
        "shape": noisy_sum("shape", len(layout.waves), reach),
    }


def contributions(days: list[Curve], minutes: float, layout: Layout, plan: Plan) -> dict[str, Floats]:
    """What one person adds to each statistic, from their own rows and public settings alone."""
    minute, rate = np.concatenate([day.minute for day in days]), np.concatenate([day.rate for day in days])
    above = rate > plan.options["threshold"]
    minutes = min(minutes, layout.minute_cap)
    knots = layout.minute_knots
    histogram = np.bincount(layout.rate_groups[bin_of(rate, layout.bins.edges)], minlength=len(layout.group_above))
    side_totals = np.where(
        layout.group_above, histogram[layout.group_above].sum(), histogram[~layout.group_above].sum()
    )
    calm, excess = rate[~above], rate - layout.generic_day[minute]
    return {
        # The two parts add up to 1, so their noisy sum counts the people and their ratio is the mean.
        "minutes": np.array([minutes, layout.minute_cap - minutes]) / layout.minute_cap,
        # A vote shared between the two nearest knots.
        "spread": np.maximum(0, 1 - np.abs(np.arange(len(knots)) - np.interp(minutes, knots, np.arange(len(knots))))),
        "level": np.array([calm.mean() - layout.generic_level if len(calm) else 0.0]),
        "rates": histogram / np.maximum(side_totals, 1) * layout.by_side(CALM_WEIGHT),
        # Measured from the generic day, so that less of it is cut off by the bound.
        "shape": layout.amplitudes(_usual_day(minute, excess, plan.domain.minutes)),
    }


def _usual_day(minute: Ints, excess: Floats, minutes: int) -> Floats:
    """The mean excess at each minute of the day; 0 where the device was never worn."""
    return np.bincount(minute, excess, minlength=minutes) / np.maximum(np.bincount(minute, minlength=minutes), 1)
