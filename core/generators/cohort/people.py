"""New people who fit a description of the group. Post-processing: no reading is seen here."""

from functools import cache

import numpy as np

from ...arrays import Floats, Ints
from ..base import Plan, Progress
from ..invented.constraints import constrain, possible_counts
from ..invented.day import lay_out
from ..invented.rates import day_ranks
from ..invented.size import days_to_make
from .estimate import Profile
from .layout import Layout

DAYS_AT_ONCE = 350
# Assumptions about people in general; none of them is measured.
DAY_TO_DAY_SHAPE = 3.0  # of the gamma distribution that varies a person's tachycardia minutes from day to day
LEVEL_SPREAD = 0.6  # puts about two fifths of the variance of calm rates between people, and the rest within days
LEVEL_FOLLOWS_MINUTES = 0.7  # the correlation of a person's level with their tachycardia minutes
REST_HOURS_BETWEEN_PEOPLE, REST_HOURS_BETWEEN_DAYS = 1.0, 0.5


def make_people(
    people: int, group: Profile, layout: Layout, plan: Plan, rng: np.random.Generator, progress: Progress
) -> Floats:
    """Rates by person, day and minute."""
    days, minutes = days_to_make(plan), plan.domain.minutes
    standing = (rng.permutation(people) + 0.5) / people  # evenly spaced, so that sampling adds no error of its own
    counts = _daily_counts(standing, group, layout, plan, rng)
    unrelated = _logit(rng.permutation(standing))
    levels = LEVEL_FOLLOWS_MINUTES * _logit(standing) + np.sqrt(1 - LEVEL_FOLLOWS_MINUTES**2) * unrelated
    rest_hours = rng.normal(0, REST_HOURS_BETWEEN_PEOPLE, (people, 1))
    rest_hours = rest_hours + rng.normal(0, REST_HOURS_BETWEEN_DAYS, (people, days))
    rest_at = _middle_of_night(group, layout) + rest_hours / 24
    # As deep a rest as the measured day has room for; steering does the remainder.
    rest_depth = float(np.clip(1.6 * np.hypot(*group.amplitudes[:2]) - 3, 0, 16))

    def steer(average_day: Floats) -> Floats:
        return np.clip((group.amplitudes - layout.amplitudes(average_day)) @ layout.waves, -6, 6)

    rates = np.empty((people, days, minutes))
    for batch in np.array_split(np.arange(people), -(-people * days // DAYS_AT_ONCE)):
        progress(batch[0] / people, None)
        ranks, above = day_ranks(counts[batch].ravel(), minutes)
        calm_ranks = np.interp(_position(np.repeat(levels[batch], days)[:, None], ranks), *_position_ranks())
        values = layout.bins.quantiles(group.rate_weights, calm_ranks, above=False)
        values[above] = layout.bins.quantiles(group.rate_weights, ranks[above], above=True)
        order = lay_out(values, rest_at[batch].reshape(-1, 1), rng, rest_depth=rest_depth, steer=steer)
        values, above = np.take_along_axis(values, order, axis=1), np.take_along_axis(above, order, axis=1)
        # A person's days are constrained as one curve, so the largest step also holds at midnight.
        joined = constrain(values.reshape(len(batch), -1), above.reshape(len(batch), -1), plan)
        rates[batch] = joined.reshape(len(batch), days, minutes)
    return rates


def _daily_counts(standing: Floats, group: Profile, layout: Layout, plan: Plan, rng: np.random.Generator) -> Ints:
    """Tachycardia minutes by person and day, whose mean is the measured one."""
    knots = layout.minute_knots
    reaches = np.r_[knots[0], (knots[:-1] + knots[1:]) / 2, knots[-1]]
    usual = np.interp(standing, np.cumsum(np.r_[0, group.minute_weights]), reaches)
    variation = rng.gamma(DAY_TO_DAY_SHAPE, size=(len(standing), days_to_make(plan)))
    counts = usual[:, None] * variation / variation.mean(axis=1, keepdims=True)
    for _ in range(8):  # a day that overflows passes its minutes on to the others
        counts = possible_counts(counts * group.mean_minutes / max(counts.mean(), 1e-9), plan)
    # Rounding the running sum keeps the total, where rounding each day would lose the quiet ones.
    whole = np.diff(np.floor(np.cumsum(counts) + 0.5), prepend=0).reshape(counts.shape)
    return possible_counts(whole, plan).astype(np.int64)


def _middle_of_night(group: Profile, layout: Layout) -> float:
    """Where the average day is lowest, as a share of the day. The shortest wave only marks the night's edges."""
    day = group.amplitudes[:4] @ layout.waves[:4]
    return float(np.argmin(day) / len(day))


def _position(level: Floats, rank: Floats) -> Floats:
    """Where a minute lies among everyone's calm rates, from its person's level and its rank in its own day.

    A day's rates have a floor, at rest, and a long tail upwards: hence a Gumbel distribution.
    """
    return LEVEL_SPREAD * level - np.log(-np.log(rank))


@cache
def _position_ranks() -> tuple[Floats, Floats]:
    """A table from position to rank, so that all the people together follow the measured histogram."""
    evenly = (np.arange(200) + 0.5) / 200
    positions = np.sort(_position(_logit(evenly)[:, None], evenly), axis=None)[50::100]
    return positions, (np.arange(len(positions)) + 0.5) / len(positions)


def _logit(share: Floats) -> Floats:
    return np.log(share / (1 - share))
