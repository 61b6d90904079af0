"""The scores of one synthetic table, as group summaries: no ids, and no one's curve."""

import json
from typing import Any

import numpy as np

from ...data.curves import EMPTY_CURVE, TACHYCARDIA_BPM, Curve, People
from ...evaluation.groups import Group, score_groups
from ...evaluation.metrics import tachycardia_utility
from ...evaluation.scores import Scoring, score_people
from ...generators.setting import Setting
from ...measures.people import measure_people


def threshold_of(setting: Setting) -> float:
    return float(dict(setting.options).get("threshold", TACHYCARDIA_BPM))


def score_draw(raw: People, made: People, setting: Setting) -> dict[str, Any]:
    """Figures for one person are the median over people."""
    threshold = threshold_of(setting)
    if setting.generator.makes_new_people:
        real, synthetic = (_mean_minutes(people, threshold) for people in (raw, made))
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
    """With realism and the average days, for a draw that the report shows. Real people's average day is not kept."""
    group = score_groups(raw, made, Scoring(threshold=threshold_of(setting)))
    raw_day = _average_day(group.raw)
    scores = score_draw(raw, made, setting) | {
        "realism": group.realism.verdict,
        "raw_day": raw_day if simulated else [None] * len(raw_day),
        "synthetic_day": _average_day(group.synthetic),
    }
    json.dumps(scores, allow_nan=False)  # fail here, and not in the transaction that stores them
    return scores


def _average_day(group: Group) -> list[float | None]:
    rates = np.round(group.average_day, 1).tolist()
    return [rate if wearers else None for rate, wearers in zip(rates, group.wearers, strict=True)]


def _one_day(people: People) -> dict[str, Curve]:
    return {name: next(iter(days.values()), EMPTY_CURVE) for name, days in people.items()}


def _mean_minutes(people: People, threshold: float) -> float:
    return float(np.nan_to_num(measure_people(people, threshold, ["minutes"]).mean("minutes")))
