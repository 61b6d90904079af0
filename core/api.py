"""The public functions. Tables are pandas frames with the columns Id, Rate and Unix_Min."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .data.activity import ACTIVE, UNKNOWN
from .data.clock import parse_day
from .data.days import VALID_DAY_MINUTES, summarise_days
from .data.readings import Readings
from .data.selection import DayChoice, select
from .errors import InputError
from .evaluation.score_report import score_report
from .evaluation.scores import Scoring
from .generators import synthesis
from .generators.setting import Setting
from .importing.activity import with_activity
from .importing.importer import ReadOptions, add_people, read_files
from .importing.parsing.cells import clean_id
from .importing.parsing.times import LOCAL, Times
from .importing.reader import Part, Signal
from .privacy.randomness import SeededRandomness, checked_seed
from .questions.groups import Groups, declared_text, stated_columns
from .signals.own import NONE
from .text import for_command

_COLUMNS = ["Id", "Rate", "Unix_Min"]


def read(
    *paths: str | os.PathLike[str],
    timezone: str | None = None,
    date_order: str | None = None,
    person_column: str | Sequence[str] = (),
    time_column: str | Sequence[str] = (),
    rate_column: str | Sequence[str] = (),
    id_from: str | None = None,
    person_id: str | None = None,
    activity: bool = True,
    about: str | os.PathLike[str] | None = None,
    about_id: str | None = None,
    decimal_mark: str | None = None,
    group: str | Sequence[str] = (),
    covariate: str | Sequence[str] = (),
    event: str | None = None,
) -> pd.DataFrame:
    """Read files, folders or zips. What was read and dropped is in the table's `attrs["notes"]`.

    The columns of `about` that `group`, `covariate` and `event` name, or else all, go to `attrs["about"]`.
    """
    columns = stated_columns(_several(group), _several(covariate), event)
    if (columns or about_id) and about is None:
        raise InputError("There is no table of people to take those columns from. Give one with about=.")
    options = ReadOptions(
        timezone=timezone,
        date_order=date_order,
        person_column=_several(person_column),
        time_column=_several(time_column),
        rate_column=_several(rate_column),
        id_from=id_from,
        person_id=None if person_id is None else str(person_id),
        activity=activity,
        daily=(NONE,),  # the table holds heart rates alone
    )
    imported = read_files([Path(path) for path in paths], options)
    if about is not None:
        imported = add_people(
            imported, Path(about), columns, about_id, decimal_mark, date_order=date_order, keep_all=not columns
        )
    table = _table(imported.readings)
    declared = {
        "groups": Groups.of(_several(group)).text,
        "covariates": declared_text(_several(covariate)),
        "event": event,
    }
    table.attrs.update({name: text for name, text in declared.items() if text})  # as those options take them
    table.attrs["clock_unknown"] = imported.clock_unknown
    table.attrs["notes"] = [for_command(note) for note in imported.notes]
    table.attrs["reading_choices"] = list(imported.reading_choices)
    return table


def synthesise(
    table: pd.DataFrame,
    *,
    generator: str,
    epsilon: float,
    seed: int,
    delta: float | None = None,
    unit: str | None = None,
    options: Mapping[str, object] | None = None,
    day: str | None = None,
    study_day: int | None = None,
    people: Sequence[str] = (),
    min_minutes: int = VALID_DAY_MINUTES,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A trial, and the facts that `synth --json` prints. It is no release: the seed undoes its noise."""
    setting = Setting.of(generator, epsilon, delta=delta, unit=unit, options=options)
    readings, choice = _readings(table), _day_choice(day, study_day, people, min_minutes)
    setting.check_data(readings, clock_unknown=table.attrs.get("clock_unknown", False))
    selection = select(
        summarise_days(readings), choice, all_days=setting.generator.makes_new_people, daily=readings.daily
    )
    made = synthesis.synthesise(selection.take(readings), setting, SeededRandomness(checked_seed(seed)))
    return _table(made.readings), made.facts(seed, selection.notes)


def score(
    raw: pd.DataFrame,
    synthetic: pd.DataFrame,
    *,
    pif: float = Scoring.pif,
    weight: float = Scoring.weight,
    threshold: float = Scoring.threshold,
    minutes: str = Scoring.minutes,
    day: str | None = None,
    study_day: int | None = None,
    people: Sequence[str] = (),
    min_minutes: int = VALID_DAY_MINUTES,
) -> dict[str, Any]:
    """What `score --json` prints."""
    scoring = Scoring(pif=pif, weight=weight, threshold=threshold, minutes=minutes)
    return score_report(_readings(raw), _readings(synthetic), _day_choice(day, study_day, people, min_minutes), scoring)


def _several(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(map(str, names))


def _day_choice(day: str | None, study_day: int | None, people: Sequence[str], min_minutes: int) -> DayChoice:
    named = tuple(map(clean_id, _several(people)))
    date = None if day is None else parse_day(day)
    return DayChoice(day=date, study_day=study_day, people=named, min_minutes=min_minutes)


def _table(readings: Readings) -> pd.DataFrame:
    ids = np.array(readings.ids, dtype=object)[readings.person]
    table = pd.DataFrame(dict(zip(_COLUMNS, (ids, readings.rate, readings.unix_minute), strict=True)))
    if readings.activity is not None:
        table["Active"] = np.where(readings.activity == UNKNOWN, np.nan, readings.activity == ACTIVE)
    if readings.about:
        table.attrs["about"] = {name: dict(own) for name, own in readings.about.items()}
    return table


def _readings(table: pd.DataFrame) -> Readings:
    if missing := [name for name in _COLUMNS if name not in table.columns]:
        raise InputError(f"The table has no column {missing[0]}. It needs {', '.join(_COLUMNS)}.")
    rate, minute = (pd.to_numeric(table[name], errors="coerce").to_numpy(float) for name in _COLUMNS[1:])
    if table["Id"].isna().any() or not np.isfinite(rate + minute).all():
        raise InputError("The table has cells that are empty, infinite or not numbers. Drop those rows first.")
    person, ids = pd.factorize(table["Id"].astype(str))
    ids = [clean_id(name) for name in ids]
    about = {
        clean_id(str(name)): {k: str(v) for k, v in own.items()} for name, own in table.attrs.get("about", {}).items()
    }
    readings = Readings.of(ids, person, np.floor(minute) * 60, rate, about=about)
    if "Active" not in table.columns:
        return readings
    active, times = pd.to_numeric(table["Active"], errors="coerce"), Times.from_seconds(minute * 60, LOCAL)
    part = Part(
        format="", times=times, rate=active.to_numpy(float), signal=Signal.ACTIVE, ids=tuple(ids), person=person
    )
    return with_activity(readings, [part])[0]
