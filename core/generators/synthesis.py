"""The one way to run a generator: strips ids, bounds each unit, and attaches the guarantee."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..data.batched import Taken
from ..data.clock import ALIGNED_DAY, MINUTES_A_DAY
from ..data.person_days import PersonDays
from ..data.readings import Readings
from ..errors import InputError, SynthesisError
from ..privacy.domain import Domain
from ..privacy.guarantee import Guarantee
from ..privacy.randomness import Randomness
from ..questions.estimates import Estimate
from ..questions.measuring import respondents
from ..questions.respondents import Respondents
from ..signals.measure import figures_read
from ..signals.summarising import summarise
from .base import Parameters, Rows
from .setting import Setting

DEVICE_VARIABLE = "PULSEVEIL_DEVICE"
NEW_ID_PREFIX = "synthetic-"  # marks people who match no source id

# As `RunProgress`, with previews as Readings.
Observer = Callable[[float, Callable[[], Readings] | None], None]


@dataclass(frozen=True, kw_only=True)
class Synthesis:
    readings: Readings
    guarantee: Guarantee
    device: str
    seconds: float  # fitting and sampling alone
    notes: tuple[str, ...] = ()
    estimates: tuple[Estimate, ...] = ()

    @property
    def rows(self) -> int:
        """Of heart rates or, where there are none, of days."""
        return len(self.readings) or len(self.readings.daily or ())

    def facts(self, seed: int, selection_notes: tuple[str, ...]) -> dict[str, Any]:
        """A trial described for the steward. It holds the seed, so it is never for recipients."""
        how = {"device": self.device, "seconds": self.seconds, "seed": seed, "rows": self.rows}
        answers = {"estimates": [each.row() for each in self.estimates]} if self.estimates else {}
        return self.guarantee.to_json() | how | answers | {"notes": [*selection_notes, *self.notes]}


def synthesise(
    readings: Readings | PersonDays,
    setting: Setting,
    randomness: Randomness,
    *,
    observer: Observer | None = None,
    device: str | None = None,
    domain: Domain | None = None,
) -> Synthesis:
    """Run a generator on one day or, under the unit `person`, on any number of days.

    The output keeps the input's ids and date, except under `person`: new people, from 2000-01-01.
    """
    (synthesis,) = synthesise_together(readings, setting, [randomness], observer=observer, device=device, domain=domain)
    return synthesis


def synthesise_together(
    readings: Readings | PersonDays,
    setting: Setting,
    sources: Sequence[Randomness],
    *,
    observer: Observer | None = None,
    device: str | None = None,
    domain: Domain | None = None,
) -> list[Synthesis]:
    """As `synthesise`, once for each of `sources`. Each has its own guarantee, and an equal share of the time."""
    params = setting.parameters(people=len(readings.ids), device=device or _default_device(), domain=domain)
    rows: Rows | PersonDays
    as_readings: Callable[[Rows], Readings]
    if params.unit.covers_person:
        rows, as_readings = replace(person_days_of(readings, setting), ids=("",) * len(readings.ids)), as_new_people
    else:
        assert isinstance(readings, Readings)
        as_readings = partial(_labelled, readings.ids, _only_day(readings))
        rows = _private_rows(readings, params)
    repeatable = all(randomness.repeatable for randomness in sources)
    watching = 0.0

    def progress(share: float, preview: Callable[[], Rows] | None) -> None:
        nonlocal watching
        if observer:
            began = time.perf_counter()
            observer(share, (lambda: as_readings(preview())) if preview and repeatable else None)
            watching += time.perf_counter() - began

    setting.generator.warm_up()
    started = time.perf_counter()
    outputs = setting.generator.generate_together(rows, params, sources, progress)
    seconds = time.perf_counter() - started - watching
    del rows  # labelling the output needs as much memory again
    within_budget = all(output.epsilon <= params.epsilon and output.delta <= params.delta for output in outputs)
    if not setting.generator.reference and not within_budget:
        raise SynthesisError(
            f"{setting.generator.name} spent more than was asked, so its result was discarded. Please report this."
        )
    return [
        Synthesis(
            readings=as_readings(output.rows),
            guarantee=replace(setting.guarantee(len(readings.ids)), epsilon=output.epsilon, delta=output.delta),
            device=output.device,
            seconds=seconds / len(outputs),
            notes=output.notes,
            estimates=output.estimates,
        )
        for output in outputs
    ]


def seeds_together(setting: Setting, people: int) -> range:
    """The numbers of seeds for which `synthesise_together` pays on this machine."""
    return setting.generator.seeds_together(setting.parameters(people=people, device=_default_device()))


def person_days_of(data: Readings | Taken | PersonDays, setting: Setting) -> PersonDays:
    """The table that a generator which takes questions is handed."""
    assert setting.request
    if isinstance(data, PersonDays):
        return data
    if isinstance(data, Taken):
        return PersonDays.concat([person_days_of(batch, setting) for batch in data.batches()])
    figures = figures_read(setting.request.measures)
    return summarise(data, figures, setting.request.threshold, setting.parameters(people=0).domain)


def respondents_of(data: Readings | Taken | PersonDays, setting: Setting) -> Respondents:
    """The people who have a day, as such a generator measures them. For many quick trials."""
    assert setting.request
    return respondents(setting.request, person_days_of(data, setting))


def _default_device() -> str:
    return os.environ.get(DEVICE_VARIABLE) or "auto"


def _private_rows(readings: Readings, params: Parameters) -> Rows:
    """Without the date, and without what else is known of a person, which no smaller unit can protect."""
    units = params.unit.rows(readings)
    minute = units.unix_minute % MINUTES_A_DAY
    if np.any(minute >= params.domain.minutes):
        raise ValueError("the readings do not fit the Domain's day")
    rate = params.domain.clip(np.nan_to_num(units.rate))  # a NaN would pass through clipping and void every bound
    return Rows.one_day(units.person.astype(np.int64), minute, rate)


def _only_day(readings: Readings) -> int:
    if not len(readings):
        return ALIGNED_DAY
    if readings.day.max() != (day := int(readings.day.min())):
        raise InputError("This generator works on one day. Choose a date or a study day.")
    return day


def as_new_people(rows: Rows) -> Readings:
    ids = tuple(f"{NEW_ID_PREFIX}{number + 1}" for number in range(len(rows.about)))
    daily = rows.daily and replace(rows.daily, ids=ids, day=ALIGNED_DAY + rows.daily.day)
    return _labelled(ids, ALIGNED_DAY, rows).with_daily(daily)


def _labelled(ids: Sequence[str], first_day: int, rows: Rows) -> Readings:
    minute = (first_day + rows.day.astype(np.int64)) * MINUTES_A_DAY + rows.minute
    return Readings.of(
        ids, rows.person, minute * 60, rows.rate, rows.activity, dict(zip(ids, rows.about, strict=False))
    )
