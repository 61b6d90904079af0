"""What the people in some data have spent in the whole workspace, where the ledger recognises their readings."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from sqlite3 import Connection

from ...privacy.units import Unit
from .fingerprints import Marks
from .spelling import id_key

Account = tuple[int, str]  # a study, and an id's key in it


@dataclass(frozen=True)
class Spending:
    epsilon: float = 0.0  # the most that any of them has spent for a whole person
    in_smaller_units: bool = False  # someone is also in a release whose ε does not bound a person


def recognised_spending(db: Connection, study: int, marks: Marks) -> Spending:
    """In this study an id is enough. The same id in another study may be someone else, so there readings decide.

    Where the data has no fingerprint in either study, the id is all there is to go by, and it counts.
    """
    spent: dict[Account, Fraction] = defaultdict(Fraction)
    unbounded: set[Account] = set()
    for own_study, unit, epsilon, person in db.execute(
        "SELECT study, unit, charges.epsilon, person FROM charged "
        "JOIN charges ON charges.id = charge JOIN studies ON studies.id = study"
    ):
        if Unit(unit).covers_person:
            spent[own_study, id_key(person)] += Fraction(epsilon)
        else:
            unbounded.add((own_study, id_key(person)))
    holders: dict[int, set[Account]] = defaultdict(set)
    earlier: dict[Account, set[int]] = defaultdict(set)  # the marks of the data that this study has charged
    unmarked = {*spent, *unbounded}
    for own_study, person, mark in db.execute("SELECT study, person, mark FROM fingerprints"):
        holders[mark].add(account := (own_study, id_key(person)))
        unmarked.discard(account)
        if own_study == study:
            earlier[account].add(mark)
    studies = {other for other, _ in unmarked}

    def accounts_of(person: str) -> set[Account]:
        own = (study, id_key(person))
        by_id = set() if marks[person] else unmarked & {(other, id_key(person)) for other in studies}
        return {own}.union(by_id, *(holders[mark] for mark in marks[person] | earlier[own] if mark in holders))

    people = list(map(accounts_of, marks))
    most = max((sum(spent[each] for each in accounts) for accounts in people), default=0)
    return Spending(float(most), any(accounts & unbounded for accounts in people))
