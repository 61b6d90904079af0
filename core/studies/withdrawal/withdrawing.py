"""Someone withdraws: their readings are erased, they stay out of later releases, and their charges remain.

The withdrawal is committed first, so it binds even if the erasure is interrupted. Running it again finishes the job.
"""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from ...data.datasets import Dataset
from ...errors import InputError
from ...importing.parsing.cells import clean_id
from ...runs.service import Runs
from ...text import counted, listed
from ..identity import lineage
from ..identity.fingerprints import store_marks
from ..ledger.database import Ledger
from ..ledger.history import history_of
from ..ledger.records import Charge, Study
from .redaction import forget_in_dataset, forget_in_study
from .tracing import known_people, trace


@dataclass(frozen=True, kw_only=True)
class Outcome:
    person: str
    known: bool  # the study has met this id, in data or in a charge
    rewritten: dict[str, str | None]  # each erased dataset's hash, and that of what remains of it
    aliases: tuple[str, ...]  # other ids with this person's readings, erased with them
    suspects: tuple[str, ...]  # untouched: ids that share only some readings
    namesakes: tuple[Dataset, ...]  # untouched: they use the id, but nothing shows that it is this person
    included_in: tuple[Charge, ...]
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
            names = listed(f"'{dataset.name}' ({dataset.hash[:12]})" for dataset in self.namesakes)
            said.append(
                f"Left alone, since the same id may be someone else there: {names}. "
                "If it is the same person, withdraw them again with that dataset named."
            )
        if self.amended:
            said.append(f"Amended, with any approval standing: proposal {listed(self.amended)}.")
        said += [
            f"They were in {charge.kind} {charge.number} of {charge.created[:10]}, which went to "
            f"{charge.recipients or 'recipients who were not recorded'}."
            for charge in self.included_in
        ] or ["They were in no release or answer."]
        said.append(
            "The ledger keeps their id, their charges, and hashes that recognise their readings if they are loaded "
            "again. Your own files, reports and backups are yours to erase."
        )
        return said


def withdraw(
    ledger: Ledger, study: Study, person: str, *, also: Sequence[Dataset] = (), new_id: bool = False
) -> Outcome:
    """`also` names datasets in which the steward knows that this id is this person.

    An id that is not among the study's people is more likely mistyped than new, and is refused without `new_id`.
    """
    if not (person := clean_id(person)):
        raise InputError("The id is missing. Give the id of the person who withdraws.")
    runs = Runs(ledger.workspace)
    with ledger.data_lock():
        before = history_of(ledger, study)
        people = [*dict.fromkeys([*known_people(ledger, before), *(each for data in also for each in data.people)])]
        if people and person not in people and not new_id:
            raise InputError(
                f"The study '{study.name}' has nobody with the id '{person}', so nothing was changed. Choose from: "
                f"{listed(people)}. For someone whose data it has not met yet, add --new-id."
            )
        _record(ledger, study, [person])
        traces = trace(ledger, before, person, {dataset.hash for dataset in also})
        ids = [person, *sorted(traces.aliases)]
        _record(ledger, study, ids[1:])
        with ledger.writing() as db:
            store_marks(db, study.id, {person: traces.marks})
        rewritten = {each.hash: _rewrite(ledger, runs, study, person, each, its) for each, its in traces.found.items()}
        _erase(ledger, runs, study, ids)
    after = history_of(ledger, study)
    return Outcome(
        person=person,
        known=bool(rewritten) or person in people,
        rewritten=rewritten,
        aliases=tuple(sorted(traces.aliases.union(*traces.found.values()) - {person})),
        suspects=tuple(sorted(traces.suspects)),
        namesakes=tuple(dataset for dataset in runs.datasets.all() if not set(ids).isdisjoint(dataset.people)),
        included_in=tuple(charge for charge in after.charges if not set(ids).isdisjoint(charge.people)),
        amended=tuple(
            old.number
            for old, new in zip(before.proposals, after.proposals, strict=False)
            if old.amendments != new.amendments
        ),
    )


def _record(ledger: Ledger, study: Study, ids: Sequence[str]) -> None:
    with ledger.writing() as db:
        for person in ids:
            db.execute(
                "INSERT INTO withdrawals VALUES (:study, :person, :created, :created_by, 0) "
                "ON CONFLICT (study, person) DO UPDATE SET erased = 0",
                {"study": study.id, "person": person, **ledger.stamp()},
            )
        forget_in_study(db, ledger, study.id, ids)


def _rewrite(ledger: Ledger, runs: Runs, study: Study, person: str, dataset: Dataset, ids: set[str]) -> str | None:
    rest = lineage.store_without(
        runs.datasets,
        dataset.readings(),
        ids,
        name=dataset.name,
        simulated=dataset.simulated,
        ids_from_file_names=dataset.ids_from_file_names,
    )
    with ledger.writing() as db:
        lineage.record_removal(db, study.id, person, dataset.hash, rest, erase=True)
        for earlier in lineage.earlier_hashes(db, dataset.hash):  # other studies lose these readings too
            forget_in_dataset(db, ledger, earlier, ids)
    return rest.hash if rest else None


def _erase(ledger: Ledger, runs: Runs, study: Study, ids: Sequence[str]) -> None:
    """Every dataset that is marked for it, so that an interrupted erasure is finished too."""
    with ledger.reading() as db:
        rows = db.execute("SELECT dataset FROM erasures WHERE study = ? AND pending", (study.id,)).fetchall()
    for (dataset,) in rows:
        runs.delete_dataset(dataset)
        if (remains := ledger.workspace.folder("datasets") / dataset).exists():
            shutil.rmtree(remains)
    with ledger.writing() as db:
        db.execute("UPDATE erasures SET pending = 0 WHERE study = ?", (study.id,))
        query = "UPDATE withdrawals SET erased = 1 WHERE study = ? AND person = ?"
        db.executemany(query, [(study.id, person) for person in ids])
