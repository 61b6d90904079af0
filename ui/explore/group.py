"""The result of a generator that makes new people: the two groups on the left, the gauges on the right."""

from collections.abc import Callable

import streamlit as st

from core.arrays import Floats
from core.charts.figure import Figure
from core.charts.groups import FEWEST_TO_SHOW, days_by_category, group_days, minutes_by_person
from core.charts.overlay import overlay
from core.data.curves import day_curves
from core.evaluation.groups import GroupScore, average_days, first_curve, score_groups
from core.evaluation.scores import Scoring
from core.questions.columns import Column
from core.questions.groups import EVERYONE
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from ..widgets.estimates_view import estimates_view
from ..widgets.realism_view import realism_panel
from ..widgets.text import plain
from .controls import View
from .drawing import Made, chart_and_gauges, draw_charts, draw_gauges
from .scores import group_gauges

_HEIGHT = 380


def show_group(
    session: Session, view: View, made: Made, *, attack: Callable[[], None], footer: Callable[[], None]
) -> Callable[[], None]:
    """Returns what draws its details. While concealing, no one's curve, category or activity is sent."""
    score = _scored(made.spec.task.key, view.scoring.threshold, session, made)
    left, right = chart_and_gauges()
    with left, st.container(gap="xxsmall"):
        if view.person:
            charts = _one_day(session, view, view.person, made)
            draw_charts(charts)
            shading = " Shading is activity." if any(len(each.tables["active"]) for each in charts.values()) else ""
            st.caption(f"The synthetic person is new, and stands for no one.{shading}")
        else:
            _show_whole_group(session, made, score)
        footer()
    with right:
        draw_gauges(group_gauges(score, made.synthesis.guarantee, view.scoring), attack)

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


def _columns(session: Session, made: Made) -> dict[str, Column]:
    questions = made.spec.setting.request
    columns = () if session.concealing or not questions else questions.grouping.columns
    return {f"by{place}": column for place, column in enumerate(columns)}


def _ways_to_show(session: Session, made: Made) -> tuple[dict[str, str], str]:
    """Their labels, and the chosen one."""
    labels = {name: f"By {plain(column.name)}" for name, column in _columns(session, made).items()}
    labels |= {"all": "Everyone", "minutes": "Minutes"} | ({"answers": "Answers"} if made.spec.setting.request else {})
    return labels, choices.chosen("show", list(labels), next(iter(labels)))


def _whole_group(session: Session, made: Made, score: GroupScore, way: str) -> dict[str, Figure]:
    if column := _columns(session, made).get(way):
        days = _by_category(made.spec.task.key, column.text, session, made)
        return {"Raw and synthetic heart rate of each group over the day": days_by_category(days, height=_HEIGHT)}
    if way == "minutes":
        return {"Raw and synthetic people by their tachycardia minutes": minutes_by_person(score, height=_HEIGHT)}
    if way == "all":
        chart = group_days(score, conceal=session.concealing, height=_HEIGHT)
        return {"Raw and synthetic heart rate of the group over the day": chart}
    return {}


def _show_whole_group(session: Session, made: Made, score: GroupScore) -> None:
    labels, way = _ways_to_show(session, made)
    shown = choices.bound("show", way, scope=choices.scope_of(labels), keyword="default")
    st.segmented_control(
        "Show", labels, format_func=labels.__getitem__, required=True, label_visibility="collapsed", **shown
    )
    draw_charts(_whole_group(session, made, score, way))
    if way == "answers" and (questions := made.spec.setting.request):
        estimates = [each for each in made.synthesis.estimates if each.group == EVERYONE or not session.concealing]
        estimates_view(estimates, questions.by(_columns(session, made).values()))
    elif way == "all":
        hidden = f"Average days. Presenter mode hides groups, and what rests on under {FEWEST_TO_SHOW} people."
        st.caption(hidden if session.concealing else "Median days; bands hold 8 days in 10.")


def _one_day(session: Session, view: View, person: str, made: Made) -> dict[str, Figure]:
    """The synthetic person goes by the place in the list alone, so that nothing links the two."""
    synthetic, curves = made.synthesis.readings, {}
    if synthetic.ids:
        place = list(session.ids.values()).index(person) % len(synthetic.ids)
        curves["Synthetic"] = first_curve(synthetic.only([synthetic.ids[place]]))
    if not session.concealing and person in dict(made.spec.selection.person_days):
        curves["Raw"] = first_curve(session.readings_of(person, made.spec.selection))
    if not curves:
        return {}
    chart = overlay(curves, view.scoring.threshold, height=_HEIGHT + 30, activity=not session.concealing)
    return {"Raw and synthetic heart rate over the 24 hours": chart}


# These take half a second for a large cohort. The trial's key stands for its data too.
@st.cache_resource(max_entries=128, ttl="15m", show_spinner=False)
def _scored(key: str, threshold: float, _session: Session, _made: Made) -> GroupScore:
    raw = _session.dataset.readings(_made.spec.selection)
    return score_groups(day_curves(raw), day_curves(_made.synthesis.readings), Scoring(threshold=threshold))


@st.cache_resource(max_entries=128, ttl="15m", show_spinner=False)
def _by_category(key: str, column: str, _session: Session, _made: Made) -> dict[str, dict[str, Floats]]:
    tables = {"Raw": _session.dataset.readings(_made.spec.selection), "Synthetic": _made.synthesis.readings}
    return {source: average_days(readings, Column.parse(column)) for source, readings in tables.items()}
