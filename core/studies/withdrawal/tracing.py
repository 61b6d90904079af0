"""Finding one person in the stored datasets, where an id alone proves nothing."""

from collections.abc import Set
from dataclasses import dataclass

from ...data.datasets import Dataset, Datasets
from ...data.readings import id_order
from ..identity import lineage
from ..identity.fingerprints import fingerprint, mostly, stored_marks
from ..ledger.database import Ledger
from ..ledger.history import History


@dataclass(frozen=True, kw_only=True)
class Traces:
    found: dict[Dataset, set[str]]  # the person's ids in each dataset that holds them
    aliases: set[str]  # their other ids within the study
    suspects: set[str]  # ids that share only a little with them
    marks: frozenset[int]  # for the ledger to keep


def used_hashes(ledger: Ledger, history: History) -> set[str]:
    """The datasets of the study's proposals and charges, and what withdrawals have made of them."""
    sources = [each.source for each in history.proposals] + [each.source for each in history.charges]
    with ledger.reading() as db:
        return {later for source in sources for later in lineage.later_hashes(db, source["dataset"])}


def known_people(ledger: Ledger, history: History) -> list[str]:
    """Everyone in the study's ledger and in the datasets that it has used."""
    stored = filter(None, map(Datasets(ledger.workspace).find, used_hashes(ledger, history)))
    return sorted({*history.people, *(person for dataset in stored for person in dataset.people)}, key=id_order)


def trace(ledger: Ledger, history: History, person: str, named: Set[str]) -> Traces:
    """By id in the study's datasets and the `named` ones; elsewhere, and under other ids, by matching readings."""
    key, used = ledger.key(), used_hashes(ledger, history)
    with ledger.reading() as db:
        stored = stored_marks(db, history.study.id, {person, *history.spent})
    prints = {dataset: fingerprint(dataset.readings(), key) for dataset in Datasets(ledger.workspace).all()}
    marks, kept = set(stored[person]), frozenset[int]()
    found: dict[Dataset, set[str]] = {}
    while new := [  # each dataset can reveal further days, which can match yet another
        dataset
        for dataset, its in prints.items()
        if dataset not in found
        and person in its.every
        and (dataset.hash in used | named or not marks.isdisjoint(its.every[person]))
    ]:
        for dataset in new:
            found[dataset] = {person}
            marks |= prints[dataset].every[person]
            kept |= prints[dataset].kept[person]
    # A withdrawal cannot be undone, so an alias is judged on all that the study knows of it, not on one file.
    known = {other: set(its) for other, its in stored.items()}
    for dataset in (dataset for dataset in prints if dataset.hash in used):
        for other, own in prints[dataset].kept.items():
            known.setdefault(other, set()).update(own)
    aliases = {other for other, its in known.items() if mostly(its, marks)}
    suspects = {other for other, its in stored.items() if not marks.isdisjoint(its)}
    for dataset, its in prints.items():
        suspects |= {other for other, every in its.every.items() if not marks.isdisjoint(every)}
        alike = {other for other, own in its.kept.items() if mostly(own, marks)}
        if same := aliases.intersection(its.kept) if dataset.hash in used else alike:
            found.setdefault(dataset, set()).update(same)
    identified = {person, *aliases, *(each for ids in found.values() for each in ids)}
    return Traces(found=found, aliases=aliases - {person}, suspects=suspects - identified, marks=kept)
