"""Keeps each person's count of tachycardia minutes, and invents when they happened.

Privacy: pure ε-DP (δ = 0), by the discrete Laplace mechanism and basic composition; no accountant is needed.
- Neighbours: one minute of one person, added or removed. The roster is public.
- Measured: each person's number of breaks (minutes with a reading whose next minute has none), their count of minutes
  above the threshold, and one histogram of rates over the whole group (one for each person with `own_rates`). A minute
  changes the breaks and one bin by at most 1 each.
- Cadence: where the noisy breaks are many, that person's device records less often than once a minute. Each of their
  minutes then counts for the time up to the next, at most LONGEST_GAP, and their count gets that many times the noise.
- Budget: every minute pays 0.1 ε for the breaks and 0.8 ε for the count. Only a minute above the threshold can change
  a count that goes by the minute, so there any other minute pays those 0.8 ε for its bin. The bins get what is left.
- `_measure` alone reads the data. It is given the gaps between minutes, and no times of day. All that follows is
  post-processing, and its size is public: a whole day each.
"""

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..data.cadence import LONGEST_GAP
from ..privacy.domain import bin_of
from ..privacy.randomness import Randomness
from ..privacy.units import Unit
from ..signals.heart import DAY_SHAPE
from ..signals.registry import MINUTE_MEASURES
from .base import EPISODE_ANALYSES, Generator, Output, Parameters, Rows, RunProgress
from .invented.constraints import LARGEST_STEP, constrain, possible_counts
from .invented.day import lay_out
from .invented.rates import RateBins, day_ranks
from .options import THRESHOLD, Option

BREAKS_SHARE, COUNT_SHARE = 0.1, 0.8
MANY_BREAKS = 50  # a day by the minute seldom has 30; ten hours at the slowest cadence have 60
FEWEST_TO_POOL = 5  # with fewer people, the pooled histogram is largely each one's own
PEOPLE_AT_ONCE = 256
RESTS = 3


class Timeblind(Generator):
    name = "timeblind"
    label = "Time-blind"
    summary = "Keeps each person's number of tachycardia minutes and lays them out along a made-up day."
    version = 4
    units = (Unit.MINUTE,)
    options = (
        THRESHOLD,
        LARGEST_STEP,
        Option(
            "own_rates",
            "Keep each person's own rates",
            False,
            "Draw from each person's own rates, not from the group's. Their resting level can then identify them.",
        ),
    )

    def generate(self, rows: Rows, params: Parameters, randomness: Randomness, progress: RunProgress) -> Output:
        bins, minutes = RateBins.of(params), params.domain.minutes
        counts, histograms, sparse = _measure(rows.person, _gaps(rows, minutes), rows.rate, bins, params, randomness)
        counts = possible_counts(counts.astype(float), params).astype(np.int64)
        weights = _denoised(histograms, _bin_scales(bins, params, sparse), bins)
        rng = randomness.public("invented days")
        days = np.empty((params.people, minutes))
        for first in range(0, params.people, PEOPLE_AT_ONCE):
            progress(first / params.people, None)
            ranks, above = day_ranks(counts[first : first + PEOPLE_AT_ONCE], minutes)
            values = np.empty(ranks.shape)
            for row in range(len(ranks)):
                own = weights[first + row if params.options["own_rates"] else 0]
                for side, chosen in ((False, ~above[row]), (True, above[row])):
                    values[row, chosen] = bins.quantiles(own, ranks[row, chosen], above=side)
            order = lay_out(values, _rests(len(values), rng), rng)
            laid_out = np.take_along_axis(values, order, axis=1), np.take_along_axis(above, order, axis=1)
            days[first : first + len(values)] = constrain(*laid_out, params)
        person, minute = np.divmod(np.arange(days.size), minutes)
        return Output(rows=Rows.one_day(person, minute, days.ravel()), epsilon=params.epsilon)

    def expected_seconds(self, params: Parameters, rows: int) -> float:
        return 0.002 + params.people * 5e-4

    def unprotected(self, params: Parameters) -> list[str]:
        exposed = [
            f"Each person's number of minutes above {params.options['threshold']:g} bpm, to within the noise. It is "
            "what this generator publishes, and it says something about the person: it can help to single them out."
        ]
        if params.options["own_rates"]:
            exposed.append("Each person's resting level and spread of rates, since their own rates are kept.")
        elif params.people < FEWEST_TO_POOL:
            exposed.append(
                f"The resting level: with under {FEWEST_TO_POOL} people, the group's pooled rates are largely "
                "each person's own."
            )
        else:
            exposed.append("The group's pooled rates, in which someone whose rates are unlike all others' can show.")
        return exposed

    def invents(self, params: Parameters) -> set[str]:
        pooled = () if params.options["own_rates"] else ("mean_rate", "resting_rate", "peak_rate", "slow_minutes")
        shape = (name for name, measure in MINUTE_MEASURES.items() if measure.part_of == DAY_SHAPE)
        return {*EPISODE_ANALYSES, "night_day", "minute_variation", "wear_minutes", *shape, *pooled}

    def cautions(self, params: Parameters) -> list[str]:
        cautions = [
            "Times of day are invented and must not be analysed. Nor must the order of the minutes, or the number "
            "and length of episodes.",
            f"Counts of minutes above {params.options['threshold']:g} bpm are for the time that the device was worn, "
            "not for 24 hours, although every synthetic day is complete. Counts at other thresholds are not kept.",
        ]
        if not params.options["own_rates"] and params.people >= FEWEST_TO_POOL:
            cautions.append("Rates come from the whole group. A person's resting or mean rate here is not their own.")
        return cautions


def _gaps(rows: Rows, minutes: int) -> Ints:
    """From each minute to its person's next one, or to the end of the day."""
    last = np.diff(rows.person, append=-1) != 0
    return np.where(last, minutes, np.roll(rows.minute, -1)) - rows.minute


def _measure(
    person: Ints, gap: Ints, rate: Floats, bins: RateBins, params: Parameters, randomness: Randomness
) -> tuple[Ints, Ints, Flags]:
    """Each person's noisy count; the noisy histograms, one to a row; and whose device seems to skip minutes."""
    # Sensitivity 1: a new minute starts a break, ends one, or does both. Budget: BREAKS_SHARE of ε.
    scale = 1 / (BREAKS_SHARE * params.epsilon)
    breaks = randomness.laplace_counts(np.bincount(person[gap > 1], minlength=params.people), scale)
    sparse = breaks > MANY_BREAKS + 5 * scale

    rate_bin = bin_of(rate, bins.edges)
    counts = np.zeros(params.people, np.int64)
    for chosen, longest in ((~sparse, 1), (sparse, LONGEST_GAP)):
        above = np.bincount(person, np.minimum(gap, longest) * bins.above[rate_bin], params.people).astype(np.int64)
        # Sensitivity `longest`: a new minute adds at most that, and takes less from the one before.
        # Budget: COUNT_SHARE of ε.
        counts[chosen] = randomness.laplace_counts(above[chosen], longest / (COUNT_SHARE * params.epsilon))

    histograms = np.bincount(person * len(bins) + rate_bin, minlength=params.people * len(bins)).reshape(-1, len(bins))
    if not params.options["own_rates"]:
        histograms = histograms.sum(axis=0, keepdims=True)
    # Sensitivity 1, in one bin. Budget: what the breaks and the count left to a minute in that bin.
    scales = _bin_scales(bins, params, sparse)
    for scale in np.unique(scales):
        histograms[:, scales == scale] = randomness.laplace_counts(histograms[:, scales == scale], scale)
    return counts, histograms, sparse


def _rests(days: int, rng: np.random.Generator) -> Floats:
    """Short rests spread round the clock. One long rest would often fall on the real night, and look like a leak."""
    return rng.random((days, 1)) + (np.arange(RESTS) + rng.uniform(-0.15, 0.15, (days, RESTS))) / RESTS


def _bin_scales(bins: RateBins, params: Parameters, sparse: Flags) -> Floats:
    """Each bin's noise scale. Where minutes stand for gaps, a calm one can shorten a fast one, so it needs more."""
    counted = bins.above | sparse.any()
    return 1 / ((1 - BREAKS_SHARE - COUNT_SHARE * counted) * params.epsilon)


def _denoised(histograms: Ints, scale: Floats, bins: RateBins) -> Floats:
    """Drops bins that noise alone could have filled, and leans on generic rates where little is left.

    The less likely a rate, the higher the bar: otherwise noise would put minutes at 200 bpm into most days.
    """
    generic = bins.generic_shares()
    return np.where(histograms > -scale * np.log(generic), histograms, 0) + 4 * scale * generic
