"""Taking someone who withdrew out of stored proposals and scores.

A group's mean with the person, less its mean without them, is the person. So every stored figure that is such a mean
goes, those of seeded trials included, and scores are rounded.
"""

import json
import math
from collections.abc import Collection
from sqlite3 import Connection
from typing import Any

from ..ledger.database import Ledger, as_json, insert

_MEANS = ("raw_minutes", "raw_day", "synthetic_minutes", "synthetic_day")


def forget_in_study(db: Connection, ledger: Ledger, study: int, people: Collection[str]) -> None:
    _forget(db, ledger, "study = ?", study, people)


def forget_in_dataset(db: Connection, ledger: Ledger, dataset: str, people: Collection[str]) -> None:
    _forget(db, ledger, "json_extract(source, '$.dataset') = ?", dataset, people)


def _forget(db: Connection, ledger: Ledger, which: str, value: object, people: Collection[str]) -> None:
    for person in people:
        for proposal, evidence in db.execute(f"SELECT id, evidence FROM proposals WHERE {which}", (value,)).fetchall():
            if db.execute("DELETE FROM proposed WHERE proposal = ? AND person = ?", (proposal, person)).rowcount:
                db.execute("UPDATE proposals SET evidence = ? WHERE id = ?", (_evidence(evidence), proposal))
                if not db.execute("SELECT 1 FROM charges WHERE proposal = ?", (proposal,)).fetchone():
                    insert(db, "amendments", proposal=proposal, created=ledger.stamp()["created"])
        for charge, scores, evidence in db.execute(
            f"SELECT id, scores, evidence FROM charges JOIN charged ON charge = id WHERE {which} AND person = ?",
            (value, person),
        ).fetchall():
            kept = as_json(_draw(json.loads(scores)))
            db.execute("UPDATE charges SET scores = ?, evidence = ? WHERE id = ?", (kept, _evidence(evidence), charge))


def _evidence(stored: str) -> str:
    if evidence := json.loads(stored):
        evidence["draws"] = list(map(_draw, evidence["draws"]))
        blank = dict.fromkeys(("raw", "synthetic", "low", "high"))
        evidence["analyses"] = [finding | blank for finding in evidence["analyses"]]
    return as_json(evidence)


def _draw(scores: dict[str, Any] | None) -> dict[str, Any] | None:
    """Rounded towards the worse, so that no criterion that was missed comes to be met."""
    if scores is None:
        return None
    kept = {name: value for name, value in scores.items() if name not in _MEANS}
    for name, value in kept.items():
        if isinstance(value, float):
            worse = math.ceil if name == "routine_similarity" else math.floor
            kept[name] = worse(round(value * 100, 9)) / 100
    return kept
