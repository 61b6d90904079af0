"""The three gauges with their sentences."""

from core.evaluation.analyses import invented
from core.evaluation.groups import GroupScore
from core.evaluation.metrics import ratio
from core.evaluation.scores import ROUTINE_MAY_SHOW_FROM, UNRELATED_DAY_TP, Score, Scoring
from core.generators.setting import Setting
from core.text import counted

from .drawing import Gauge


def person_gauges(score: Score, pinned: Score | None, scoring: Scoring, *, searched: bool) -> list[Gauge]:
    def pin_mark(metric: str) -> dict[str, float]:
        return {f"pinned: {getattr(pinned, metric):.2f}": getattr(pinned, metric)} if pinned else {}

    # What an unrelated day scores is known for the paper's PIF, on the minutes worn.
    usual = (scoring.pif, scoring.minutes) == (Scoring().pif, Scoring().minutes)
    return [
        Gauge(
            "Privacy score (TP)",
            score.tp,
            "Against the closest synthetic day." if searched else _routine_sentence(score),
            help="Tachycardia Privacy: how much the synthetic curve's slope differs from the raw one's, minute by "
            "minute. Jitter alone raises it, so read it with routine similarity: the correlation of the two curves' "
            "half-hour means, where 1 is the same day and 0 an unrelated one.",
            marks=pin_mark("tp") | ({"an unrelated day": UNRELATED_DAY_TP} if usual else {}),
        ),
        Gauge(
            "Usefulness (TU)",
            score.tu,
            _minutes_sentence(score),
            help="Tachycardia Utility: 1 when both have the same number of minutes above the threshold, 0 when the "
            "count is off by its own size. On a quiet day it is harsh: 2 minutes for 1 scores 0.",
            marks=pin_mark("tu"),
        ),
        Gauge(
            "Balance (ratio)",
            score.ratio,
            _weights(scoring),
            help="The weighted mean of TP and TU. The weight is under More.",
            marks=pin_mark("ratio"),
        ),
    ]


def group_gauges(tp: float, score: GroupScore, setting: Setting, scoring: Scoring) -> list[Gauge]:
    raw, synthetic = score.raw.mean_minutes, score.synthetic.mean_minutes
    digits, note = 0 if raw >= 20 else 1, "" if raw else " With none to keep, TU is 1 or 0."
    if "minutes" in invented(setting):
        note = " They were not asked for, so these are invented."
    return [
        Gauge(
            "Privacy score (TP) of the group",
            tp,
            "The mean over people.",
            help="Each person's first day is scored against their synthetic day or, with new people, the closest one.",
        ),
        Gauge(
            "Usefulness (TU) of the group",
            score.tu,
            f"{raw:,.{digits}f} tachycardia minutes a day raw, {synthetic:,.{digits}f} synthetic.{note}",
            help="Tachycardia Utility of the mean minutes a day above the threshold, averaged within each person and "
            "then over people: 1 when the two groups have the same mean, 0 when it is off by its own size.",
        ),
        Gauge(
            "Balance (ratio) of the group",
            ratio(tp, score.tu, scoring.weight),
            _weights(scoring),
            help="The weighted mean of TP and TU. The weight is under More.",
        ),
    ]


def _weights(scoring: Scoring) -> str:
    return f"{scoring.weight:.0%} privacy, {1 - scoring.weight:.0%} usefulness."


def _routine_sentence(score: Score) -> str:
    if score.routine_similarity is None:
        return "Routine similarity cannot be measured: the curves are flat or hardly overlap."
    similarity = f"Routine similarity **{score.routine_similarity:.2f}**"
    if score.routine_shows:
        misleading = score.tp >= UNRELATED_DAY_TP
        return f"{similarity}: :orange[**{'TP is high, yet ' if misleading else ''}the daily routine still shows.**]"
    if score.routine_similarity >= ROUTINE_MAY_SHOW_FROM:
        return f"{similarity}: partly alike, as strangers' days can be."
    return f"{similarity}: the days look little alike."


def _minutes_sentence(score: Score) -> str:
    raw = counted(score.raw_minutes, "tachycardia minute")
    sentence = f"{raw} in the raw data, {score.synthetic_minutes:,} in the synthetic."
    return sentence if score.raw_minutes else f"{sentence} With none to keep, TU is 1 or 0."
