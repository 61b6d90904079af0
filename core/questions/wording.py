"""Estimates and plans in plain words, the same on a page, in the terminal, in a report and on a data card."""

import math
from collections.abc import Mapping

from ..measures.measure import Measure
from ..measures.registry import MEASURES
from ..text import counted
from .estimates import PEOPLE, Estimate, is_noise
from .planner import Precision, meets, remedies
from .questions import Questions

LOST_IN_NOISE = "cannot be told from noise"
ORDINARY_EPSILON = 3.0  # for saying how many people a wish takes, where no ε was named


def margin_text(within: float, measure: Measure) -> str:
    """Rounded up, to two digits."""
    return f"±{_up(within)} {measure.unit}"


def estimate_label(estimate: Estimate) -> str:
    if estimate.measure == PEOPLE:
        return "People"
    label = " and ".join(MEASURES[name].label for name in estimate.measure.split(":"))
    what = {"mean": "mean", "sd": "spread (SD)", "count": "people who have it"}.get(estimate.statistic)
    return f"{label}, {what or estimate.statistic}"


def estimate_text(estimate: Estimate, questions: Questions) -> str:
    """The value and its interval, whose ends are rounded outwards."""
    if estimate.statistic != "count" and is_noise(estimate, questions):
        return LOST_IN_NOISE
    digits = (
        0 if estimate.statistic == "count" else min(max(1 - math.floor(math.log10(max(estimate.within, 1e-3))), 0), 2)
    )
    low, high = math.floor(estimate.low * 10**digits) / 10**digits, math.ceil(estimate.high * 10**digits) / 10**digits
    unit = "" if estimate.statistic in ("count", "correlation") else f" {MEASURES[estimate.measure].unit}"
    return f"{estimate.value:.{digits}f}{unit} ({low:.{digits}f} to {high:.{digits}f})"


def precision_text(precision: Precision) -> str:
    measure, column = precision.measure, precision.column
    whom = f"in each group by {column.name} (about {precision.people:.0f} people) " if column else ""
    if precision.says_nothing:
        return f"There are too few people to say anything about {measure.label.lower()} {whom}".strip() + "."
    text = (
        f"The mean of {measure.label.lower()} {whom}comes out {margin_text(precision.within, measure)}, "
        f"against {margin_text(precision.sampling_alone, measure)} from sampling alone."
    )
    if column and len(column.categories) > 2:
        text += f" A difference of {_up(precision.detectable)} {measure.unit} would be found four times in five."
    if not column and precision.clipping:
        text += (
            f" Its bounds, {measure.bounds[0]:g} to {measure.bounds[1]:g}, may shift the mean by "
            f"{_up(precision.clipping)} {measure.unit}: with this many people, widen them."
        )
    return text


def wish_text(questions: Questions, people: int, epsilon: float | None, wishes: Mapping[str, float]) -> str:
    """What it takes to meet the wishes: from this ε or, without one, at all."""
    wished = " and ".join(
        f"±{wish:g} {MEASURES[name].unit} in {MEASURES[name].label.lower()}" for name, wish in wishes.items()
    )
    found = remedies(questions, people, epsilon or ORDINARY_EPSILON, wishes)
    if epsilon and meets(questions, people, epsilon, wishes):
        return f"This is enough for {wished}."
    least = found.epsilon
    at = "" if epsilon else f" at ε = {ORDINARY_EPSILON:g}"
    ways = [
        least and f"ε = {least:g}",
        found.people and (epsilon or not least) and f"{counted(found.people, 'person', 'people')}{at}",
        epsilon and found.fewer_questions and f"{counted(found.fewer_questions, 'question')} fewer",
    ]
    needed = ", or ".join(str(way) for way in ways if way) or "a coarser wish"
    if least is None:
        return f"With {counted(people, 'person', 'people')}, {wished} is out of reach at any ε. You need {needed}."
    return f"For {wished} you need {needed}."


def _up(value: float) -> str:
    digits = max(1 - math.floor(math.log10(max(value, 1e-3))), 0)
    return f"{math.ceil(value * 10**digits - 1e-9) / 10**digits:g}"
