"""New people for every group, from the estimates. Post-processing: no reading is seen here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...data.activity import UNKNOWN, activity_of
from ...data.clock import ALIGNED_DAY, MINUTES_A_DAY
from ...data.person_days import PersonDays
from ...questions.estimates import PEOPLE, Estimate, Figures, of_group
from ...questions.estimating import Findings
from ...questions.groups import Groups, group_name
from ...questions.request import Request
from ...signals.measure import figures_read
from ...signals.minutes import Minutes
from ...signals.registry import MINUTE_FIGURES
from ...signals.summarising import figures_of
from ..base import Parameters, Rows, RunProgress
from ..invented.size import days_to_make, makes_every_day, people_to_make
from .candidates import Candidates, Lives
from .daily import daily_figures
from .day_model import fitted_model
from .fitting import Fitted, Goal, fit
from .joining import Joining
from .windows import Calendar

_POOL, _SMALLEST_POOL, _POOL_A_PERSON = 480, 150, 25
_MINUTES_AT_ONCE = 128 * MINUTES_A_DAY  # fits the processor's cache
_SHIFT_BPM = 3  # where a change sets in, for each unit of a candidate's last score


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
    request: Request, findings: Findings, params: Parameters, rng: np.random.Generator, progress: RunProgress
) -> Rows:
    first, estimates, days = request.grouping.tables[0], findings.estimates, days_to_make(params)
    people, _ = people_to_make(cell_counts(first, estimates).sum(), params)
    sizes, calendar = _sizes(first, estimates, people), Calendar.of(request, days)
    # The pool is shared out over the groups, and is smaller where each candidate has many days.
    pool_size = max(_SMALLEST_POOL, round(_POOL * min(7 / days, 1) / np.sqrt(np.count_nonzero(sizes))))
    pool_size = min(pool_size, _POOL_A_PERSON * (people + 1))
    cells: list[tuple[Goal, Fitted]] = []
    groups: list[Mapping[str, str]] = []

    def measure(known: Figures, pool: Candidates) -> dict[str, Floats]:
        progress(len(groups) / people, None)
        table = _daily(pool, params, request, known, calendar)
        if request.needs_readings:
            from_minutes = PersonDays.concat(
                [_as_days(lives, params, request) for lives in _lived(pool, params, calendar)]
            )
            table = replace(table, figures={**table.figures, **from_minutes.figures})
        table = replace(table, day=ALIGNED_DAY + table.day, about=[calendar.about] * len(pool))
        return {each.name: each.of(table) for each in request.measures if each.figures}

    for cell, size in zip(first.cells, sizes, strict=True):
        if size:
            goal = Goal(size, request, of_group(estimates, group_name(cell)), findings.scales)
            cells.append((goal, fit(goal, pool_size, days, partial(measure, goal.figures), rng)))
            groups += [cell] * size
    places, facts = Joining(request, findings, [fitted for _, fitted in cells], rng).people(groups)
    about = [{**own, **calendar.about} for own in facts]
    chosen = [(goal.figures, fitted.pool[own]) for (goal, fitted), own in zip(cells, places, strict=True)]
    daily = PersonDays.concat([_daily(group, params, request, known, calendar) for known, group in chosen])
    if not request.needs_readings:
        none = np.zeros(0, np.int32)
        return Rows(none, none, none, np.zeros(0), about=about, daily=daily)
    rows = _as_rows((lives for _, group in chosen for lives in _lived(group, params, calendar)), params, request, about)
    return replace(rows, daily=daily) if request.daily_measures else rows


def _daily(
    candidates: Candidates, params: Parameters, request: Request, known: Figures, calendar: Calendar
) -> PersonDays:
    person, day = candidates.attended(fitted_model(), every_day=makes_every_day(params))
    figures = daily_figures(request, known, candidates, person, day, calendar.is_after[day])
    if not (figures or request.needs_readings):  # facts alone were asked for, but only a day makes someone count
        figures = {"wear_minutes": np.full(len(day), float(MINUTES_A_DAY))}
    return PersonDays.unnamed(len(candidates), person, calendar.days[day], figures)


def _lived(candidates: Candidates, params: Parameters, calendar: Calendar) -> Iterator[Lives]:
    step = max(1, _MINUTES_AT_ONCE // (candidates.days * params.domain.minutes))
    for first in range(0, len(candidates), step):
        some = candidates[first : first + step]
        lives = Lives(some, fitted_model(), params.domain.minutes, every_day=makes_every_day(params))
        after = calendar.is_after[lives.day]
        lives.rates[after] += np.rint(_SHIFT_BPM * some.scores[lives.person[after], -1:])
        lives.day = calendar.days[lives.day]
        yield lives


def _as_days(lives: Lives, params: Parameters, request: Request) -> PersonDays:
    """Just what the file would show of these people, gaps and missed days included."""
    activity: Ints = np.broadcast_to(np.int8(UNKNOWN), lives.worn.shape)
    if request.needs_activity:
        activity = activity.copy()
        activity[lives.worn] = _activity(lives)
    rates = np.where(lives.worn, params.domain.clip(lives.rates), np.nan)
    names = [name for name in figures_read(request.measures) if name in MINUTE_FIGURES]
    figures = figures_of(Minutes(rates, request.threshold, activity), names)
    return PersonDays.unnamed(lives.people, lives.person, lives.day, figures)


def _as_rows(groups: Iterable[Lives], params: Parameters, request: Request, about: Sequence[Mapping[str, str]]) -> Rows:
    parts, activity, people = [], [], 0
    for lives in groups:
        rate = params.domain.clip(lives.rates[lives.worn].astype(float))
        parts.append((people + lives.person, lives.day, lives.worn, rate))
        people += lives.people
        if request.needs_activity:
            activity.append(_activity(lives))
    person, day, worn, rate = map(np.concatenate, zip(*parts, strict=True))
    parts.clear()  # tens of megabytes
    person, day, minute = (
        np.broadcast_to(each.astype(np.int32), worn.shape)[worn]
        for each in (person[:, None], day[:, None], np.arange(params.domain.minutes))
    )
    states = np.concatenate(activity) if activity else None
    return Rows(person, day, minute, rate, states, about)


def _activity(lives: Lives) -> Ints:
    """Of each minute worn."""
    # All on one clock, with a free day between people, so that nobody's rest runs on into another's.
    day = lives.person * (lives.day.max() + 2) + lives.day
    minute = (MINUTES_A_DAY * day[:, None] + np.arange(lives.worn.shape[1]))[lives.worn]
    return activity_of(minute, lives.moving[lives.worn])
