"""The result of a generator that makes new people: the two groups on the left, their scores on the right."""

import streamlit as st

from core.charts.groups import FEWEST_TO_SHOW, group_days, minutes_by_person
from core.data.curves import day_curves
from core.data.readings import Readings
from core.evaluation.groups import Group, GroupScore, score_groups
from core.evaluation.scores import Scoring
from core.text import counted

from .charts import draw
from .gauges import gauge_row
from .realism_view import realism_panel


def show_group_result(raw: Readings, synthetic: Readings, scoring: Scoring, *, presenting: bool) -> None:
    """With `presenting`, nothing is sent from which one person's raw curve could be read."""
    score = _scored(raw, synthetic, scoring.threshold)
    left, right = st.columns([61, 39], gap="medium")
    with left, st.container(gap=None):
        draw(group_days(score, conceal=presenting), alt="Raw and synthetic heart rate of the group over the day")
        draw(minutes_by_person(score), alt="Raw and synthetic people by their tachycardia minutes a day")
        st.caption(
            f"Lines are the average day. Presenter mode hides the raw band, and the raw line wherever it rests on "
            f"under {FEWEST_TO_SHOW} people."
            if presenting
            else "Lines are the median day, and bands hold 8 days in 10, by the half hour."
        )
    with right:
        gauge_row(
            "Usefulness for the group (TU)",
            score.tu,
            _minutes_sentence(score),
            help="Tachycardia Utility of the mean minutes a day above the threshold, averaged within each person and "
            "then over people: 1 when the two groups have the same mean, 0 when it is off by its own size.",
        )
        if score.day_error is not None:
            st.markdown(
                f"**The average day** is {score.day_error:.1f} bpm from the real one, "
                f"and {score.largest_day_error:.1f} bpm in its worst half hour."
            )
        realism_panel(score.realism)
        st.markdown(
            f"**No privacy score.** TP compares a person with their synthetic self, and these {_size(score.synthetic)} "
            f"match none of the real {_size(score.raw)}. The Attack page tests whether taking part can be detected."
        )


# Scoring a large cohort takes half a second, and this view is redrawn at every poll of a running job.
@st.cache_resource(max_entries=8, ttl="15m", show_spinner=False, hash_funcs={Readings: lambda rows: rows.content_hash})
def _scored(raw: Readings, synthetic: Readings, threshold: float) -> GroupScore:
    return score_groups(day_curves(raw), day_curves(synthetic), Scoring(threshold=threshold))


def _minutes_sentence(score: GroupScore) -> str:
    raw, synthetic = score.raw.mean_minutes, score.synthetic.mean_minutes
    digits = 0 if raw >= 20 else 1
    sentence = (
        f"{raw:,.{digits}f} tachycardia minutes a day in the raw group, {synthetic:,.{digits}f} in the synthetic."
    )
    return sentence if raw else f"{sentence} With none to keep, TU is 1 or 0."


def _size(group: Group) -> str:
    return f"{counted(group.people, 'person', 'people')} ({counted(group.days, 'day')})"
