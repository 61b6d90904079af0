"""Where a synthetic file departs from its own estimates. It sees the file alone, so recipients may be told."""

import math
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ...evaluation.metrics import correlation
from ...questions.estimates import Estimate, is_noise
from ...questions.moments import Respondents
from ...questions.questions import Questions

MEAN_WITHIN = 0.1  # of the spread between people
SPREAD_WITHIN = 0.15  # of itself
CORRELATION_WITHIN = 0.1


def unmatched(questions: Questions, estimates: Sequence[Estimate], made: Respondents) -> set[Estimate]:
    """Of the figures that can be told from noise. A group with nobody in the file matches none of its own."""
    values = {each.name: np.clip(made.values[each.name], *each.bounds) for each in questions.measures}
    spreads = {(each.measure, each.group): each.value for each in estimates if each.statistic == "sd"}

    def of(name: str, group: str) -> Floats:
        return values[name][np.isin(made.cell, questions.groups.reported[group])]

    def matches(estimate: Estimate) -> bool:
        if estimate.statistic == "correlation":
            found = correlation(*(of(name, estimate.group) for name in estimate.measure.split(":")))
            return found is not None and abs(found - estimate.value) <= CORRELATION_WITHIN
        own = of(estimate.measure, estimate.group)
        own, spread = own[~np.isnan(own)], spreads[estimate.measure, estimate.group]
        if estimate.statistic == "mean":
            return abs((own.mean() if len(own) else math.inf) - estimate.value) <= MEAN_WITHIN * spread
        return len(own) > 1 and abs(own.std(ddof=1) - spread) <= SPREAD_WITHIN * spread

    judged = (each for each in estimates if each.statistic in ("mean", "sd", "correlation"))
    return {each for each in judged if not is_noise(each, questions) and not matches(each)}
