"""The input of a proposal, a release or a question: the chosen days, without those who withdrew."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..data.datasets import Dataset, Datasets
from ..data.days import summarise_days
from ..data.readings import Readings
from ..data.selection import Request, Selection, select
from ..errors import InputError
from ..runs.trial_log import TrialLog
from ..text import counted, listed
from .identity import lineage
from .identity.fingerprints import Marks, digests, fingerprint, stored_marks
from .identity.id_warnings import Doubts, find_doubts, who_withdrew
from .identity.spelling import roster
from .ledger.database import Ledger
from .ledger.history import History, history_of
from .ledger.records import Proposal, Study
from .study_data import name_may_identify

_REQUEST = ("day", "study_day", "min_minutes")
_ABOUT = ("name", "simulated", "ids_from_file_names", "reading_choices")


@dataclass(frozen=True, eq=False, kw_only=True)
class Source:
    """All the readings that a choice is made from, whether from files or from a stored dataset."""

    readings: Readings
    name: str
    simulated: bool = False
    notes: tuple[str, ...] = ()
    ids_from_file_names: tuple[str, ...] = ()
    reading_choices: tuple[str, ...] = ()

    @classmethod
    def of(cls, dataset: Dataset) -> "Source":
        facts = {name: getattr(dataset, name) for name in (*_ABOUT, "notes")}
        return cls(readings=dataset.readings(), **facts)

    @property
    def about(self) -> dict[str, Any]:
        """What stays true of it when someone is taken out."""
        return {name: getattr(self, name) for name in _ABOUT}


@dataclass(frozen=True, eq=False, kw_only=True)
class Preview:
    selection: Selection  # always aligned, so no real date reaches a generator
    readings: Readings  # the selection's
    digests: Mapping[str, str]
    marks: Marks  # of everyone in the source, as the ledger would keep them
    doubts: Doubts
    gone: Mapping[str, str]  # each id that is left out for a withdrawal, with the id that withdrew

    @property
    def people(self) -> tuple[str, ...]:
        return self.selection.people


@dataclass(frozen=True, eq=False, kw_only=True)
class Intake(Preview):
    dataset: Dataset  # as stored, without anyone who withdrew
    request: Request
    facts: Mapping[str, Any]  # for the board; no ids, unless in the dataset's name
    notes: tuple[str, ...]


def take_in(ledger: Ledger, study: Study, source: Source, request: Request) -> Intake:
    """Stores the data in the workspace, for trials, reports and withdrawals."""
    request = replace(request, people=tuple(map(roster(source.readings.ids).spelling, request.people)))
    selection = select(summarise_days(source.readings), request, all_days=study.unit.covers_person)
    return _take_in(ledger, study, source, selection, request)


def take_in_frozen(ledger: Ledger, study: Study, proposal: Proposal) -> Intake:
    """A proposal's own input, as amended."""
    source = Source.of(stored_dataset(ledger, proposal.source, proposal.days))
    return _take_in(ledger, study, source, proposal.selection, request_of(proposal.source))


def request_of(facts: Mapping[str, Any], people: tuple[str, ...] = ()) -> Request:
    return Request(people=people, **{name: facts[name] for name in _REQUEST})


def stored_dataset(ledger: Ledger, facts: Mapping[str, Any], people: Iterable[str]) -> Dataset:
    """The dataset that an intake was made from, or what withdrawals have left of it."""
    with ledger.reading() as db:
        hashes = lineage.later_hashes(db, facts["dataset"])
    for dataset in filter(None, map(Datasets(ledger.workspace).find, reversed(hashes))):
        if roster(people).keys() <= roster(dataset.people).keys():
            return dataset
    raise InputError("The data is no longer in the workspace. Load the same files again.")


def preview(ledger: Ledger, history: History, source: Source, chosen: Selection) -> Preview:
    """What an intake would hold. It stores nothing, so a page can show it before the steward confirms."""
    once = roster(source.readings.ids)
    if twice := [f"{once.spelling(each)} and {each}" for each in source.readings.ids if once.spelling(each) != each]:
        raise InputError(
            f"This data was stored with one person under two ids: {listed(twice)}. The stated ε would not hold for "
            "them. Load the files again, which joins the two, and make a new proposal."
        )
    key = ledger.key()
    prints = fingerprint(source.readings, key)
    with ledger.reading() as db:
        charged, withdrawn = (stored_marks(db, history.study.id, ids) for ids in (history.spent, history.withdrawals))
    gone = who_withdrew(prints, withdrawn)
    selection = Selection(tuple(pair for pair in chosen.person_days if pair[0] not in gone), aligned=True)
    if not selection.person_days:
        raise InputError("Everyone who was chosen has withdrawn from this study. Choose other people.")
    readings, named = selection.take(source.readings), set(source.ids_from_file_names)
    return Preview(
        selection=selection,
        readings=readings,
        digests=digests(readings, key),
        marks=prints.kept,
        doubts=find_doubts(selection.people, prints, charged=charged, withdrawn=withdrawn, from_file_names=named),
        gone=gone,
    )


def _take_in(ledger: Ledger, study: Study, source: Source, chosen: Selection, request: Request) -> Intake:
    with ledger.data_lock():
        history = history_of(ledger, study)
        seen = preview(ledger, history, source, chosen)
        dataset = _store(ledger, study, source, seen.gone)
    with ledger.reading() as db:
        withdrawn, hashes = lineage.count_erased(db, dataset.hash), lineage.earlier_hashes(db, dataset.hash)
    facts = {
        "dataset": dataset.hash,
        "dataset_name": dataset.name,
        "name_may_identify": name_may_identify(dataset.name, [*source.readings.ids, *history.withdrawals]),
        "reading_choices": list(source.reading_choices or dataset.reading_choices),
        "simulated": dataset.simulated,
        "withdrawn": withdrawn,
        "left_out": len(dataset.people) - len(seen.people),
        "included": len(seen.people),
        "person_days": len(seen.selection.person_days),
        **{name: getattr(request, name) for name in _REQUEST},
        "matching_ids": len(seen.doubts.matches),
        "earlier_trials": sum(map(TrialLog(ledger.workspace).count, hashes)),
    }
    notes = list(chosen.notes)
    if seen.gone:
        named = (each if each == known else f"{each} (the readings of {known})" for each, known in seen.gone.items())
        notes.append(f"Left out {counted(len(seen.gone), 'person', 'people')} who withdrew: {listed(named)}.")
        if Datasets(ledger.workspace).find(source.readings.content_hash):
            notes.append("A stored dataset still holds their readings. Withdraw them again to erase it.")
    return Intake(**vars(seen), dataset=dataset, request=request, facts=facts, notes=tuple(notes))


def _store(ledger: Ledger, study: Study, source: Source, gone: Mapping[str, str]) -> Dataset:
    if not gone:
        return Datasets(ledger.workspace).add(source.readings, notes=source.notes, **source.about)
    dataset = store_remainder(ledger, source, gone, {(study.id, person) for person in gone.values()})
    assert dataset  # someone was chosen who has not withdrawn
    return dataset


def store_remainder(
    ledger: Ledger, source: Source, gone: Collection[str], withdrawals: Iterable[tuple[int, str]]
) -> Dataset | None:
    """Store a source without some ids, and record for which withdrawals, each a study and the id that withdrew."""
    dataset = lineage.store_without(Datasets(ledger.workspace), source.readings, gone, **source.about)
    with ledger.writing() as db:
        for study, person in withdrawals:
            lineage.record_removal(db, study, person, source.readings.content_hash, dataset, erase=False)
    return dataset
