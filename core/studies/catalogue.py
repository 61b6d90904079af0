"""Creating, finding and editing studies. A study's unit and budget never change, and it is never deleted."""

import json
import math
from sqlite3 import Row

from .. import limits
from ..errors import InputError
from ..evaluation.criteria import CRITERIA
from ..generators.setting import checked_epsilon
from ..privacy.units import Unit
from ..text import listed, remedy
from .ledger.contents import TEXTS, Terms
from .ledger.cost import Cost
from .ledger.database import Ledger, as_json, decoding, insert, parsed
from .ledger.records import Draft, Study, checked_text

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
    """Fix a budget. A draft of the same name becomes the study, with its dataset and any withdrawals."""
    name = checked_text(name, "The study's name", most=limits.STUDY_NAME_LENGTH, required=True)
    if not (math.isfinite(delta) and 0 <= delta <= limits.MAX_DELTA):
        raise InputError(f"The budget for δ cannot be {delta:g}. Choose from 0 to {limits.MAX_DELTA:g}.")
    draft = find_draft(ledger, name)
    terms = terms or (draft.terms if draft else Terms())
    budget, stored_terms = Cost.of(checked_epsilon(epsilon), delta), _checked(terms, unit)
    with ledger.writing() as db:
        if db.execute("SELECT 1 FROM studies WHERE folded = ?", (name.casefold(),)).fetchone():
            raise InputError(
                f"There is a study '{name}' already, and its budget cannot be reset. Use it, or choose another name."
            )
        amounts = {"epsilon": str(budget.epsilon), "delta": str(budget.delta)}
        rules = {"unit": unit.value, "needs_approval": needs_approval, "terms": stored_terms}
        (highest,) = db.execute("SELECT max(coalesce(max(id), 0), 0) FROM studies").fetchone()
        study = insert(
            db,
            "studies",
            id=highest + 1,
            name=name,
            folded=name.casefold(),
            **amounts,
            **rules,
            dataset=draft and draft.dataset,
            **ledger.stamp(),
        )
        db.execute("DELETE FROM drafts WHERE folded = ?", (name.casefold(),))
        for table in ("withdrawals", "fingerprints", "erasures"):
            of_stand_in = "study = (SELECT id FROM studies WHERE folded = ?)"
            db.execute(f"UPDATE {table} SET study = ? WHERE {of_stand_in}", (study, stand_in_name(name)))
    return find_study(ledger, name)


def edit_study(ledger: Ledger, study: Study, terms: Terms) -> Study:
    with ledger.writing() as db:
        db.execute("UPDATE studies SET terms = ? WHERE id = ?", (_checked(terms, study.unit), study.id))
    return find_study(ledger, study.name)


def save_draft(ledger: Ledger, name: str, terms: Terms, dataset: str | None = None) -> Draft:
    """Keep a request, to be changed at will until `create_study` fixes a budget for it."""
    name = checked_text(name, "The study's name", most=limits.STUDY_NAME_LENGTH, required=True)
    stored = _checked(terms, Unit.PERSON)
    with ledger.writing() as db:
        if db.execute("SELECT 1 FROM studies WHERE folded = ?", (name.casefold(),)).fetchone():
            raise InputError(f"There is a study '{name}' already. Change its request, or choose another name.")
        db.execute("REPLACE INTO drafts VALUES (?, ?, ?, ?)", (name.casefold(), name, stored, dataset))
    return Draft(name=name, terms=parsed(Terms, json.loads(stored)), dataset=dataset)


def all_drafts(ledger: Ledger) -> list[Draft]:
    with ledger.reading() as db, decoding():
        rows = db.execute("SELECT * FROM drafts ORDER BY rowid")
        return [parsed(Draft, dict(row) | {"terms": json.loads(row["terms"])}) for row in rows]


def find_draft(ledger: Ledger, name: str) -> Draft | None:
    folded = checked_text(name, "The study's name").casefold()
    return next((each for each in all_drafts(ledger) if each.name.casefold() == folded), None)


def delete_draft(ledger: Ledger, draft: Draft) -> None:
    with ledger.writing() as db:
        db.execute("DELETE FROM drafts WHERE folded = ?", (draft.name.casefold(),))
        db.execute("DELETE FROM day_choices WHERE folded = ?", (draft.name.casefold(),))


def stand_in_name(name: str) -> str:
    """The name of the hidden study that holds a draft's withdrawals. No typed name has a line break."""
    return f"\n{name.casefold()}"


def all_studies(ledger: Ledger) -> list[Study]:
    with ledger.reading() as db:
        return [parsed_study(row) for row in db.execute("SELECT * FROM studies WHERE id > 0 ORDER BY id")]


def find_study(ledger: Ledger, name: str) -> Study:
    name = checked_text(name, "The study's name")
    with ledger.reading() as db:
        if row := db.execute("SELECT * FROM studies WHERE folded = ?", (name.casefold(),)).fetchone():
            return parsed_study(row)
    known = listed(study.name for study in all_studies(ledger))
    create = remedy(command="Create it with 'pulseveil study create'.", page="Create it with New study.")
    raise InputError(f"There is no study '{name}'. {f'Choose from: {known}.' if known else create}")


def _checked(terms: Terms, unit: Unit) -> str:
    if terms.request and not unit.covers_person:
        raise InputError("A request's questions are answered with ε for one whole person. Choose the unit person.")
    for name in terms.criteria.sentences(unit):
        if unit.covers_person and not CRITERIA[name].for_new_people:
            raise InputError(
                f"The criterion {name} compares each person with their synthetic self, and under the unit "
                "person there is none. Leave it out."
            )
    texts = {name: checked_text(getattr(terms, name), f"'{label}'") for name, (label, _) in TEXTS.items()}
    if not 0 <= terms.reserve <= limits.MAX_EPSILON:
        raise InputError(f"The reserve cannot be {terms.reserve:g}. Choose an ε from 0 to {limits.MAX_EPSILON:g}.")
    return as_json(vars(terms) | texts | {"criteria": terms.criteria.with_limit(unit)})


@decoding()
def parsed_study(row: Row) -> Study:
    budget = Cost.of(row["epsilon"], row["delta"])
    return parsed(Study, dict(row) | {"budget": budget, "terms": json.loads(row["terms"])})
