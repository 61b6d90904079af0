"""The input of a proposal, a release or a question: the chosen days, without those who withdrew."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from sqlite3 import Connection
from typing import TYPE_CHECKING

from ..comparisons.summarising import summarised
from ..data.batched import Batched, Taken
from ..data.curves import People
from ..data.datasets import Dataset, Datasets
from ..data.person_days import PersonDays
from ..data.readings import Readings
from ..data.selection import DayChoice, Selection, select
from ..errors import InputError
from ..generators.setting import Setting
from ..generators.synthesis import respondents_of
from ..questions.respondents import Respondents
from ..runs.trial_log import TrialLog
from ..text import counted, listed
from .identity import lineage
from .identity.fingerprints import Marks, digests, fingerprint, stored_marks
from .identity.id_warnings import IdWarnings, find_id_warnings, who_withdrew
from .identity.merging import circles_of, merged, record_merges
from .identity.spelling import id_key, roster
from .identity.spending import Spending, recognised_spending
from .ledger.contents import DataFacts
from .ledger.database import Ledger
from .ledger.history import History, history_of
from .ledger.records import Proposal, Study

if TYPE_CHECKING:
    from ..importing.importer import Imported

_ABOUT = ("simulated", "notes", "ids_from_file_names", "reading_choices", "groups", "clock_unknown")
_SUFFIX = " (after withdrawal)"
_NOTE = "The readings of someone who withdrew were erased, together with the notes of the import."
_PASSES = 5  # over the readings, about: for the days, the hash, fingerprints, digests and the stored file
_DAYS_SHOWN = 1_000

Progress = Callable[[float], None]


@dataclass(frozen=True, eq=False, kw_only=True)
class LoadedData:
    """All the readings that a choice is made from, whether from files or from a stored dataset."""

    readings: Batched | Readings
    name: str
    simulated: bool = False
    notes: tuple[str, ...] = ()
    ids_from_file_names: tuple[str, ...] = ()
    reading_choices: tuple[str, ...] = ()
    groups: str = ""
    clock_unknown: bool = False

    @classmethod
    def of(cls, dataset: Dataset) -> "LoadedData":
        return cls(readings=dataset.checked(), name=dataset.name, **{each: getattr(dataset, each) for each in _ABOUT})

    @classmethod
    def imported(cls, imported: "Imported", name: str) -> "LoadedData":
        return cls(readings=imported.batched, name=name, **{each: getattr(imported, each) for each in _ABOUT})

    def store(self, datasets: Datasets, gone: Collection[str] = ()) -> Dataset | None:
        """Store the data without the ids in `gone`, and without names or notes that mention them."""
        kept = self
        if gone:
            named = any(re.search(rf"(?<![^\W_]){re.escape(id_key(each))}(?![^\W_])", self.name) for each in gone)
            kept = replace(
                self,
                readings=self.readings.only(each for each in self.readings.ids if each not in gone),
                name=("Data" if named else self.name).removesuffix(_SUFFIX)[:60] + _SUFFIX,  # files get people's names
                notes=(_NOTE,),
                ids_from_file_names=tuple(each for each in self.ids_from_file_names if each not in gone),
            )
        return datasets.add(**vars(kept)) if len(kept.readings) or kept.readings.daily else None


@dataclass(frozen=True, eq=False, kw_only=True)
class Preview:
    """Who and what a choice holds, and the doubts about its ids."""

    selection: Selection  # aligned, unless whole people are measured
    digests: Mapping[str, str]
    marks: Marks  # of everyone in the source, as the ledger would keep them
    every_mark: Marks  # of those who are chosen
    id_warnings: IdWarnings
    gone: Mapping[str, str]  # each id that is left out for a withdrawal, with the id that withdrew

    @property
    def people(self) -> tuple[str, ...]:
        return self.selection.people

    def spending(self, db: Connection, study: Study) -> Spending:
        return recognised_spending(db, study.id, self.every_mark) if study.unit.covers_person else Spending()


@dataclass(frozen=True, eq=False, kw_only=True)
class SeenData(Preview):
    """A choice from a stored dataset, as far as the checks before a charge need it."""

    dataset: Dataset
    day_choice: DayChoice

    @cached_property
    def taken(self) -> Taken:
        return Taken(self.dataset.batched, self.selection)

    def check_suits(self, setting: Setting) -> None:
        setting.check_data(self.taken, clock_unknown=self.dataset.clock_unknown)


@dataclass(frozen=True, eq=False, kw_only=True)
class ChosenData(SeenData):
    """A choice that is ready to be proposed or charged. Its dataset is stored without anyone who withdrew."""

    facts: DataFacts
    notes: tuple[str, ...]
    _summaries: dict[Setting, PersonDays] = field(default_factory=dict)

    def input_of(self, setting: Setting, progress: Progress = lambda share: None) -> Readings | PersonDays:
        """The generator's input: one day of each person or, if it takes questions, the table of all days."""
        if not setting.request:
            return self.taken.whole()
        if setting not in self._summaries:
            watched = Taken(self.dataset.batched.only(self.people).watched(progress, 1), self.selection)
            self._summaries[setting] = summarised(watched, setting)
        return self._summaries[setting]

    def respondents(self, setting: Setting, progress: Progress = lambda share: None) -> Respondents:
        return respondents_of(self.input_of(setting, progress), setting)

    def curves(self, setting: Setting) -> People:
        """The real curves to compare synthetic ones with. For a request on a large study, an even sample of days."""
        days = self.selection.person_days
        step = max(math.ceil(len(days) / _DAYS_SHOWN), 1) if setting.request else 1
        return Taken(self.dataset.batched, replace(self.selection, person_days=days[::step])).curves()


def choose_data(
    ledger: Ledger, study: Study, source: LoadedData, choice: DayChoice, progress: Progress = lambda share: None
) -> ChosenData:
    """Stores the data in the workspace, for trials, reports and withdrawals."""
    choice = replace(choice, people=tuple(map(roster(source.readings.ids).spelling, choice.people)))
    readings = Batched.of(source.readings).watched(progress, _PASSES)
    selection = select(readings.days, choice, all_days=study.unit.covers_person, daily=readings.daily)
    return _chosen(ledger, study, replace(source, readings=readings), selection, choice)


def frozen_data(
    ledger: Ledger, study: Study, proposal: Proposal, progress: Progress = lambda share: None
) -> ChosenData:
    """A proposal's own input, as amended."""
    source = LoadedData.of(stored_dataset(ledger, proposal.facts, proposal.days))
    readings = Batched.of(source.readings).watched(progress, _PASSES)
    chosen, choice = proposal.selection, proposal.facts.day_choice()
    if proposal.setting.outdated and study.unit.covers_person:  # it may hold someone's only day, however short
        valid = {(each.id, each.day) for each in readings.days if each.minutes >= choice.min_minutes}
        chosen = replace(chosen, person_days=tuple(pair for pair in chosen.person_days if pair in valid))
    return _chosen(ledger, study, replace(source, readings=readings), chosen, choice)


def with_ids_merged(ledger: Ledger, history: History, source: LoadedData) -> LoadedData:
    """Ids that have mostly the same readings, as each other or as someone who was charged, become one person.

    Whoever withdrew is merged with nobody, or their readings would go out under the other id.
    """
    prints = fingerprint(source.readings, ledger.key())
    with ledger.reading() as db:
        charged, withdrawn = (stored_marks(db, history.study.id, ids) for ids in (history.spent, history.withdrawals))
    gone = who_withdrew(prints, withdrawn)
    staying = [person for person in source.readings.ids if person not in gone]
    paying = {person: marks for person, marks in charged.items() if person not in withdrawn}
    same = find_id_warnings(staying, prints, charged=paying, withdrawn={}, from_file_names=()).duplicates
    if not (circles := circles_of(same, history.spent)):
        return source
    readings = merged(Batched.of(source.readings), circles)
    with ledger.writing() as db:
        record_merges(db, history.study.id, circles)
    named = tuple(each for each in source.ids_from_file_names if each in readings.ids)
    choices = (*source.reading_choices, "Ids with the same readings were merged.")
    return replace(source, readings=readings, ids_from_file_names=named, reading_choices=choices)


def stored_dataset(ledger: Ledger, facts: DataFacts, people: Iterable[str]) -> Dataset:
    """The dataset that a choice was made from, or what withdrawals have left of it."""
    with ledger.reading() as db:
        hashes = lineage.later_hashes(db, facts.dataset)
    for dataset in filter(None, map(Datasets(ledger.workspace).find, reversed(hashes))):
        if roster(people).keys() <= roster(dataset.people).keys():
            return dataset
    raise InputError("The data is no longer in the workspace. Load the same files again.")


def preview(ledger: Ledger, history: History, source: LoadedData, chosen: Selection) -> Preview:
    """What a choice would hold. It stores nothing, so a page can show it before the steward confirms."""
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
    selection = replace(chosen.without(gone), aligned=not history.study.unit.covers_person, notes=())
    if not selection.people:
        raise InputError("Everyone who was chosen has withdrawn from this study. Choose other people.")
    aligned = Taken(Batched.of(source.readings), replace(selection, aligned=True))
    named = set(source.ids_from_file_names)
    return Preview(
        selection=selection,
        digests={person: own for batch in aligned.batches() for person, own in digests(batch, key).items()},
        marks=prints.kept,
        every_mark={person: prints.every[person] for person in selection.people},
        id_warnings=find_id_warnings(
            selection.people, prints, charged=charged, withdrawn=withdrawn, from_file_names=named
        ),
        gone=gone,
    )


def _chosen(ledger: Ledger, study: Study, source: LoadedData, chosen: Selection, choice: DayChoice) -> ChosenData:
    with ledger.data_lock():
        history = history_of(ledger, study)
        seen = preview(ledger, history, source, chosen)
        dataset = store_remainder(ledger, source, seen.gone, {(study.id, person) for person in seen.gone.values()})
    assert dataset  # someone was chosen who has not withdrawn
    with ledger.reading() as db:
        withdrawn, hashes = lineage.count_erased(db, dataset.hash), lineage.earlier_hashes(db, dataset.hash)
    facts = DataFacts(
        dataset=dataset.hash,
        dataset_name=dataset.name,
        name_may_identify=_may_identify(dataset.name, [*source.readings.ids, *history.withdrawals]),
        reading_choices=list(source.reading_choices or dataset.reading_choices),
        simulated=dataset.simulated,
        withdrawn=withdrawn,
        left_out=len(dataset.people) - len(seen.people),
        included=len(seen.people),
        person_days=seen.selection.count_days(source.readings.daily),
        day=choice.day,
        study_day=choice.study_day,
        min_minutes=choice.min_minutes,
        daily=bool(seen.selection.daily),
        known_by_id_alone=sum(not marks for marks in seen.every_mark.values()),
        matching_ids=len(seen.id_warnings.matches),
        earlier_trials=sum(map(TrialLog(ledger.workspace).count, hashes)),
    )
    notes = list(chosen.notes)
    if seen.gone:
        named = (each if each == known else f"{each} (the readings of {known})" for each, known in seen.gone.items())
        notes.append(f"Left out {counted(len(seen.gone), 'person', 'people')} who withdrew: {listed(named)}.")
        if Datasets(ledger.workspace).find(source.readings.content_hash):
            notes.append("A stored dataset still holds their readings. Withdraw them again to erase it.")
    return ChosenData(**vars(seen), dataset=dataset, day_choice=choice, facts=facts, notes=tuple(notes))


def store_remainder(
    ledger: Ledger, source: LoadedData, gone: Collection[str], withdrawals: Iterable[tuple[int, str]]
) -> Dataset | None:
    """Store a source without some ids, and record for which withdrawals, each a study and the id that withdrew."""
    dataset = source.store(Datasets(ledger.workspace), gone)
    with ledger.writing() as db:
        for study, person in withdrawals:
            lineage.record_removal(db, study, person, source.readings.content_hash, dataset, erase=False)
    return dataset


def _may_identify(name: str, people: Iterable[str]) -> bool:
    """Whether a dataset's name may name someone. It often comes from a file that is named after its person."""
    ids = {id_key(person).casefold() for person in people}
    return len(ids) == 1 or any(person in name.casefold() for person in ids)
