"""What a comparison is held to: the needs of the open study, as far as the page states no others."""

from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from core.errors import PulseveilError
from core.evaluation.criteria import Criteria
from core.evaluation.request import StudyRequest
from core.privacy.units import Unit

from ..shell import choices
from ..shell.session import Session
from ..study.place import NEW, Place, current_place
from .criteria import carried_criteria, carry, criteria_inputs, linked_criteria

_UNITS = list(reversed(Unit))


@dataclass(frozen=True)
class Needs:
    unit: Unit
    criteria: Criteria
    request: StudyRequest | None
    study: str = ""  # the name of the one that they come from


def open_study(session: Session) -> Place | None:
    """The study or draft that is open, if it is about the dataset in use."""
    with suppress(PulseveilError):  # Compare works without the ledger
        place = current_place(session)
        if place.key != NEW and (own := place.dataset()) and own.hash == session.dataset.hash:
            return place
    return None


def stated_needs(session: Session, usual_unit: Unit) -> Needs:
    if not (place := open_study(session)):
        return Needs(choices.chosen("needed_unit", _UNITS, usual_unit), linked_criteria(), None)
    criteria = carried_criteria() or (place.terms.criteria if place.terms.criteria.to_json() else linked_criteria())
    return Needs(choices.chosen("needed_unit", _UNITS, place.unit), criteria, place.terms.request, place.name)


def needs_inputs(needs: Needs, across: int) -> None:
    meaning = "For outside recipients, start from one whole person. ε of different units is never ranked."
    labels = {unit: unit.phrase.capitalize() for unit in _UNITS}
    choices.pick("What must be protected", "needed_unit", labels, needs.unit, help=meaning)
    with st.expander("Criteria"):
        shown = needs.criteria.for_unit(needs.unit)
        if (typed := criteria_inputs(shown, needs.unit, f"compare{shown}", across)) != shown:
            carry(typed)
            st.rerun()
