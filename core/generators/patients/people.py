"""New people for every group, from the estimates. Post-processing: no reading is seen here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...data.activity import UNKNOWN, activity_of
from ...data.clock import MINUTES_A_DAY
from ...data.person_days import PersonDays
from ...questions.estimates import PEOPLE, Estimate, Figures, of_group
from ...questions.groups import Groups, group_name
from ...questions.request import Request
from ...signals.measure import figures_read
from ...signals.minutes import Minutes
from ...signals.registry import MINUTE_FIGURES
from ...signals.summarising import figures_of
from ..base import Plan, Progress, Rows
from ..invented.size import days_to_make, makes_every_day, people_to_make
from .candidates import Candidates, Lives
from .daily import daily_figures
from .day_model import fitted_model
from .fitting import Goal, fit

_POOL, _SMALLEST_POOL, _POOL_A_PERSON = 480, 150, 25
_MINUTES_AT_ONCE = 128 * MINUTES_A_DAY  # fits the processor's cache


def cell_counts(table: Groups, estimates: Sequence[Estimate]) -> Floats:
    """Each cell's noisy count. A cell that noise alone could have filled gets nobody, unless that leaves no cell."""
    counted = {each.group: each for each in estimates if each.measure == PEOPLE}
    cells = [counted[group_name(cell)] for cell in table.cells]
    counts = np.array([cell.value or 0.0 for cell in cells])
    told = np.where([cell.vague for cell in cells], 0, counts)
    return told if told.any() else np.where(np.arange(len(cells)) == counts.argmax(), max(counts.max(), 1), 0)


def _sizes(table: Groups, estimates: Sequence[Estimate], people: int) -> list[int]:
    counts = cell_counts(table, estimates)
    return np.diff(np.rint(np.cumsum(counts) * people / counts.sum()), prepend=0).astype(int).tolist()


def make_people(
    request: Request, estimates: Sequence[Estimate], plan: Plan, rng: np.random.Generator, progress: Progress
) -> Rows:
    (first, *others), days = request.grouping.tables, days_to_make(plan)
    people, _ = people_to_make(cell_counts(first, estimates).sum(), plan)
    sizes = _sizes(first, estimates, people)
    # The pool is shared out over the groups, and is smaller where each candidate has many days.
    pool_size = max(_SMALLEST_POOL, round(_POOL * min(7 / days, 1) / np.sqrt(np.count_nonzero(sizes))))
    pool_size = min(pool_size, _POOL_A_PERSON * (people + 1))
    chosen: list[Candidates] = []
    about: list[Mapping[str, str]] = []
    daily: list[PersonDays] = []

    def measure(known: Figures, pool: Candidates) -> dict[str, Floats]:
        progress(len(about) / people, None)
        table = _daily(pool, plan, request, known)
        if request.needs_readings:
            from_minutes = PersonDays.concat([_as_days(lives, plan, request) for lives in _lived(pool, plan)])
            table = replace(table, figures={**table.figures, **from_minutes.figures})
        return {each.name: each.of(table) for each in request.measures}

    for cell, size in zip(first.cells, sizes, strict=True):
        if size:
            goal = Goal(size, request, of_group(estimates, group_name(cell)))
            chosen.append(fit(goal, pool_size, days, partial(measure, goal.figures), rng))
            daily.append(_daily(chosen[-1], plan, request, goal.figures))
            about += [cell] * size
    for table in others:
        drawn = rng.permutation(np.repeat(np.arange(len(table.cells)), _sizes(table, estimates, people)))
        about = [{**own, **table.cells[place]} for own, place in zip(about, drawn, strict=True)]
    if not request.needs_readings:
        none = np.zeros(0, np.int32)
        return Rows(none, none, none, np.zeros(0), about=about, daily=PersonDays.concat(daily))
    rows = _as_rows((lives for group in chosen for lives in _lived(group, plan)), plan, request, about)
    return replace(rows, daily=PersonDays.concat(daily)) if request.daily_measures else rows


def _daily(candidates: Candidates, plan: Plan, request: Request, known: Figures) -> PersonDays:
    person, day = candidates.attended(fitted_model(), every_day=makes_every_day(plan))
    return PersonDays.unnamed(len(candidates), person, day, daily_figures(request, known, candidates, person, day))


def _lived(candidates: Candidates, plan: Plan) -> Iterator[Lives]:
    step = max(1, _MINUTES_AT_ONCE // (candidates.days * plan.domain.minutes))
    for first in range(0, len(candidates), step):
        some = candidates[first : first + step]
        yield Lives(some, fitted_model(), plan.domain.minutes, every_day=makes_every_day(plan))


def _as_days(lives: Lives, plan: Plan, request: Request) -> PersonDays:
    """Just what the file would show of these people, gaps and missed days included."""
    activity: Ints = np.broadcast_to(np.int8(UNKNOWN), lives.worn.shape)
    if request.needs_activity:
        activity = activity.copy()
        activity[lives.worn] = _activity(lives)
    rates = np.where(lives.worn, plan.domain.clip(lives.rates), np.nan)
    names = [name for name in figures_read(request.measures) if name in MINUTE_FIGURES]
    figures = figures_of(Minutes(rates, request.threshold, activity), names)
    return PersonDays.unnamed(lives.people, lives.person, lives.day, figures)


def _as_rows(groups: Iterable[Lives], plan: Plan, request: Request, about: Sequence[Mapping[str, str]]) -> Rows:
    parts, activity, people = [], [], 0
    for lives in groups:
        rate = plan.domain.clip(lives.rates[lives.worn].astype(float))
        parts.append((people + lives.person, lives.day, lives.worn, rate))
        people += lives.people
        if request.needs_activity:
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
