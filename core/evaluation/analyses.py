"""Would a researcher be misled? The analyses that a recipient would run, on raw and on synthetic data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..generators.setting import Setting
from ..signals.measure import Measure
from ..signals.minutes import known_mean
from ..signals.people import Measured
from ..signals.registry import MINUTE_MEASURES
from ..text import counted
from .metrics import correlation

SHARE_OF_RUNS = 0.8  # an analysis is kept if at least this share of the runs agree with the raw data
SHARE_OF_PEOPLE = 0.75  # a run agrees if at least this share of the people are within the tolerance
LEAST_RANK_CORRELATION = 0.8
FEWEST_TO_RANK = 3
SPREAD_PERCENTILES = (10, 90)


RANKING = "ranking"  # the one analysis that is no measure's mean
ANALYSES = {  # each one's label
    "minutes": "Tachycardia minutes a person",
    RANKING: "Ranking of people by tachycardia minutes",
    **{name: measure.label for name, measure in MINUTE_MEASURES.items() if name != "minutes"},
}
# Judged for every generator, beside the measures that a setting asks for.
USUAL_ANALYSES = ("minutes", RANKING, "mean_rate", "resting_rate", "episodes", "episode_length", "night_day")


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Figures are means over people, and None where undefined. They come from raw data: not for recipients."""

    name: str
    label: str
    unit: str
    raw: float | None = None
    synthetic: float | None = None  # the median over runs
    low: float | None = None  # with `high`, SPREAD_PERCENTILES over runs
    high: float | None = None
    kept: bool
    reason: str  # one sentence, with the criterion


@dataclass(frozen=True)
class _Agreement:
    truth: float  # NaN where the raw data cannot tell
    values: Sequence[float] = ()  # of each run
    agreeing: int = 0  # runs
    criterion: str = ""
    refusal: str = ""


def judge(raw: Measured, trials: Sequence[Measured], setting: Setting) -> list[Finding]:
    """Person by person or, where the generator makes new people, by the group's mean."""
    if setting.generator.makes_new_people:
        compare = _by_group_mean
    else:
        compare, trials = _person_by_person, [trial.of(raw.ids) for trial in trials]
    measures = setting.request.measures if setting.request else ()
    asked = {
        each.name: each for each in measures if (each.within or each.within_share) and _keeps_mean(setting, each.name)
    }
    usual = USUAL_ANALYSES if setting.needs_readings else ()
    names = [name for name in ANALYSES | asked if name in (*usual, *asked)]
    judged = {name: (MINUTE_MEASURES | asked).get(name) for name in names}  # the ranking has no measure
    return [_finding(name, each, compare(each, raw, trials), len(trials), setting) for name, each in judged.items()]


def _keeps_mean(setting: Setting, name: str) -> bool:
    """Whether the measure's mean was asked for, and not only a share, a quartile or a slope."""
    return not setting.request or any(
        (each.measure, each.statistics) == (name, ("mean",)) for each in setting.request.questions
    )


def invented(setting: Setting) -> set[str]:
    """What a generator makes up. Agreeing with the raw data is then a coincidence, and no finding can rest on it.

    Recipients are told this list, so it must never depend on data.
    """
    return setting.generator.invents(setting.parameters(people=0))


def _by_group_mean(measure: Measure | None, raw: Measured, trials: Sequence[Measured]) -> _Agreement:
    if not measure:
        return _Agreement(math.nan, refusal="The synthetic people are new, so real people cannot be ranked.")
    truth, values = raw.mean(measure.name), [trial.mean(measure.name) for trial in trials]
    agreeing = int(measure.agrees(np.array(truth), np.array(values)).sum())
    return _Agreement(truth, values, agreeing, f"The group's mean was within {measure.tolerance}")


def _person_by_person(measure: Measure | None, raw: Measured, trials: Sequence[Measured]) -> _Agreement:
    if not measure:
        return _ranking(raw, trials)
    real = raw[measure.name]
    known = ~np.isnan(real)
    made = [trial[measure.name][known] for trial in trials]
    agreeing = sum(measure.agrees(real[known], each).sum() >= SHARE_OF_PEOPLE * known.sum() for each in made)
    criterion = f"At least {SHARE_OF_PEOPLE:.0%} of people were within {measure.tolerance}"
    return _Agreement(raw.mean(measure.name), [float(known_mean(each)) for each in made], agreeing, criterion)


def _ranking(raw: Measured, trials: Sequence[Measured]) -> _Agreement:
    if not (len(raw.ids) >= FEWEST_TO_RANK and np.ptp(raw["minutes"]) > 0):
        return _Agreement(math.nan)
    values = [_rank_correlation(raw["minutes"], trial["minutes"]) for trial in trials]
    agreeing = sum(value >= LEAST_RANK_CORRELATION - 1e-9 for value in values)
    return _Agreement(1.0, values, agreeing, f"The rank correlation was at least {LEAST_RANK_CORRELATION:g}")


def _finding(name: str, measure: Measure | None, found: _Agreement, runs: int, setting: Setting) -> Finding:
    needed = max(1, math.ceil(SHARE_OF_RUNS * runs - 1e-9))
    if found.refusal:
        refusal = found.refusal
    elif name in invented(setting):
        refusal = "This generator does not take it from each person's data, so any agreement is chance."
    elif not _keeps_mean(setting, name):
        refusal = "Its mean was not asked for."
    elif math.isnan(found.truth):
        refusal = "The raw data is too little to check it."
    else:
        refusal = ""
    defined = [value for value in found.values if not math.isnan(value)]
    spread = np.percentile(defined, [50, *SPREAD_PERCENTILES]).tolist() if defined else [None] * 3
    return Finding(
        name=name,
        label=ANALYSES.get(name, measure.label if measure else name),
        unit=measure.unit if measure else "rank correlation",
        raw=None if math.isnan(found.truth) else found.truth,
        synthetic=spread[0],
        low=spread[1],
        high=spread[2],
        kept=bool(not refusal and found.agreeing >= needed),
        reason=refusal or f"{found.criterion} in {found.agreeing} of {counted(runs, 'run')}; it takes {needed}.",
    )


def _rank_correlation(first: Floats, second: Floats) -> float:
    """Spearman's, and 0 where everyone ties."""
    return correlation(_ranks(first), _ranks(second)) or 0.0


def _ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / 2
