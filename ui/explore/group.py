"""Everyone at once, under any generator: what was measured on the left, the group's gauges on the right."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st

from core.arrays import Floats
from core.charts.groups import Mean, means_by_group
from core.data.curves import EMPTY_CURVE, Curve, People, day_curves
from core.data.readings import About
from core.evaluation import metrics
from core.evaluation.groups import GroupScore, score_groups
from core.evaluation.outcomes import mean_interval
from core.evaluation.scores import Scoring
from core.generators.synthesis import respondents_of
from core.questions.estimates import Estimate
from core.questions.groups import EVERYONE, Groups, category_groups
from core.questions.request import USUAL_MEASURES, Request
from core.questions.respondents import Respondents
from core.questions.wording import group_label
from core.signals.measure import Measure
from core.signals.people import measure_people
from core.signals.registry import MEASURES

from ..shell import choices
from ..shell.session import Session
from ..widgets.estimates_view import estimates_view
from ..widgets.realism_view import realism_panel
from ..widgets.text import plain
from .closest import day_search
from .controls import View
from .drawing import Made, chart_and_gauges, draw_charts, draw_gauges
from .scores import group_gauges

FEWEST_TO_SHOW = 5  # people behind a raw mean that an audience may see
_HEIGHT = 340
_ANSWERS = "answers"
_Means = dict[Measure, list[Mean]]


@dataclass(frozen=True)
class _Scored:
    score: GroupScore
    errors: list[Floats]  # of each person's slopes, so that another PIF needs no new search
    means: _Means


def show_group(
    session: Session, view: View, made: Made, *, risk: Callable[[], None], footer: Callable[[], None]
) -> Callable[[], None]:
    """Draw the group's means and gauges. Returns a function that draws the details, for the page's fold."""
    request, scoring = made.spec.setting.request, view.scoring
    grouping = Groups() if session.concealing else request.grouping if request else Groups.among(session.dataset.groups)
    scored = _scored(made.spec.task.key, scoring.threshold, scoring.minutes, grouping.text, session, made)
    left, right = chart_and_gauges()
    with left, st.container(gap="xxsmall"):
        labels = {each.name: each.label for each in scored.means} | ({_ANSWERS: "Every answer"} if request else {})
        shown = choices.pick("Show", "show", labels, label_visibility="collapsed", width=300)
        if request and shown == _ANSWERS:
            estimates = [each for each in made.synthesis.estimates if each.group == EVERYONE or grouping.columns]
            estimates_view(estimates, request.by(grouping.columns))
        elif session.concealing and scored.score.raw.people < FEWEST_TO_SHOW:
            st.info(f"Presenter mode hides a mean of fewer than {FEWEST_TO_SHOW} real people.")
        else:
            measure = next(each for each in scored.means if each.name == shown)
            chart = means_by_group(scored.means[measure], f"Mean ({measure.unit}), with 95% interval", height=_HEIGHT)
            draw_charts({"Raw and synthetic means of each group, with their intervals": chart})
            sources = [each.source for each in scored.means[measure]]
            if sources.count("Synthetic") < sources.count("Raw"):
                st.caption("Where no synthetic mean is drawn, it cannot be told from noise.")
        footer()
    with right:
        tp = float(np.mean([metrics.tachycardia_privacy(errors, scoring.pif) for errors in scored.errors] or [0]))
        draw_gauges(group_gauges(tp, scored.score, made.spec.setting, scoring))
        risk()

    def details() -> None:
        if advice := made.spec.setting.advice(len(made.spec.selection.people)):
            st.markdown(plain(session.screened(advice)))
        realism_panel(scored.score.realism)

    return details


# It takes a second for a large cohort. The trial's key stands for its data too.
@st.cache_resource(max_entries=64, ttl="15m", show_spinner=False)
def _scored(key: str, threshold: float, minutes: str, groups: str, _session: Session, _made: Made) -> _Scored:
    readings, setting = _session.dataset.readings(_made.spec.selection), _made.spec.setting
    raw, synthetic = day_curves(readings), day_curves(_made.synthesis.readings)
    first_days, grouping = _first_days(raw), Groups.parse(groups)
    if request := setting.request:
        pairs = [(day, day_search(_made).closest(day)) for day in first_days.values()]
        means = _estimated_means(request, respondents_of(readings, setting), _made.synthesis.estimates, grouping)
    else:
        own = _first_days(synthetic)
        pairs = [(day, own.get(name, EMPTY_CURVE)) for name, day in first_days.items()]
        means = _measured_means({"Raw": raw, "Synthetic": synthetic}, readings.about, grouping, threshold)
    errors = [metrics.slope_errors(day, other, minutes)[1] for day, other in pairs]
    return _Scored(score_groups(raw, synthetic, Scoring(threshold=threshold)), errors, means)


def _first_days(people: People) -> dict[str, Curve]:
    return {name: next(iter(days.values())) for name, days in people.items() if days}


def _group_names(grouping: Groups) -> list[str]:
    return [EVERYONE, *(name for column in grouping.columns for name in category_groups(column))]


def _estimated_means(request: Request, people: Respondents, estimates: Sequence[Estimate], grouping: Groups) -> _Means:
    """For new people: the raw means beside the trial's estimates, as far as those can be told from noise."""
    means: _Means = {}
    found = {(each.measure, each.group): each for each in estimates if each.statistic == "mean"}
    for measure in (each for each in request.measures if (each.name, EVERYONE) in found):
        for name in _group_names(grouping):
            label, estimate = group_label(name, grouping), found[measure.name, name]
            real = people.values[measure.name][grouping.members(name, people)]
            means.setdefault(measure, []).extend(_mean(label, "Raw", real))
            if estimate.value is not None and not estimate.vague:
                means[measure].append(Mean(label, "Synthetic", estimate.value, estimate.low, estimate.high))
    return means


def _measured_means(sides: Mapping[str, People], about: About, grouping: Groups, threshold: float) -> _Means:
    """Where each synthetic curve belongs to a real person: the usual measures, taken from both sets of curves."""
    means: _Means = {}
    usual = USUAL_MEASURES.split(",")
    measures = {source: measure_people(people, threshold, usual) for source, people in sides.items()}
    for name in _group_names(grouping):
        wanted = grouping.reported[name]
        columns = [each for each in grouping.columns if each.name in wanted]
        for source, measured in measures.items():
            rows = (about.get(person, {}) for person in measured.ids)
            inside = np.array([all(each.category(row) == wanted[each.name] for each in columns) for row in rows], bool)
            for each in usual:
                found = _mean(group_label(name, grouping), source, measured[each][inside])
                means.setdefault(MEASURES[each], []).extend(found)
    return means


def _mean(group: str, source: str, values: Floats) -> Iterator[Mean]:
    if len(known := values[~np.isnan(values)]):
        yield Mean(group, source, *mean_interval(known, most=np.inf, least=0 if known.min() >= 0 else -np.inf))
