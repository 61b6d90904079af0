"""Joining the daily figures of all files into one table. A person's rows depend on no one else's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...data.clock import ALIGNED_DAY, SECONDS_A_DAY
from ...data.daily import worn_column
from ...data.person_days import PersonDays
from ...data.readings import id_order, run_starts
from ...signals.measure import Measure
from ...signals.own import own_text
from ...signals.registry import MEASURES
from ...signals.signal import SampledSignal
from ...text import counted, listed
from ..cleaning import reasons
from ..matching import Matcher
from ..parsing.cells import check_people, clean_id
from ..parsing.times import LOCAL, UTC
from ..people.table import PeopleTable
from .parts import DailyPart
from .samples import summarised

_NUMBERED = "Where someone has both, study day 1 was taken to be their first day with a date."


@dataclass(frozen=True)
class JoinedDays:
    table: PersonDays  # its roster has only those with a row
    notes: tuple[str, ...]
    choices: tuple[str, ...]
    facts: PeopleTable | None


@dataclass(frozen=True)
class _Values:
    """The values of one measure or signal, from all files."""

    person: Ints
    second: Ints
    value: Floats
    worn: Floats  # NaN where its table gave none


def join_daily(files: Sequence[tuple[str, DailyPart]], first_days: Mapping[str, int]) -> JoinedDays:
    """Join the parts, which must name their people. `first_days` gives each person's first day with heart rates."""
    parts = [part for _, part in files]
    spelling = _spellings(parts, list(first_days))
    ids = tuple(sorted(set(spelling.values()), key=id_order))
    check_people(len(ids))
    place = {name: index for index, name in enumerate(ids)}
    people = [np.array([place[spelling[name]] for name in part.ids], np.int32)[part.person] for part in parts]
    seconds, shifted = _on_one_calendar(parts, people, [first_days.get(name) for name in ids])
    by_content = defaultdict(list)
    for part, person, second in zip(parts, people, seconds, strict=True):
        worn = np.broadcast_to(np.nan, len(person)) if part.worn is None else part.worn
        by_content[part.holds.label].append((part, (person, second, part.rate, worn)))
    tables, notes = [], []
    for label, own in by_content.items():
        holds, dropped = own[0][0].holds, sum((part.dropped for part, _ in own), Counter[str]())
        values = _Values(*map(np.concatenate, zip(*(columns for _, columns in own), strict=True)))
        if isinstance(holds, SampledSignal):
            table, short = summarised(holds, ids, values.person, values.second, values.value)
            left = f" Left out {counted(short, 'day')}: a day counts where {holds.valid_day}." if short else ""
        else:
            table, repeats = _one_value_a_day(holds, ids, values)
            dropped, left = dropped + repeats, ""
        tables.append(table)
        having = counted(len(table.present), "person", "people")
        notes.append(f"Read {label[0].lower()}{label[1:]}: {counted(len(table), 'day')} of {having}.{left}")
        if dropped:
            notes.append(
                f"Dropped {counted(dropped.total(), 'value')} of {label[0].lower()}{label[1:]}: {reasons(dropped)}."
            )
    table = PersonDays.joined(ids, [each for each in tables if each] or tables)
    everyone = counted(len(table.present), "person", "people")
    choices = [choice for part in parts for choice in part.choices]
    return JoinedDays(
        table.only(table.present),
        (f"Read daily figures of {everyone}, on {counted(len(table), 'person-day')}.", *_formats(files), *notes),
        tuple(dict.fromkeys([*choices, _NUMBERED] if shifted else choices)),
        _facts(parts, spelling),
    )


def _spellings(parts: Sequence[DailyPart], known: list[str]) -> dict[str, str]:
    """The person behind each id. One table may have lost the leading zeros or the case that another has."""
    found: dict[str, str] = {}
    for ids in sorted({part.ids for part in parts}):
        matcher = Matcher([*known, *found.values()])
        matched = {own: person for person, own in matcher.spellings(ids).items()}
        found |= {name: matched.get(name, name) for name in ids if name not in found}
    # Other people's ids order the tables, so the first spelling met must not be the one that is kept.
    kept = {person: person for person in known}
    for name in sorted(found):
        kept.setdefault(found[name], name)
    return {name: kept[person] for name, person in found.items()}


def _on_one_calendar(
    parts: Sequence[DailyPart], people: Sequence[Ints], first_days: Sequence[int | None]
) -> tuple[list[Ints], bool]:
    """Each part's times, with study days counted from the person's first date, and whether any were."""
    never = np.iinfo(np.int64).max
    first = np.array([never if day is None else day for day in first_days], np.int64)
    numbered = [(part.times.offset != LOCAL) & isinstance(part.holds, Measure) for part in parts]
    if not any(map(np.any, numbered)):
        return [part.times.second for part in parts], False
    for part, person, flags in zip(parts, people, numbered, strict=True):
        np.minimum.at(first, person[~flags], part.times.second[~flags] // SECONDS_A_DAY)
    shift = (np.where(first == never, ALIGNED_DAY, first) - ALIGNED_DAY) * SECONDS_A_DAY
    seconds = [
        part.times.second + flags * shift[person] for part, person, flags in zip(parts, people, numbered, strict=True)
    ]
    return seconds, bool(shift.any())


def _one_value_a_day(measure: Measure, ids: tuple[str, ...], rows: _Values) -> tuple[PersonDays, Counter[str]]:
    """Keep one of a day's rows if they all agree, and none if they differ. Also counts the rows dropped."""
    key = (rows.person.astype(np.int64) << 32) + rows.second // SECONDS_A_DAY
    order = np.argsort(key, kind="stable")
    starts = run_starts(key[order])
    value, first, sizes = rows.value[order], order[starts], np.diff(starts, append=len(order))
    agree = np.minimum.reduceat(value, starts) == np.maximum.reduceat(value, starts)
    figures = {measure.name: rows.value[first]}
    if not np.isnan(rows.worn).all():
        figures[worn_column(measure.name)] = np.fmax.reduceat(rows.worn[order], starts)
    declared = {} if measure.name in MEASURES else {measure.name: own_text(measure)}
    table = PersonDays(ids, rows.person[first], rows.second[first] // SECONDS_A_DAY, figures, [{}] * len(ids), declared)
    lost = {
        "that repeat another (same person, day and value)": int((sizes[agree] - 1).sum()),
        "that contradict another of the same person and day": int(sizes[~agree].sum()),
    }
    return table.where(agree), +Counter(lost)


def _formats(files: Sequence[tuple[str, DailyPart]]) -> Iterator[str]:
    for name in list(dict.fromkeys(part.format for _, part in files))[:50]:
        yield f"{name}: {listed(dict.fromkeys(file for file, part in files if part.format == name), most=4)}."
    yield from list(dict.fromkeys(f"Check {file}. {each}" for file, part in files for each in part.warnings))[:50]
    if any((part.times.offset == UTC).any() for _, part in files):
        yield "Times are in UTC, so days were cut at its midnight. For the wearers' own, load again with their zone."


def _facts(parts: Sequence[DailyPart], spelling: Mapping[str, str]) -> PeopleTable | None:
    rows = [row for part in parts for row in part.facts]
    if not (columns := [name for name in dict.fromkeys(name for row in rows for name in row) if name]):
        return None
    cells: dict[tuple[str, ...], list[str]] = {}
    for row in rows:
        own = [spelling.get(clean_id(row[""]), ""), *(row.get(name, "").strip() for name in columns)]
        if any(own[1:]):
            cells[tuple(own)] = own
    return PeopleTable(("Person's id", *columns), list(cells.values()))
