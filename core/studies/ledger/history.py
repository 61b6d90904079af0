"""All that the ledger says about one study, read at one moment."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from sqlite3 import Connection, Row
from typing import Any

from ...data.readings import id_order
from ...errors import InputError
from ...privacy.units import Unit
from ...text import remedy
from ..identity.spelling import ById, likeness, roster
from .contents import DataFacts
from .cost import Cost
from .database import Ledger, decoding, parsed
from .records import Answer, Proposal, Release, Study, Withdrawal


@dataclass(frozen=True, eq=False, kw_only=True)
class History:
    study: Study
    charges: tuple[Release | Answer, ...]
    proposals: tuple[Proposal, ...]
    withdrawals: Mapping[str, Withdrawal]
    elsewhere: Mapping[str, Mapping[Unit, Cost]]  # what each id has spent in other studies
    attempts: int  # releases that were started
    lost_entries: int  # of any study, because an older backup was restored

    @cached_property
    def spent(self) -> ById[Cost]:
        """Basic composition: ε and δ add up, over all the spellings of an id."""
        totals = ById[Cost]()
        for charge in self.charges:
            for person in charge.people:
                totals[person] = totals.get(person, Cost()) + charge.cost
        return totals

    def remaining(self, person: str) -> Cost:
        return self.study.budget - self.spent.get(person, Cost())

    def least_left(self, people: Collection[str]) -> Cost:
        left = [*map(self.remaining, people), self.study.budget]
        return Cost(min(each.epsilon for each in left), min(each.delta for each in left))

    def shown(self, amount: Cost, pending: Cost | None = None) -> Cost:
        """The amount as it is shown: without δ, unless a past or pending charge spends some."""
        costs = [pending or Cost(), *(each.cost for each in self.charges)]
        return amount if any(each.delta for each in costs) else Cost(amount.epsilon)

    def spent_everywhere(self, people: Collection[str]) -> Fraction:
        """The most ε that any of them has spent in all studies of this unit. `007` and `7` may be one, so they add."""
        others = ((person, by_unit.get(self.study.unit, Cost())) for person, by_unit in self.elsewhere.items())
        totals: dict[str, Fraction] = defaultdict(Fraction)
        for person, cost in (*self.spent.items(), *others):
            totals[likeness(person)] += cost.epsilon
        return max((totals[likeness(each)] for each in people), default=Fraction(0))

    @cached_property
    def known(self) -> ById[None]:
        """Everyone in the ledger, once, under the spelling that was first charged."""
        proposed = (person for proposal in self.proposals for person in proposal.days)
        return roster([*self.spent, *self.withdrawals, *proposed])

    @property
    def people(self) -> list[str]:
        return sorted(self.known, key=id_order)

    @property
    def releases(self) -> list[Release]:
        return [charge for charge in self.charges if isinstance(charge, Release)]

    @property
    def answers(self) -> list[Answer]:
        return [charge for charge in self.charges if isinstance(charge, Answer)]

    @property
    def unfinished_attempts(self) -> int:
        return self.attempts - len(self.releases)

    @property
    def sources(self) -> list[DataFacts]:
        return [each.facts for each in self.proposals] + [each.facts for each in self.charges]

    def including(self, ids: Collection[str]) -> tuple[Release | Answer, ...]:
        return tuple(charge for charge in self.charges if any(person in charge.charged for person in ids))

    def outcome_of(self, proposal: Proposal) -> Release | Answer | None:
        """The release or the answer that carried out the proposal."""
        if proposal.released_as:
            return self.release(proposal.released_as)
        return self.answers[proposal.answered_as - 1] if proposal.answered_as else None

    def proposal_behind(self, charge: Release | Answer) -> Proposal | None:
        """The proposal whose decision allowed this release or answer."""
        if isinstance(charge, Release):
            return self.proposal(charge.proposal) if charge.proposal else None
        if own := charge.answers_proposal or charge.from_reserve_of:
            return next(each for each in self.proposals if each.id == own)
        # An answer of version 0.1.0 names none, and rested on the last that had been decided.
        decided = [each for each in self.proposals if each.decision and each.created <= charge.created]
        return decided[-1] if decided and self.study.needs_approval else None

    def proposal(self, number: int | None = None) -> Proposal:
        """The newest, unless a number is given."""
        return self.proposals[self._place("proposal", number, len(self.proposals), "study propose")]

    def release(self, number: int | None = None) -> Release:
        return self.releases[self._place("release", number, len(self.releases), "release")]

    def _place(self, what: str, number: int | None, count: int, command: str) -> int:
        if not count:
            how = remedy(command=f"with 'pulseveil {command}'", page="on the Setting page")
            raise InputError(f"The study '{self.study.name}' has no {what} yet. Make one {how}.")
        if number is not None and not 1 <= number <= count:
            raise InputError(f"The study '{self.study.name}' has no {what} {number}. Choose from 1 to {count}.")
        return (number or count) - 1


def history_of(ledger: Ledger, study: Study) -> History:
    with ledger.reading() as db:
        history = read_history(db, study)
        return replace(history, lost_entries=history.lost_entries + len(ledger.lost_entries(db)))


@decoding()
def read_history(db: Connection, study: Study) -> History:
    def rows(table: str) -> list[Row]:
        return db.execute(f"SELECT * FROM {table} WHERE study = ? ORDER BY rowid", (study.id,)).fetchall()

    withdrawals = (parsed(Withdrawal, dict(row)) for row in rows("withdrawals"))
    return History(
        study=study,
        charges=tuple(_charge(db, row) for row in rows("charges")),
        proposals=tuple(_proposal(db, row) for row in rows("proposals")),
        withdrawals=ById((withdrawal.person, withdrawal) for withdrawal in withdrawals),
        elsewhere=_elsewhere(db, study),
        attempts=len(rows("attempts")),
        lost_entries=db.execute("SELECT coalesce(sum(entries), 0) FROM losses").fetchone()[0],
    )


def _fields(row: Row, *in_json: str) -> dict[str, Any]:
    """The column `source` holds the data's facts, and beside them what has no column of its own."""
    source = json.loads(row["source"])
    return source | dict(row) | {name: json.loads(row[name]) for name in in_json} | {"facts": source}


def _charge(db: Connection, row: Row) -> Release | Answer:
    people = db.execute("SELECT person FROM charged WHERE charge = ? ORDER BY rowid", (row["id"],))
    proposal = db.execute("SELECT number FROM proposals WHERE id = ?", (row["proposal"],)).fetchone()
    fields = _fields(row, "setting", "published", "scores", "evidence") | {
        "cost": Cost.of(row["epsilon"], row["delta"]),
        "people": [person for (person,) in people],
        "proposal": proposal and proposal[0],
    }
    return parsed(Release, fields) if row["kind"] == "release" else parsed(Answer, fields)


def _proposal(db: Connection, row: Row) -> Proposal:
    def about(query: str) -> list[Row]:
        return db.execute(f"SELECT {query} WHERE proposal = ? ORDER BY rowid", (row["id"],)).fetchall()

    people = about("person, days, digest FROM proposed")
    fields = _fields(row, "terms", "setting", "evidence") | {
        "days": {person: json.loads(days) for person, days, _ in people},
        "digests": {person: digest for person, _, digest in people},
        "amendments": [created for (created,) in about("created FROM amendments")],
        "decision": next(map(dict, about("* FROM approvals")), None),
        "corrected": list(map(dict, about("* FROM corrected_approvals"))),
        "released_as": next((number for (number,) in about("number FROM charges")), None),
        "answered_as": db.execute(
            "SELECT min(number) FROM charges WHERE json_extract(source, '$.answers_proposal') = ?", (row["id"],)
        ).fetchone()[0],
    }
    return parsed(Proposal, fields)


def _elsewhere(db: Connection, study: Study) -> ById[dict[Unit, Cost]]:
    totals = ById[dict[Unit, Cost]]()
    for charge, unit, epsilon, delta in db.execute(
        "SELECT charges.id, unit, charges.epsilon, charges.delta FROM charges JOIN studies ON studies.id = study "
        "WHERE study != ?",
        (study.id,),
    ).fetchall():
        cost = Cost.of(epsilon, delta)
        for (person,) in db.execute("SELECT person FROM charged WHERE charge = ?", (charge,)):
            totals[person] = by_unit = totals.get(person, {})
            by_unit[Unit(unit)] = by_unit.get(Unit(unit), Cost()) + cost
    return totals
