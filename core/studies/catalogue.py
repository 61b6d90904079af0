"""Creating, finding and editing studies. A study's unit and budget never change, and it is never deleted."""

import json
import math
from dataclasses import replace
from sqlite3 import Row

from .. import limits
from ..errors import InputError
from ..generators.setting import checked_epsilon
from ..privacy.units import Unit
from ..text import listed, remedy
from .ledger.cost import Cost
from .ledger.database import Ledger, decoding, insert
from .ledger.records import Study, Terms, checked_text
from .proposal.criteria import CRITERIA, check_criteria

DEFAULT_DELTA_BUDGET = 1e-5


def create_study(
    ledger: Ledger,
    name: str,
    *,
    unit: Unit,
    epsilon: float,
    delta: float = DEFAULT_DELTA_BUDGET,
    needs_approval: bool = False,
    terms: Terms | None = None,
) -> Study:
    name = checked_text(name, "The study's name", most=limits.STUDY_NAME_LENGTH, required=True)
    if not (math.isfinite(delta) and 0 <= delta <= limits.MAX_DELTA):
        raise InputError(f"The budget for δ cannot be {delta:g}. Choose from 0 to {limits.MAX_DELTA:g}.")
    budget, stored_terms = Cost.of(checked_epsilon(epsilon), delta), _checked(terms or Terms(), unit)
    with ledger.writing() as db:
        if db.execute("SELECT 1 FROM studies WHERE folded = ?", (name.casefold(),)).fetchone():
            raise InputError(
                f"There is a study '{name}' already, and its budget cannot be reset. Use it, or choose another name."
            )
        amounts = {"epsilon": str(budget.epsilon), "delta": str(budget.delta)}
        rules = {"unit": unit.value, "needs_approval": needs_approval, "terms": stored_terms}
        insert(db, "studies", name=name, folded=name.casefold(), **amounts, **rules, **ledger.stamp())
    return find_study(ledger, name)


def edit_study(ledger: Ledger, study: Study, terms: Terms) -> Study:
    with ledger.writing() as db:
        db.execute("UPDATE studies SET terms = ? WHERE id = ?", (_checked(terms, study.unit), study.id))
    return find_study(ledger, study.name)


def all_studies(ledger: Ledger) -> list[Study]:
    with ledger.reading() as db:
        return [_study(row) for row in db.execute("SELECT * FROM studies ORDER BY id")]


def find_study(ledger: Ledger, name: str) -> Study:
    name = checked_text(name, "The study's name")
    with ledger.reading() as db:
        if row := db.execute("SELECT * FROM studies WHERE folded = ?", (name.casefold(),)).fetchone():
            return _study(row)
    known = listed(study.name for study in all_studies(ledger))
    create = remedy(command="Create it with 'pulseveil study create'.", page="Create it with New study.")
    raise InputError(f"There is no study '{name}'. {f'Choose from: {known}.' if known else create}")


def _checked(terms: Terms, unit: Unit) -> str:
    check_criteria(terms.criteria, unit)
    cleaned = replace(
        terms,
        purpose=checked_text(terms.purpose, "The purpose"),
        recipients=checked_text(terms.recipients, "The list of recipients"),
        legal_basis=checked_text(terms.legal_basis, "The legal basis"),
        analyses=checked_text(terms.analyses, "The list of analyses"),
        criteria={name: terms.criteria[name] for name in CRITERIA if name in terms.criteria},
    )
    return json.dumps(cleaned.to_json())


@decoding()
def _study(row: Row) -> Study:
    return Study(
        id=row["id"],
        name=row["name"],
        unit=Unit(row["unit"]),
        budget=Cost.of(row["epsilon"], row["delta"]),
        needs_approval=bool(row["needs_approval"]),
        terms=Terms(**json.loads(row["terms"])),
        created=row["created"],
        created_by=row["created_by"],
    )
