"""New people for every group, from the estimates. Post-processing: no reading is seen here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ...arrays import Floats, Ints
from ...data.activity import UNKNOWN, activity_of
from ...data.clock import MINUTES_A_DAY
from ...measures.days import Days
from ...questions.estimates import PEOPLE, Estimate, is_noise
from ...questions.groups import group_name
from ...questions.questions import Questions
from ..base import Plan, Progress, Rows
from ..invented.size import days_to_make, makes_every_day, people_to_make
from .candidates import Candidates, Lives
from .day_model import fitted_model
from .fitting import Goal, fit

_POOL, _SMALLEST_POOL, _POOL_A_PERSON = 320, 150, 25
_MINUTES_AT_ONCE = 128 * MINUTES_A_DAY  # fits the processor's cache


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
    counts, days = cell_counts(questions, estimates), days_to_make(plan)
    people, _ = people_to_make(counts.sum(), plan)
    sizes = np.diff(np.rint(np.cumsum(counts) * people / counts.sum()), prepend=0).astype(int).tolist()
    # The pool is shared out over the groups, and is smaller where each candidate has many days.
    pool_size = max(_SMALLEST_POOL, round(_POOL * min(7 / days, 1) / np.sqrt(np.count_nonzero(sizes))))
    pool_size = min(pool_size, _POOL_A_PERSON * (people + 1))
    chosen: list[Candidates] = []
    about: list[Mapping[str, str]] = []

    def measure(pool: Candidates) -> dict[str, Floats]:
        progress(len(about) / people, None)
        tables = (_as_days(lives, plan, questions) for lives in _lived(pool, plan))
        values = np.hstack([[each.of(table) for each in questions.measures] for table in tables])
        return dict(zip(questions.names, values, strict=True))

    for cell, size in zip(questions.groups.cells, sizes, strict=True):
        if size:
            goal = Goal(size, questions, [each for each in estimates if each.group == group_name(cell)])
            chosen.append(fit(goal, pool_size, days, measure, rng))
            about += [cell] * size
    return _as_rows((lives for group in chosen for lives in _lived(group, plan)), plan, questions, about)


def _lived(candidates: Candidates, plan: Plan) -> Iterator[Lives]:
    step = max(1, _MINUTES_AT_ONCE // (candidates.days * plan.domain.minutes))
    for first in range(0, len(candidates), step):
        some = candidates[first : first + step]
        yield Lives(some, fitted_model(), plan.domain.minutes, every_day=makes_every_day(plan))


def _as_days(lives: Lives, plan: Plan, questions: Questions) -> Days:
    """Just what the file would show of these people, gaps and missed days included."""
    activity: Ints = np.broadcast_to(np.int8(UNKNOWN), lives.worn.shape)
    if questions.needs_activity:
        activity = activity.copy()
        activity[lives.worn] = _activity(lives)
    rates = np.where(lives.worn, plan.domain.clip(lives.rates), np.nan)
    return Days(rates, lives.person, lives.people, questions.threshold, activity)


def _as_rows(groups: Iterable[Lives], plan: Plan, questions: Questions, about: Sequence[Mapping[str, str]]) -> Rows:
    parts, activity, people = [], [], 0
    for lives in groups:
        rate = plan.domain.clip(lives.rates[lives.worn].astype(float))
        parts.append((people + lives.person, lives.day, lives.worn, rate))
        people += lives.people
        if questions.needs_activity:
            activity.append(_activity(lives))
    person, day, worn, rate = map(np.concatenate, zip(*parts, strict=True))
    parts.clear()  # tens of megabytes
    person, day, minute = (
        np.broadcast_to(each.astype(np.int32), worn.shape)[worn]
        for each in (person[:, None], day[:, None], np.arange(plan.domain.minutes))
    )
    states = np.concatenate(activity) if activity else None
    return Rows(person, day, minute, rate, states, about)


def _activity(lives: Lives) -> Ints:
    """Of each minute worn."""
    # All on one clock, with a free day between people, so that nobody's rest runs on into another's.
    day = lives.person * (lives.day.max() + 2) + lives.day
    minute = (MINUTES_A_DAY * day[:, None] + np.arange(lives.worn.shape[1]))[lives.worn]
    return activity_of(minute, lives.moving[lives.worn])
