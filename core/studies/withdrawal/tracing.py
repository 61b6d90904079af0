"""Finding one person in the stored datasets and in other studies, where an id alone proves nothing."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from ...data.datasets import Dataset, Datasets
from ...data.readings import id_order
from ..catalogue import all_studies
from ..identity import lineage
from ..identity.fingerprints import fingerprint, mostly, stored_marks
from ..identity.spelling import ById, id_key, roster
from ..ledger.database import Ledger
from ..ledger.history import History, history_of
from ..ledger.records import Study
from ..study_data import study_hashes


@dataclass(frozen=True, kw_only=True)
class Traces:
    found: dict[Dataset, set[str]]  # the person's ids in each dataset that holds them
    aliases: set[str]  # their other ids within the study
    suspects: set[str]  # ids that share only a little with them
    marks: frozenset[int]  # for the ledger to keep
    every: frozenset[int]  # all their marks, to compare with stored ones


def used_hashes(ledger: Ledger, history: History) -> set[str]:
    """The study's dataset, those of its proposals and charges, and what withdrawals have made of them."""
    with ledger.reading() as db:
        used = {later for facts in history.sources for later in lineage.later_hashes(db, facts.dataset)}
    return used.union(study_hashes(ledger, history.study))


def known_people(ledger: Ledger, history: History) -> list[str]:
    """Everyone in the study's ledger and in the datasets that it has used."""
    used = used_hashes(ledger, history)
    stored = (person for each in Datasets(ledger.workspace).all() if each.hash in used for person in each.people)
    return sorted(roster([*history.people, *stored]), key=id_order)


def trace(ledger: Ledger, history: History, person: str, named: Set[str]) -> Traces:
    """Find a person by id in the study's datasets and the `named` ones, and by their readings anywhere."""
    key, used = ledger.key(), used_hashes(ledger, history)
    with ledger.reading() as db:
        stored = stored_marks(db, history.study.id, [person, *history.spent])
    prints = {dataset: fingerprint(dataset.checked(), key) for dataset in Datasets(ledger.workspace).all()}
    marks, kept = set(stored[person]), frozenset[int]()
    found: dict[Dataset, set[str]] = {}
    namesakes = {dataset: _spellings(person, its.every) for dataset, its in prints.items()}
    while new := [  # each dataset can reveal further days, which can match yet another
        (dataset, each)
        for dataset, ids in namesakes.items()
        for each in ids - found.get(dataset, set())
        if dataset.hash in used | named or dataset in found or not marks.isdisjoint(prints[dataset].every[each])
    ]:
        for dataset, each in new:
            found.setdefault(dataset, set()).add(each)
            marks |= prints[dataset].every[each]
            kept |= prints[dataset].kept[each]
    # A withdrawal cannot be undone, so an alias is judged on all that the study knows of it, not on one file.
    known = ById(stored.items())
    for dataset in (dataset for dataset in prints if dataset.hash in used):
        for other, own in prints[dataset].kept.items():
            known[other] = known.get(other, frozenset()) | own
    aliases = roster(other for other, its in known.items() if mostly(its, marks))
    suspects = {other for other, its in stored.items() if not marks.isdisjoint(its)}
    for dataset, its in prints.items():
        suspects |= {other for other, every in its.every.items() if not marks.isdisjoint(every)}
        in_study = dataset.hash in used
        if same := {other for other, own in its.kept.items() if (other in aliases if in_study else mostly(own, marks))}:
            found.setdefault(dataset, set()).update(same)
    identified = roster([person, *aliases, *(each for ids in found.values() for each in ids)])
    return Traces(
        found=found,
        aliases=set(aliases) - _spellings(person, aliases),
        suspects={other for other in suspects if other not in identified},
        marks=kept | stored[person],
        every=frozenset(marks),
    )


def _spellings(person: str, ids: Iterable[str]) -> set[str]:
    return {each for each in ids if id_key(each) == id_key(person)}


def other_studies(ledger: Ledger, study: Study, person: str, traces: Traces) -> dict[History, set[str]]:
    """The other studies that hold this person, with their ids there. It takes a shared dataset or equal readings."""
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
