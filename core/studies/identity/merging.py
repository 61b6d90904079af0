"""Making one person of ids that have the same readings, and remembering who became whom."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import combinations
from sqlite3 import Connection

import numpy as np

from ...data.batched import Batched
from ...data.readings import Readings, id_order
from ...errors import InputError
from ...text import listed
from .spelling import id_key


def circles_of(same: Mapping[str, list[str]], charged: Collection[str]) -> list[list[str]]:
    """Group the ids that are one person. The id to keep comes first: a charged one, so that its spending stays."""
    pairs = {frozenset((person, other)) for person, others in same.items() for other in others}
    circles = []
    for person, others in same.items():
        # Otherwise adding one person's rows could join two others, and change both.
        if apart := next((two for two in combinations(others, 2) if frozenset(two) not in pairs), None):
            raise InputError(
                f"{person} has the readings of both {listed(apart)}, which differ from each other, so nothing was "
                "merged. Give each person one id in the files."
            )
        circles.append({person, *others})
    for person in {each for circle in circles for each in circle}:
        joined = [circle for circle in circles if person in circle]
        circles = [*(circle for circle in circles if person not in circle), set[str]().union(*joined)]
    for circle in circles:
        if len(paying := sorted(each for each in circle if each in charged)) > 1:
            raise InputError(
                f"{listed(paying)} have the same readings and have each been charged, so they cannot be merged. "
                "Leave them out."
            )
    return sorted(sorted(circle, key=lambda each: (each not in charged, id_order(each))) for circle in circles)


def merged(everyone: Batched, circles: list[list[str]]) -> Batched:
    parts = []
    for ids in circles:
        about = {column: cell for each in reversed(ids) for column, cell in everyone.about.get(each, {}).items()}
        seen = np.zeros(0, np.int64)
        for own in (everyone.only([each]).whole() for each in ids if each in everyone.ids):
            new = own.where(~np.isin(own.second, seen))
            seen = np.union1d(seen, new.second)
            renamed = Readings.of(ids[:1], new.person, new.second, new.rate, new.activity, {ids[0]: about})
            parts.append(renamed.with_daily(own.daily and replace(own.daily, ids=(ids[0],))))
    return everyone.only(set(everyone.ids).difference(*circles)).plus(Readings.concat(parts))


def record_merges(db: Connection, study: int, circles: list[list[str]]) -> None:
    rows = ((study, person, kept) for kept, *others in circles for person in others)
    db.executemany("REPLACE INTO merged_ids VALUES (?, ?, ?)", rows)


def ids_of(db: Connection, study: int, person: str) -> list[str]:
    """The id that now holds this person's readings, and then those that were merged into it."""
    rows = db.execute("SELECT person, kept FROM merged_ids WHERE study = ?", (study,)).fetchall()
    kept = next((kept for other, kept in rows if id_key(other) == id_key(person)), person)
    return [kept, *(other for other, its in rows if id_key(its) == id_key(kept))]
