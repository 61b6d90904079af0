"""The scores of one synthetic table, as group summaries: no ids, and no one's curve."""

import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...data.curves import EMPTY_CURVE, TACHYCARDIA_BPM, Curve
from ...evaluation.groups import Group, People, score_groups
from ...evaluation.metrics import tachycardia_utility
from ...evaluation.scores import Scoring, score_people
from ...generators.setting import Setting

FEWEST_TO_AVERAGE = 5  # the average day of fewer people is too close to a raw curve
# The raw average day is rounded to _BLUR / people bpm, or more. Subtracting two reports that differ by one person then
# gives that person's day with an error of about 25 bpm in each half hour.
_BLUR = 60


def threshold_of(setting: Setting) -> float:
    return float(dict(setting.options).get("threshold", TACHYCARDIA_BPM))


def score_draw(raw: People, made: People, setting: Setting) -> dict[str, Any]:
    """Figures for one person are the median over people."""
    threshold = threshold_of(setting)
    if setting.generator.makes_new_people:
        real, synthetic = (_mean_minutes(people.values(), threshold) for people in (raw, made))
        return {"tu": tachycardia_utility(real, synthetic), "raw_minutes": real, "synthetic_minutes": synthetic}
    scores = score_people(_one_day(raw), _one_day(made), Scoring(threshold=threshold))[0].values()
    routines = [score.routine_similarity for score in scores if score.routine_similarity is not None]
    return {
        "tu": float(np.median([score.tu for score in scores])),
        "worst_tu": min(score.tu for score in scores),
        "tp": float(np.median([score.tp for score in scores])),
        "routine_similarity": float(np.median(routines)) if routines else None,
        "raw_minutes": float(np.mean([score.raw_minutes for score in scores])),
        "synthetic_minutes": float(np.mean([score.synthetic_minutes for score in scores])),
    }


def score_in_full(raw: People, made: People, setting: Setting, *, simulated: bool) -> dict[str, Any]:
    """With realism and the average days, for a draw that the report shows."""
    group = score_groups(raw, made, Scoring(threshold=threshold_of(setting)))
    fewest, step = (1, 0.1) if simulated else (FEWEST_TO_AVERAGE, math.ceil(_BLUR / group.raw.people))
    scores = score_draw(raw, made, setting) | {
        "realism": group.realism.verdict,
        "raw_day": _shared(group.raw, fewest, step),
        "raw_day_step": step,
        "synthetic_day": _shared(group.synthetic, fewest, 0.1),
    }
    json.dumps(scores, allow_nan=False)  # fail here, and not in the transaction that stores them
    return scores


def _shared(group: Group, fewest: int, step: float) -> list[float | None]:
    rounded = np.round(np.round(group.average_day / step) * step, 1).tolist()
    return [rate if count >= fewest else None for rate, count in zip(rounded, group.wearers, strict=True)]


def _one_day(people: People) -> dict[str, Curve]:
    return {name: next(iter(days.values()), EMPTY_CURVE) for name, days in people.items()}


def _mean_minutes(people: Iterable[Any], threshold: float) -> float:
    means = [np.mean([curve.tachycardia_minutes(threshold) for curve in days.values()]) for days in people if days]
    return float(np.mean(means)) if means else 0.0
