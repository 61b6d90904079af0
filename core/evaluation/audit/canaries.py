"""Worst-case neighbouring datasets in a generator's own unit, and the statistics that might tell them apart."""

from dataclasses import replace
from typing import assert_never

import numpy as np

from ...arrays import Floats
from ...data.clock import ALIGNED_DAY, MINUTES_A_DAY, SECONDS_A_DAY
from ...data.curves import TACHYCARDIA_BPM
from ...data.person_days import PersonDays
from ...data.readings import Readings
from ...generators.setting import Setting
from ...privacy.domain import Domain
from ...privacy.units import Unit
from ...questions.columns import Column
from .game import Neighbours

TINY_DOMAIN = Domain(minutes=4, bin_width=60)
_CANARY_MINUTE = TINY_DOMAIN.minutes - 1  # nobody else has a reading then
_OTHER, _CANARY = "1", "2"
# A canary larger than a unit may count for, so that a missing clip, collapse or cap shows.
_BEYOND_BOUND_BPM = 200
_READINGS_A_MINUTE = 6
_DAYS_A_PERSON = 5

Row = tuple[str, int, int, float]  # id, day, minute, rate


def neighbours(setting: Setting) -> list[Neighbours]:
    params = setting.parameters(people=2)
    low, high = params.domain.min_bpm, params.domain.max_bpm
    resting = (_OTHER, "3") if setting.unit.covers_person else (_OTHER, _CANARY)
    calm: list[Row] = [
        (name, 0, minute, low + (0.15 + 0.02 * minute) * params.domain.width)
        for name in resting
        for minute in range(_CANARY_MINUTE)
    ]
    # Who has data on the day is public unless the unit is a person, so the roster is then the same on both sides.
    roster = () if setting.unit.covers_person else resting

    def pair(words: str, without: list[Row], with_canary: list[Row]) -> Neighbours:
        tables = (_with_daily(_table(rows, roster), setting) for rows in (without, with_canary))
        return Neighbours(words, *(_with_facts(table, setting) for table in tables))

    if setting.generator.replaces_values:
        # The claim is for a whole reading, whatever smaller difference the noise was scaled to.
        ends = (low - _BEYOND_BOUND_BPM, high + _BEYOND_BOUND_BPM)
        one, other = ([*calm, (_CANARY, 0, _CANARY_MINUTE, rate)] for rate in ends)
        return [pair("one reading's value raised from the lower bound to the upper", one, other)]
    beyond = _outlier(setting.unit, high + _BEYOND_BOUND_BPM)
    words = f"{setting.unit.phrase}, far above the upper bound, added to"
    among_others = pair(f"{words} two resting people", calm, calm + beyond)
    if setting.unit.covers_person:
        return [among_others, pair(f"{words} an empty table", [], beyond)]
    # At the bound itself, a row would fall now to one of PATE's bands and now to the next, which hides part of it.
    within = _outlier(setting.unit, high - 0.1 * params.domain.width)
    return [among_others, pair(f"{setting.unit.phrase}, near the upper bound, added to an empty table", [], within)]


def _outlier(unit: Unit, rate: float) -> list[Row]:
    match unit:
        case Unit.READING:
            return [(_CANARY, 0, _CANARY_MINUTE, rate)]
        case Unit.MINUTE:
            return [(_CANARY, 0, _CANARY_MINUTE, rate)] * _READINGS_A_MINUTE
        case Unit.PERSON:
            minutes = range(TINY_DOMAIN.minutes)
            return [(_CANARY, day, minute, rate) for day in range(_DAYS_A_PERSON) for minute in minutes]
        case _:
            assert_never(unit)


def _table(rows: list[Row], roster: tuple[str, ...]) -> Readings:
    seconds = [(ALIGNED_DAY + day) * SECONDS_A_DAY + minute * 60 for _, day, minute, _ in rows]
    table = Readings.from_columns([row[0] for row in rows], seconds, [row[3] for row in rows])
    return Readings.concat([table, Readings.of(roster, [], [], [])])


def _with_daily(table: Readings, setting: Setting) -> Readings:
    """Each daily figure that the request reads. The others lie low; the canary is beyond the range, and rises."""
    if not (measures := setting.request.daily_measures if setting.request else ()) or not table.ids:
        return table
    person, day = np.unique([table.person, table.day], axis=1)
    share = np.where(np.array(table.ids)[person] == _CANARY, 2.0 + day - ALIGNED_DAY, 0.05)
    figures = {each.name: each.range[0] + share * (each.range[1] - each.range[0]) for each in measures}
    return table.with_daily(PersonDays(table.ids, person.astype(np.int32), day, figures, [{}] * len(table.ids)))


def _with_facts(table: Readings, setting: Setting) -> Readings:
    """In each column that the request reads, the canary is at one end and the others at the other."""
    facts = setting.request.facts if setting.request else ()
    about = {name: {each.name: _fact(each, name == _CANARY) for each in facts} for name in table.ids}
    return replace(table, about=about) if facts else table


def _fact(column: Column, is_canary: bool) -> str:
    if column.is_date:
        return "2"  # a study day, so that the canary has days on both sides
    if column.range:
        return str(column.range.high if is_canary else column.range.low)
    return column.categories[-2 if is_canary else 0]


def describe(output: Readings | None) -> dict[str, float]:
    """What a recipient could compute from an output. None is a run that failed, which is an outcome too."""
    table = Readings.concat([]) if output is None else output
    own = table.person == (table.ids.index(_CANARY) if _CANARY in table.ids else -1)
    late = table.unix_minute % MINUTES_A_DAY == _CANARY_MINUTE
    parts = {
        "": table.rate,
        " of the canary's person": table.rate[own],
        " in the canary's minute": table.rate[late],
        " of the canary's person and minute": table.rate[own & late],
    }
    found = {f"{name}{where}": value for where, rates in parts.items() for name, value in _summary(rates).items()}
    daily = np.nan_to_num([*table.daily.figures.values()]) if table.daily else np.zeros(1)
    found |= {"the highest daily figure": daily.max(), "the mean daily figure": daily.mean()}
    return found | {"the number of people": len(table.ids), "whether the run failed": output is None}


def _summary(rates: Floats) -> dict[str, float]:
    some = rates if len(rates) else np.zeros(1)
    return {
        "the highest rate": some.max(),
        "the lowest rate": some.min(),
        "the mean rate": some.mean(),
        "the number of rows": len(rates),
        "the number of high rates": np.count_nonzero(rates > TACHYCARDIA_BPM),
        "the number of very high rates": np.count_nonzero(rates > TACHYCARDIA_BPM + TINY_DOMAIN.bin_width),
    }
