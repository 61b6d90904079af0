"""Someone withdraws: their readings are erased, they stay out of later releases, and their charges remain.

The withdrawal is committed first, so it binds even if the erasure fails or is interrupted. Running it again finishes
the job.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ...data.datasets import Dataset
from ...errors import InputError
from ...importing.parsing.cells import clean_id
from ...runs.service import Runs
from ...text import counted, listed, remedy
from ..catalogue import all_studies
from ..chosen_data import LoadedData
from ..identity import lineage
from ..identity.fingerprints import store_marks
from ..identity.merging import ids_of
from ..identity.spelling import id_key, roster
from ..ledger.contents import HASH_SHOWN
from ..ledger.database import Ledger, insert
from ..ledger.history import history_of, read_history
from ..ledger.records import Answer, Release, Study
from .redaction import forget
from .tracing import known_people, other_studies, trace

_MARK_ERASED = "UPDATE withdrawals SET erased = ? WHERE study = ? AND id_key(person) = ?"


@dataclass(frozen=True, kw_only=True)
class Receipt:
    person: str
    known: bool  # the study has met this id, in data or in a charge
    rewritten: dict[str, str | None]  # each erased dataset's hash, and that of what remains of it
    aliases: tuple[str, ...]  # other ids with this person's readings, erased with them
    suspects: tuple[str, ...]  # untouched: ids that share only some readings
    namesakes: tuple[Dataset, ...]  # untouched: they use the id, but nothing shows that it is this person
    included_in: tuple[Release | Answer, ...]
    elsewhere: Mapping[str, tuple[Release | Answer, ...]]  # the same, for each other study that they have left
    amended: tuple[int, ...]  # this study's proposals

    def sentences(self) -> list[str]:
        said = [f"{self.person} has withdrawn, and stays out of this study's later releases and answers."]
        if self.rewritten:
            said.append(
                f"Their readings and all cached runs were erased from {counted(len(self.rewritten), 'dataset')}."
            )
        elif self.known:
            said.append("None of this study's stored datasets holds their readings any more.")
        else:
            said.append("Warning: this study has never met that id, so nothing was erased. Check the spelling.")
        if self.aliases:
            said.append(f"Treated as the same person, since most of the readings are the same: {listed(self.aliases)}.")
        if self.suspects:
            said.append(
                f"Left alone, although some readings are the same: {listed(self.suspects)}. "
                "If it is the same person, withdraw that id too."
            )
        if self.namesakes:
            names = listed(f"'{dataset.name}' ({dataset.hash[:HASH_SHOWN]})" for dataset in self.namesakes)
            said.append(
                f"Left alone, since the same id may be someone else there: {names}. "
                "If it is the same person, withdraw them again with that dataset named."
            )
        if self.amended:
            said.append(f"Amended, with any approval standing: proposal {listed(self.amended)}.")
        if self.elsewhere:
            names = listed(f"'{name}'" for name in self.elsewhere)
            said.append(f"The withdrawal also holds in the studies that use the same data: {names}.")
        places = {"": self.included_in} | {f" in the study '{name}'": its for name, its in self.elsewhere.items()}
        said += [
            f"They were in {charge.kind} {charge.number} of {charge.created[:10]}{place}, which went to "
            f"{charge.recipients or 'recipients who were not recorded'}."
            for place, charges in places.items()
            for charge in charges
        ] or ["They were in no release or answer."]
        said.append(
            "The ledger keeps their id, their charges, and hashes that recognise their readings if they are loaded "
            "again. Your own files, reports and backups are yours to erase."
        )
        return said


def withdraw(
    ledger: Ledger, study: Study, person: str, *, also: Sequence[Dataset] = (), new_id: bool = False
) -> Receipt:
    """`also` names datasets in which the steward knows that this id is this person.

    An id that is not among the study's people is more likely mistyped than new, and is refused without `new_id`.
    """
    if not (person := clean_id(person)):
        raise InputError("The id is missing. Give the id of the person who withdraws.")
    with ExitStack() as held:
        with not_recorded():
            held.enter_context(ledger.data_lock())
            before = history_of(ledger, study)
            with ledger.reading() as db:
                person, *merged = ids_of(db, study.id, person)
            people = roster([*known_people(ledger, before), *(each for data in also for each in data.people)])
        if people and person not in people and not new_id:
            raise InputError(
                f"The study '{study.name}' has nobody with the id '{person}', so nothing was changed. Choose from: "
                f"{listed(people)}."
                + remedy(command=" For someone whose data it has not met yet, add --new-id.", page="")
            )
        person = people.spelling(person)
        with not_recorded():
            _record(ledger, study, [person], person, frozenset())
        try:
            runs = Runs(ledger.workspace)
            traces = trace(ledger, before, person, {dataset.hash for dataset in also})
            ids = [person, *sorted(traces.aliases.union(merged))]
            _record(ledger, study, ids, person, traces.marks)
            others = other_studies(ledger, study, person, traces)
            for other, its in others.items():
                _record(ledger, other.study, its, min(its), traces.marks)
            rewritten = {
                each.hash: _rewrite(ledger, runs, study, person, each, its) for each, its in traces.found.items()
            }
            _erase(ledger, runs, {study.id: ids} | {other.study.id: its for other, its in others.items()})
        except (InputError, OSError) as error:
            raise InputError(
                f"{person} has withdrawn and stays out of later releases, but the erasure of their data is not "
                f"finished. {error} To finish it, withdraw them again."
            ) from error
    after = history_of(ledger, study)
    erased_ids = traces.aliases.union(*traces.found.values())
    return Receipt(
        person=person,
        known=bool(rewritten) or person in people,
        rewritten=rewritten,
        aliases=tuple(roster(each for each in sorted(erased_ids) if id_key(each) != id_key(person))),
        suspects=tuple(sorted(traces.suspects)),
        namesakes=tuple(each for each in runs.datasets.all() if not roster(ids).keys().isdisjoint(each.people)),
        included_in=after.including(ids),
        elsewhere={other.study.name: other.including(its) for other, its in others.items()},
        amended=tuple(
            old.number
            for old, new in zip(before.proposals, after.proposals, strict=False)
            if old.amendments != new.amendments
        ),
    )


@contextmanager
def not_recorded() -> Iterator[None]:
    """Make an error say that the withdrawal was not recorded. For every step before its commit."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"The withdrawal was NOT recorded, so it does not hold yet. {error}") from error


def _record(ledger: Ledger, study: Study, ids: Collection[str], known_as: str, marks: frozenset[int]) -> None:
    with ledger.writing() as db:
        for person in ids:
            if not db.execute(_MARK_ERASED, (False, study.id, id_key(person))).rowcount:
                insert(db, "withdrawals", study=study.id, person=person, **ledger.stamp())
        store_marks(db, study.id, {known_as: marks})
        forget(db, ledger, read_history(db, study), ids)


def _rewrite(ledger: Ledger, runs: Runs, study: Study, person: str, dataset: Dataset, ids: set[str]) -> str | None:
    rest, studies = LoadedData.of(dataset).store(runs.datasets, ids), all_studies(ledger)
    with ledger.writing() as db:
        lineage.record_removal(db, study.id, person, dataset.hash, rest, erase=True)
        for each in studies:  # others lose these readings too
            forget(db, ledger, read_history(db, each), ids, lineage.earlier_hashes(db, dataset.hash))
    return rest.hash if rest else None


def _erase(ledger: Ledger, runs: Runs, ids_by_study: Mapping[int, Collection[str]]) -> None:
    """Delete every dataset that is marked for erasure, by this withdrawal or an earlier one. Raises if any stays."""
    with ledger.reading() as db:
        rows = db.execute("SELECT DISTINCT dataset FROM erasures WHERE pending").fetchall()
    for (dataset,) in rows:
        runs.delete_dataset(dataset)
        with ledger.writing() as db:
            db.execute("UPDATE erasures SET pending = 0 WHERE dataset = ?", (dataset,))
    if damaged := runs.datasets.damaged(wait=True):
        raise InputError(f"A damaged dataset could not be searched for their readings. {damaged[0].message}")
    with ledger.writing() as db:
        db.executemany(
            _MARK_ERASED, [(True, study, id_key(each)) for study, ids in ids_by_study.items() for each in ids]
        )
