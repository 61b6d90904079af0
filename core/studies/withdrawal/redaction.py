"""Taking someone who withdrew out of stored proposals and scores.

A group's mean with the person, less its mean without them, is the person. A score gives the mean back too, since the
file that was scored is at hand or can be made again from its seed. So every such figure goes, and its verdict stays.
"""

import json
from collections.abc import Collection, Mapping
from sqlite3 import Connection
from typing import Any

from ..identity.spelling import id_key
from ..ledger.database import Ledger, as_json, insert
from ..proposal.criteria import holds

_FIGURES = ("tu", "worst_tu", "tp", "routine_similarity")


def forget_in_study(db: Connection, ledger: Ledger, study: int, people: Collection[str]) -> None:
    _forget(db, ledger, "study = ?", study, people)


def forget_in_dataset(db: Connection, ledger: Ledger, dataset: str, people: Collection[str]) -> None:
    _forget(db, ledger, "json_extract(source, '$.dataset') = ?", dataset, people)


def _forget(db: Connection, ledger: Ledger, which: str, value: object, people: Collection[str]) -> None:
    for person in map(id_key, people):
        proposals = db.execute(f"SELECT id, terms, evidence FROM proposals WHERE {which}", (value,)).fetchall()
        for proposal, terms, evidence in proposals:
            taken_out = db.execute("DELETE FROM proposed WHERE proposal = ? AND id_key(person) = ?", (proposal, person))
            if taken_out.rowcount:
                kept = _evidence(evidence, json.loads(terms)["criteria"])
                db.execute("UPDATE proposals SET evidence = ? WHERE id = ?", (kept, proposal))
                if not db.execute("SELECT 1 FROM charges WHERE proposal = ?", (proposal,)).fetchone():
                    insert(db, "amendments", proposal=proposal, created=ledger.stamp()["created"])
        for charge, source, scores, evidence in db.execute(
            "SELECT id, source, scores, evidence FROM charges JOIN charged ON charge = id "
            f"WHERE {which} AND id_key(person) = ?",
            (value, person),
        ).fetchall():
            criteria = json.loads(source)["terms"]["criteria"]
            changes = (as_json(_draw(json.loads(scores), criteria)), _evidence(evidence, criteria), charge)
            db.execute("UPDATE charges SET scores = ?, evidence = ? WHERE id = ?", changes)


def _evidence(stored: str, criteria: Mapping[str, float]) -> str:
    if evidence := json.loads(stored):
        evidence["draws"] = [_draw(draw, criteria) for draw in evidence["draws"]]
        blank = dict.fromkeys(("raw", "synthetic", "low", "high"))
        evidence["analyses"] = [finding | blank for finding in evidence["analyses"]]
    return as_json(evidence)


def _draw(scores: dict[str, Any] | None, criteria: Mapping[str, float]) -> dict[str, Any] | None:
    if scores is None:
        return None
    met = {name: holds(name, limit, scores, None) for name, limit in criteria.items()}
    return {name: None for name in _FIGURES if name in scores} | {"met": met}
