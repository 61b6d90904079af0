"""A measure's mean and its spread across people."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...signals.measure import Measure
from .. import intervals
from ..bounds import Known
from ..estimates import Estimate, Figures
from ..intervals import NOISE_MARGIN, Interval, Moments
from ..respondents import Respondents
from ..sums import Bounds, Terms, Totals, count_of, having, moment_terms, scaled
from ..variables import Variables
from .base import Question, Statistic

# How far clipping one deviation from the mean moves it, in deviations. The larger is a log-normal tail's.
_TAIL, _SKEWED_TAIL = 0.08, 0.4
_SKEW = 0.25
_PILED_SHARE = 0.05  # of people beyond the steward's bounds
_ROOM_TO_HIDE = 3  # widths of the found bounds: where the range goes on for longer, a few people can move the mean
_SPREAD_WEIGHT = 0.3  # against a mean, where new people cannot match both
_MEAN_WITHIN, _SPREAD_WITHIN = 0.1, 0.15  # of the spread between people


@dataclass(frozen=True)
class Mean(Statistic):
    measure: Measure
    own_bounds: Bounds | None = None  # the steward's. The figures are then those of the clipped values

    option = "keep"
    asks_for = "measures whose mean and spread are wanted"
    example = "minutes,resting_rate"

    @classmethod
    def parse(cls, entries: Sequence[str], variables: Variables) -> list[Statistic]:
        return [cls(each, variables.bounds.get(each.name)) for each in variables.find_all(list(entries))]

    @property
    def text(self) -> str:
        return self.measure.name

    @property
    def label(self) -> str:
        return f"{self.measure.label}, clipped to {self.clipped}" if self.own_bounds else self.measure.label

    @property
    def clipped(self) -> str:
        return " to ".join(f"{end:g}" for end in self.own_bounds or ())

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (self.measure,)

    @property
    def located(self) -> tuple[Measure, ...]:
        return () if self.own_bounds else self.measures

    def questions(self, wishes: Mapping[str, float]) -> list[Question]:
        name, unit = self.measure.name, self.measure.unit
        matters = wishes.get(name, self.measure.matters)
        asked = Question(measure=name, statistics=("mean",), label=self.label, unit=unit, matters=matters)
        return [replace(asked, compares_groups=True, grows_with=name, keeps_usual_bounds=bool(self.measure.usual))]

    def bounds(self, known: Known) -> Bounds:
        return self.own_bounds or known.scales[self.measure.name].bounds(known.reach)

    def expected_deviation(self, known: Known) -> float:
        """With the bounds at ±1."""
        low, high = self.bounds(known)
        return 1 / 3 if self.own_bounds else 2 * known.scales[self.measure.name].deviation / (high - low)

    def terms(self, people: Respondents, known: Known) -> Terms:
        name, counted = self.measure.name, having(people, self.measures)
        values = people.values[name]
        terms = moment_terms(name, scaled(values, self.bounds(known)), counted, count_of(self.measures))
        if self.own_bounds:
            beyond = (values < self.own_bounds[0]) | (values > self.own_bounds[1])
            terms[f"{name} beyond"] = np.where(counted, 2.0 * beyond - 1, 0)
        elif any(self._room_for_outliers(known)):
            # A person counts in full from one width of the bounds outwards, so that an ordinary tail counts little.
            low, high = self.bounds(known)
            beyond = np.clip(np.maximum(low - values, values - high) / (high - low), 0, 1)
            terms[f"{name} beyond"] = np.where(counted, 2 * beyond - 1, 0)
        return terms

    def _room_for_outliers(self, known: Known) -> tuple[float, float]:
        """How far the range goes on below and above found bounds, with those at ±1. It is 0 where that is not far."""
        (low, high), (least, most) = self.bounds(known), self.measure.range
        if self.own_bounds or (self.measure.usual and not self.measure.skewed):  # nobody rests at 200 bpm
            return 0, 0
        below, above = (low - least) / (high - low), (most - high) / (high - low)
        return 2 * below if below > _ROOM_TO_HIDE else 0, 2 * above if above > _ROOM_TO_HIDE else 0

    def outlying(self, totals: Totals, known: Known) -> tuple[float, float]:
        """How far people who were seen far beyond the bounds may move the mean down and up, with the bounds at ±1."""
        below, above = self._room_for_outliers(known)
        if not (below or above):
            return 0, 0
        beyond, noise = self._beyond(totals)
        share = max(beyond - NOISE_MARGIN * noise, 0) / max(totals.of[count_of(self.measures)], 2)
        return share * below, share * above

    def _beyond(self, totals: Totals) -> tuple[float, float]:
        """The noisy number of people beyond the bounds, and the deviation of its noise."""
        signs, count = totals.of[f"{self.measure.name} beyond"], totals.of[count_of(self.measures)]
        return (signs + count) / 2, totals.noise / math.sqrt(2)

    def unclipping(self, moments: Moments, known: Known) -> tuple[float, float]:
        """How far the unclipped mean may lie below and above the clipped one, with the bounds at ±1."""
        found, (low, high), (least, most) = intervals.mean_interval(moments), self.bounds(known), self.measure.range
        if self.own_bounds:
            return 0, 0
        return (
            intervals.beyond_bound(moments, found, -1, _TAIL) if low > least else 0,
            intervals.beyond_bound(moments, found, 1, _SKEWED_TAIL if self.measure.skewed else _TAIL)
            if high < most
            else 0,
        )

    def estimates(self, totals: Totals, known: Known) -> list[Estimate]:
        measure, moments = self.measure, totals.moments(self.measure, count_of(self.measures))
        (low, high), (least, most) = self.bounds(known), self.own_bounds or measure.range
        half, outlying = (high - low) / 2, self.outlying(totals, known)
        down, up = np.add(self.unclipping(moments, known), outlying).tolist()
        clipped = intervals.mean_interval(moments)
        mean = Interval(*(low + (end + 1) * half for end in (clipped.value, clipped.low - down, clipped.high + up)))
        if measure.skewed:  # a sample that misses the tail has too low a mean, and too small a spread to show it
            above = low + (clipped.high + 1) * half - mean.value
            mean = mean._replace(high=mean.high + _SKEW * above * min(above / max(mean.value - least, 1e-9), 1))
        spread = intervals.deviation_interval(moments, self.expected_deviation(known))
        # Whoever lies beyond a bound adds to the variance at least the distance to it, and a tail several times that.
        added = 4 * (down + up) * math.sqrt(moments.reach) + max(outlying) * max(self._room_for_outliers(known))
        widest = half * math.sqrt(spread.high**2 + added)
        vague = (clipped.low, clipped.high) == (-1, 1) or (mean.low <= least and mean.high >= most)
        told = Estimate(
            measure=measure.name,
            statistic="mean",
            value=None if vague else mean.value,
            low=max(mean.low, least),
            high=min(mean.high, most),
            label=f"{self.label}, mean",
            unit=measure.unit,
            sampling=intervals.student_margin(moments.people) * half * spread.value / math.sqrt(moments.people),
            vague=vague,
            clipped=self.clipped,
            piled=self._is_piled(totals, moments),
            outlying=any(outlying),
        )
        deviation = replace(
            told,
            statistic="sd",
            value=None if moments.is_drowned else half * spread.value,
            low=half * spread.low,
            high=min(widest, (most - least) / 2),
            label=f"{self.label}, spread (SD)",
            vague=(spread.low, spread.high) == (0, 1),
        )
        if not measure.may_be_undefined:
            return [told, deviation]
        return [told, deviation, counted(measure.name, f"{measure.label}, people who have it", moments.count, totals)]

    def _is_piled(self, totals: Totals, moments: Moments) -> bool:
        if not self.own_bounds or moments.is_drowned:
            return False
        beyond, noise = self._beyond(totals)
        return beyond > max(_PILED_SHARE * moments.count, NOISE_MARGIN * noise)

    def values(self, people: Respondents) -> Floats:
        return np.clip(people.values[self.measure.name], *self.own_bounds or (-np.inf, np.inf))

    def plain(self, people: Respondents) -> dict[tuple[str, str], float]:
        values = self.values(people)[having(people, self.measures)]
        return {
            (self.measure.name, "mean"): float(values.mean()) if len(values) else math.nan,
            (self.measure.name, "sd"): float(values.std(ddof=1)) if len(values) > 1 else math.nan,
        }

    def scores(self, people: Respondents, figures: Figures) -> Floats | None:
        """In deviations from the estimated mean, unless that cannot be told from noise."""
        mean, spread = (figures.get((self.measure.name, each)) for each in ("mean", "sd"))
        if not (mean and spread) or mean.value is None or mean.vague or not spread.value:
            return None
        return (people.values[self.measure.name] - mean.value) / spread.value

    def misses(self, people: Respondents, figures: Figures, size: int) -> list[Floats]:
        if (scores := self.scores(people, figures)) is None:
            return []
        return [scores, _SPREAD_WEIGHT * (scores**2 - (size - 1) / size)] if size > 2 else [scores]

    def tolerance(self, estimate: Estimate, figures: Figures) -> float:
        spread = figures[self.measure.name, "sd"].value or 0
        return spread * (_MEAN_WITHIN if estimate.statistic == "mean" else _SPREAD_WITHIN)


def counted(measure: str, label: str, count: float, totals: Totals) -> Estimate:
    """A number of people. Its interval is for the noise alone."""
    value, low, high = intervals.count_interval(count, totals.noise)
    vague = intervals.is_drowned(count, totals.noise)
    return Estimate(measure=measure, statistic="count", value=value, low=low, high=high, label=label, vague=vague)
