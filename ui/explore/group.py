"""The result of a generator that makes new people: the two groups on the left, the gauges on the right."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st

from core.arrays import Floats
from core.charts.groups import FEWEST_TO_SHOW, days_by_category, group_days, minutes_by_person
from core.charts.overlay import overlay
from core.data.curves import day_curves
from core.evaluation.groups import GroupScore, average_days, first_curve, score_groups
from core.evaluation.scores import Scoring
from core.generators.synthesis import Synthesis
from core.questions.groups import EVERYONE, Column, Groups
from core.runs.spec import RunSpec
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from ..widgets.charts import draw
from ..widgets.estimates_view import estimates_view
from ..widgets.realism_view import realism_panel
from ..widgets.text import plain
from .controls import View
from .scores import group_score_panel

CHART_SHARES = (65, 35)
_HEIGHT = 380


@dataclass(frozen=True)
class Made:
    """A finished trial. It may be an earlier one than the controls describe."""

    spec: RunSpec
    synthesis: Synthesis


def show_group(
    session: Session, view: View, made: Made, *, attack: Callable[[], None], footer: Callable[[], None]
) -> Callable[[], None]:
    """Returns what draws its details. While concealing, no one's curve, category or activity is sent."""
    score = _scored(made.spec.task.key, view.scoring.threshold, session, made)
    left, right = st.columns(CHART_SHARES, gap="medium")
    with left, st.container(gap="xxsmall"):
        if view.person:
            _one_day(session, view, view.person, made)
        else:
            _whole_group(session, made, score)
        footer()
    with right:
        group_score_panel(score, made.synthesis.guarantee, view.scoring, attack)

    def details() -> None:
        if score.day_error is not None:
            st.markdown(
                f"**The average day** is {score.day_error:.1f} bpm from the real one, "
                f"and {score.largest_day_error:.1f} bpm in its worst half hour."
            )
        realism_panel(score.realism)
        sizes = [counted(group.people, "person", "people") for group in (score.synthetic, score.raw)]
        st.caption(f"These {sizes[0]} match none of the real {sizes[1]}, so TP and its PIF do not apply.")

    return details


def _whole_group(session: Session, made: Made, score: GroupScore) -> None:
    questions = made.spec.setting.questions
    columns = () if session.concealing or not questions else questions.groups.columns
    by = {f"by{place}": column for place, column in enumerate(columns)}
    labels = {name: f"By {plain(column.name)}" for name, column in by.items()}
    labels |= {"all": "Everyone", "minutes": "Minutes"} | ({"answers": "Answers"} if questions else {})
    name = choices.chosen("show", list(labels), next(iter(labels)))
    shown = choices.bound("show", name, scope=str(hash(tuple(labels.values()))))
    st.segmented_control(
        "Show", labels, format_func=labels.__getitem__, required=True, label_visibility="collapsed", **shown
    )
    if name in by:
        days = _by_category(made.spec.task.key, by[name].text, session, made)
        draw(days_by_category(days, height=_HEIGHT), alt="Raw and synthetic heart rate of each group over the day")
    elif name == "minutes":
        draw(minutes_by_person(score, height=_HEIGHT), alt="Raw and synthetic people by their tachycardia minutes")
    elif name == "answers" and questions:
        estimates = [each for each in made.synthesis.estimates if each.group == EVERYONE or not session.concealing]
        estimates_view(estimates, replace(questions, groups=Groups(columns)))
    else:
        chart = group_days(score, conceal=session.concealing, height=_HEIGHT)
        draw(chart, alt="Raw and synthetic heart rate of the group over the day")
        hidden = f"Average days. Presenter mode hides groups, and what rests on under {FEWEST_TO_SHOW} people."
        st.caption(hidden if session.concealing else "Median days; bands hold 8 days in 10.")


def _one_day(session: Session, view: View, person: str, made: Made) -> None:
    """The synthetic person goes by the place in the list alone, so that nothing links the two."""
    synthetic, curves = made.synthesis.readings, {}
    if synthetic.ids:
        place = list(session.ids.values()).index(person) % len(synthetic.ids)
        curves["Synthetic"] = first_curve(synthetic.only([synthetic.ids[place]]))
    if not session.concealing:
        own = tuple(pair for pair in made.spec.selection.person_days if pair[0] == person)
        curves["Raw"] = first_curve(session.dataset.readings(replace(made.spec.selection, person_days=own)))
    if curves:
        chart = overlay(curves, view.scoring.threshold, height=_HEIGHT + 30, activity=not session.concealing)
        draw(chart, alt="Raw and synthetic heart rate over the 24 hours")
    shaded = not session.concealing and any(curve.activity is not None for curve in curves.values())
    st.caption(f"The synthetic person is new, and stands for no one.{' Shading is activity.' * shaded}")


# These take half a second for a large cohort. The trial's key stands for its data too.
@st.cache_resource(max_entries=32, ttl="15m", show_spinner=False)
def _scored(key: str, threshold: float, _session: Session, _made: Made) -> GroupScore:
    raw = _session.dataset.readings(_made.spec.selection)
    return score_groups(day_curves(raw), day_curves(_made.synthesis.readings), Scoring(threshold=threshold))


@st.cache_resource(max_entries=32, ttl="15m", show_spinner=False)
def _by_category(key: str, column: str, _session: Session, _made: Made) -> dict[str, dict[str, Floats]]:
    tables = {"Raw": _session.dataset.readings(_made.spec.selection), "Synthetic": _made.synthesis.readings}
    return {source: average_days(readings, Column.parse(column)) for source, readings in tables.items()}
