"""New people for every group, from the estimates. Post-processing: no reading is seen here."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...data.activity import UNKNOWN, unbroken_activity
from ...measures.days import Days
from ...questions.estimates import PEOPLE, Estimate, is_noise
from ...questions.groups import group_name
from ...questions.questions import Questions
from ..base import Plan, Progress, Rows
from ..invented.size import people_to_make
from .candidates import Candidates, live
from .fitting import Goal, fit

_POOL, _SMALLEST_POOL, _POOL_A_PERSON = 600, 150, 25
_DAYS_AT_ONCE = 256  # fits the processor's cache


def cell_counts(questions: Questions, estimates: Sequence[Estimate]) -> Floats:
    """Each cell's noisy count. A cell that noise alone could have filled gets nobody, unless that leaves no cell."""
    counted = {each.group: each for each in estimates if each.measure == PEOPLE}
    cells = [counted[group_name(cell)] for cell in questions.groups.cells]
    counts = np.array([0.0 if is_noise(cell, questions) else cell.value for cell in cells])
    if not counts.any():
        largest = np.argmax([cell.value for cell in cells])
        counts[largest] = max(cells[largest].value, 1)
    return counts


def make_people(
    questions: Questions, estimates: Sequence[Estimate], plan: Plan, rng: np.random.Generator, progress: Progress
) -> Rows:
    counts, days, minutes = cell_counts(questions, estimates), int(plan.options["days"]), plan.domain.minutes
    people, _ = people_to_make(counts.sum(), plan)
    sizes = np.diff(np.rint(np.cumsum(counts) * people / counts.sum()), prepend=0).astype(int).tolist()
    # The pool is shared out over the groups, and is smaller where each candidate has many days.
    pool_size = max(_SMALLEST_POOL, round(_POOL * min(7 / days, 1) / np.sqrt(np.count_nonzero(sizes))))
    pool_size = min(pool_size, _POOL_A_PERSON * (people + 1))
    rates = np.empty((sum(sizes), days, minutes), np.float32)
    moving = np.empty(rates.shape, bool)
    about: list[Mapping[str, str]] = []

    def measure(pool: Candidates) -> dict[str, Floats]:
        progress(len(about) / len(rates), None)
        tables = (_as_days(*lived, questions) for lived in _lived(pool, plan))
        values = np.hstack([[each.of(table) for each in questions.measures] for table in tables])
        return dict(zip(questions.names, values, strict=True))

    for cell, size in zip(questions.groups.cells, sizes, strict=True):
        if size:
            goal = Goal(size, questions, [each for each in estimates if each.group == group_name(cell)])
            for own_rates, own_moving in _lived(fit(goal, pool_size, days, measure, rng), plan):
                made = slice(len(about), len(about) + len(own_rates))
                rates[made], moving[made] = own_rates, own_moving
                about += [cell] * len(own_rates)
    person, day, minute = np.indices(rates.shape, np.int32).reshape(3, -1)
    activity = unbroken_activity(moving.reshape(len(rates), -1)).ravel() if questions.needs_activity else None
    return Rows(person, day, minute, plan.domain.clip(rates.ravel().astype(float)), activity, about)


def _lived(candidates: Candidates, plan: Plan) -> Iterator[tuple[Floats, Flags]]:
    _, days, _ = candidates.details.shape
    step = max(1, _DAYS_AT_ONCE * 1440 // (days * plan.domain.minutes))
    for first in range(0, len(candidates), step):
        rates, moving = live(candidates[first : first + step], plan.domain)
        yield plan.domain.clip(rates), moving


def _as_days(rates: Floats, moving: Flags, questions: Questions) -> Days:
    people, days, minutes = rates.shape
    activity: Ints = np.broadcast_to(np.int8(UNKNOWN), (people * days, minutes))
    if questions.needs_activity:
        activity = unbroken_activity(moving.reshape(people, -1)).reshape(activity.shape)
    return Days(rates.reshape(-1, minutes), np.repeat(np.arange(people), days), people, questions.threshold, activity)
