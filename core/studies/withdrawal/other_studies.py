"""A withdrawal holds in every study of the same data, not only in the one where it was entered."""

from collections.abc import Set

from ..catalogue import all_studies
from ..identity.fingerprints import mostly, stored_marks
from ..identity.spelling import id_key
from ..ledger.database import Ledger
from ..ledger.history import History, history_of
from ..ledger.records import Study
from .tracing import Traces, used_hashes


def other_studies(ledger: Ledger, study: Study, person: str, traces: Traces) -> dict[History, set[str]]:
    """Each with the person's ids in it. An equal id is no proof: it takes a shared dataset, or the same readings."""
    found = {}
    for other in (each for each in all_studies(ledger) if each.id != study.id):
        history = history_of(ledger, other)
        used = used_hashes(ledger, history)
        ids = {each for dataset, its in traces.found.items() if dataset.hash in used for each in its}
        with ledger.reading() as db:
            stored = stored_marks(db, other.id, history.people)
        ids |= {each for each, marks in stored.items() if _is_them(each, marks, person, traces.every)}
        if ids:
            found[history] = set(map(history.known.spelling, ids))
    return found


def _is_them(other: str, marks: Set[int], person: str, theirs: Set[int]) -> bool:
    return not marks.isdisjoint(theirs) if id_key(other) == id_key(person) else mostly(marks, theirs)
