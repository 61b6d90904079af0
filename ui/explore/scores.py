"""The three gauges with their sentences."""

import math

from core.evaluation.groups import GroupScore
from core.evaluation.scores import ROUTINE_MAY_SHOW_FROM, UNRELATED_DAY_TP, Score, Scoring
from core.privacy.guarantee import Guarantee, protection
from core.text import counted

from .drawing import Gauge


def person_gauges(score: Score, pinned: Score | None, scoring: Scoring) -> list[Gauge]:
    def pin_mark(metric: str) -> dict[str, float]:
        return {f"pinned: {getattr(pinned, metric):.2f}": getattr(pinned, metric)} if pinned else {}

    # What an unrelated day scores is known for the paper's PIF, on the minutes worn.
    usual = (scoring.pif, scoring.minutes) == (Scoring().pif, Scoring().minutes)
    return [
        Gauge(
            "Privacy score (TP)",
            score.tp,
            _routine_sentence(score),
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


def group_gauges(score: GroupScore, guarantee: Guarantee, scoring: Scoring) -> list[Gauge]:
    """New people match no one, so the privacy reading is the guarantee's own, which no trial can flatter."""
    privacy = math.floor(100 * protection(guarantee.epsilon, guarantee.delta)) / 100
    raw, synthetic = score.raw.mean_minutes, score.synthetic.mean_minutes
    digits, none = 0 if raw >= 20 else 1, "" if raw else " With none to keep, TU is 1 or 0."
    return [
        Gauge(
            "Privacy (from ε)",
            privacy,
            "1 is a coin toss for any attacker." if guarantee.holds else "The library's own claim.",
            help="The least share of a coin's wrong guesses that any attacker still makes about who took part. It "
            "follows from ε alone, and cannot be compared with TP, which needs a synthetic self for each person.",
        ),
        Gauge(
            "Usefulness (TU)",
            score.tu,
            f"{raw:,.{digits}f} tachycardia minutes a day raw, {synthetic:,.{digits}f} synthetic.{none}",
            help="Tachycardia Utility of the mean minutes a day above the threshold, averaged within each person and "
            "then over people: 1 when the two groups have the same mean, 0 when it is off by its own size.",
        ),
        Gauge(
            "Balance (ratio)",
            scoring.weight * privacy + (1 - scoring.weight) * score.tu,
            _weights(scoring),
            help="The weighted mean of the two gauges above. The weight is under More.",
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
