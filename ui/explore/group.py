"""Everyone at once, under any generator: what was measured on the left, the group's gauges on the right."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import streamlit as st

from core.arrays import Floats
from core.charts.groups import Mean, means_by_group
from core.data.curves import EMPTY_CURVE, day_curves
from core.evaluation import metrics
from core.evaluation.groups import GroupScore, score_groups
from core.evaluation.outcomes import mean_interval
from core.evaluation.scores import Scoring
from core.generators.synthesis import respondents_of
from core.questions.groups import EVERYONE, Groups, category_groups
from core.questions.request import USUAL_MEASURES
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


@dataclass(frozen=True)
class _Scored:
    score: GroupScore
    errors: list[Floats]  # of each person's slopes, so that another PIF needs no new search
    means: dict[Measure, list[Mean]]


def show_group(
    session: Session, view: View, made: Made, *, risk: Callable[[], None], footer: Callable[[], None]
) -> Callable[[], None]:
    """Returns what draws its details. While concealing, no category is sent."""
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
    errors = []
    for name, days in raw.items():
        if day := next(iter(days.values()), None):
            own = next(iter(synthetic.get(name, {}).values()), EMPTY_CURVE)
            other = day_search(_made).closest(day) if setting.generator.makes_new_people else own
            errors.append(metrics.slope_errors(day, other, minutes)[1])

    grouping, means = Groups.parse(groups), dict[Measure, list[Mean]]()
    names = [EVERYONE, *(name for column in grouping.columns for name in category_groups(column))]
    if request := setting.request:
        people = respondents_of(readings, setting)
        found = {(each.measure, each.group): each for each in _made.synthesis.estimates if each.statistic == "mean"}
        for measure in (each for each in request.measures if (each.name, EVERYONE) in found):
            for name in names:
                label, estimate = group_label(name, grouping), found[measure.name, name]
                real = people.values[measure.name][grouping.members(name, people)]
                means.setdefault(measure, []).extend(_mean(label, "Raw", real))
                if estimate.value is not None and not estimate.vague:
                    means[measure].append(Mean(label, "Synthetic", estimate.value, estimate.low, estimate.high))
    else:
        usual = USUAL_MEASURES.split(",")
        sides = {"Raw": measure_people(raw, threshold, usual), "Synthetic": measure_people(synthetic, threshold, usual)}
        for name in names:
            wanted = grouping.reported[name]
            for source, measured in sides.items():
                facts = (readings.about.get(person, {}) for person in measured.ids)
                inside = [
                    all(c.category(row) == wanted[c.name] for c in grouping.columns if c.name in wanted)
                    for row in facts
                ]
                for each in usual:
                    values = measured[each][np.array(inside, bool)]
                    means.setdefault(MEASURES[each], []).extend(_mean(group_label(name, grouping), source, values))
    return _Scored(score_groups(raw, synthetic, Scoring(threshold=threshold)), errors, means)


def _mean(group: str, source: str, values: Floats) -> Iterator[Mean]:
    if len(known := values[~np.isnan(values)]):
        yield Mean(group, source, *mean_interval(known, most=np.inf, least=0 if known.min() >= 0 else -np.inf))
