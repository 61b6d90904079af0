"""Recognising the same readings under another id, without keeping the readings.

A mark is a keyed 64-bit hash of one hour's, or one day's, rounded minute means. It ignores the date, the hour and the
file's format. A stretch in which the rate changes fewer than FEWEST_CHANGES times gets none: it could be found by
trying all such stretches, and two people could share it.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import pairwise
from sqlite3 import Connection

import numpy as np

from ...data.activity import UNKNOWN
from ...data.batched import Batched
from ...data.curves import Curve, recorded_curves
from ...data.daily import content_digest
from ...data.readings import Readings
from .daily_marks import daily_marks
from .spelling import ById, id_key, likeness

FEWEST_CHANGES = 30
KEPT_A_DAY = 4

Marks = Mapping[str, frozenset[int]]


@dataclass(frozen=True)
class Fingerprints:
    every: Marks  # all marks, to compare with stored ones
    kept: Marks  # the few of each day that the ledger stores


def fingerprint(readings: Readings | Batched, key: bytes) -> Fingerprints:
    parts = [_fingerprint(batch, key) for batch in Batched.of(readings).batches()]
    return Fingerprints(
        {person: marks for part in parts for person, marks in part.every.items()},
        {person: marks for part in parts for person, marks in part.kept.items()},
    )


def _fingerprint(readings: Readings, key: bytes) -> Fingerprints:
    every, kept, daily = {}, {}, daily_marks(readings.daily, key)
    for person, curves in recorded_curves(readings).items():
        days = [_marks(curve, key) for curve in curves.values()]
        of_figures = daily.get(person, frozenset())
        every[person] = of_figures.union(*days)
        kept[person] = of_figures.union(*(sorted(marks)[:KEPT_A_DAY] for marks in days))
    return Fingerprints(every, kept)


def digests(readings: Readings, key: bytes) -> dict[str, str]:
    """A keyed hash of all that is held of each person, which tells whether a release's input is the approved one."""
    edges = np.searchsorted(readings.person, np.arange(len(readings.ids) + 1))
    found, daily = {}, readings.daily
    spans = dict(zip(daily.ids, daily.spans(), strict=True)) if daily else {}
    for person, start, end in zip(readings.ids, edges, edges[1:], strict=False):
        digest = hashlib.blake2b(readings.second[start:end].astype("<i8").tobytes(), key=key, digest_size=16)
        digest.update(readings.rate[start:end].astype("<f8").tobytes())
        if about := readings.about.get(person):
            digest.update(json.dumps(about, sort_keys=True).encode())
        if daily and (own := daily.where(spans[person])):
            digest.update(content_digest(own))
        found[person] = digest.hexdigest()
        if readings.activity is not None and np.any((states := readings.activity[start:end]) != UNKNOWN):
            digest.update(states.astype(np.int8).tobytes())
            found[person] += f"+{digest.hexdigest()}"
    return found


def without_activity(digests: Mapping[str, str]) -> dict[str, str]:
    """The digests without their part on activity, to compare with those of version 0.1.0, which read none."""
    return {person: digest.partition("+")[0] for person, digest in digests.items()}


def matching_ids(marks: Marks, known: Marks) -> dict[str, list[str]]:
    """For each id in `marks`, the other ids in `known` that share a stretch of readings with it."""
    owners: dict[int, list[str]] = {}
    for person, own in known.items():
        for mark in own:
            owners.setdefault(mark, []).append(person)
    found = {
        person: _others(person, {other for mark in own for other in owners.get(mark, ())})
        for person, own in marks.items()
    }
    return {person: others for person, others in found.items() if others}


def mostly(own: Set[int], known: Set[int]) -> bool:
    """Whether over half of `own` is known, which makes two ids one person. A shared hour may be a swapped watch."""
    return 2 * len(own & known) > len(own)


def lookalike_ids(people: Iterable[str], known: Iterable[str]) -> dict[str, list[str]]:
    """For each id, the known ones that differ from it only in case or in leading zeros."""
    spellings: dict[str, set[str]] = {}
    for person in known:
        spellings.setdefault(likeness(person), set()).add(person)
    return {person: others for person in people if (others := _others(person, spellings.get(likeness(person), ())))}


def _others(person: str, ids: Iterable[str]) -> list[str]:
    return sorted(other for other in ids if id_key(other) != id_key(person))


def stored_marks(db: Connection, study: int, people: Iterable[str]) -> ById[frozenset[int]]:
    found = ById((person, frozenset[int]()) for person in people)
    query = "SELECT mark FROM fingerprints WHERE study = ? AND person = ?"
    for (person,) in db.execute("SELECT DISTINCT person FROM fingerprints WHERE study = ?", (study,)).fetchall():
        if person in found:
            found[person] |= {mark for (mark,) in db.execute(query, (study, person))}
    return found


def store_marks(db: Connection, study: int, marks: Marks) -> None:
    rows = ((study, person, mark) for person, own in marks.items() for mark in own)
    db.executemany("INSERT OR IGNORE INTO fingerprints VALUES (?, ?, ?)", rows)


def _marks(curve: Curve, key: bytes) -> list[int]:
    pairs = np.column_stack([curve.minute % 60, np.round(curve.rate)]).astype("<i2")
    changes = np.r_[0, np.cumsum(np.diff(pairs[:, 1]) != 0)]
    hours = np.searchsorted(curve.minute, np.arange(0, 1441, 60)).tolist()
    stretches = [*pairwise(hours), (0, len(curve))]  # the whole day, for devices that seldom read
    return [
        int.from_bytes(hashlib.blake2b(pairs[start:end].tobytes(), key=key, digest_size=8).digest(), signed=True)
        for start, end in stretches
        if end > start and changes[end - 1] - changes[start] >= FEWEST_CHANGES
    ]
