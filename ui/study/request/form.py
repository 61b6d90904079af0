"""The request's form. Until a budget is fixed, it is kept as a draft."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import limits
from core.errors import InputError
from core.evaluation.criteria import Criteria
from core.evaluation.request import StudyRequest
from core.studies.catalogue import save_draft
from core.studies.ledger.contents import TEXTS, Terms
from core.studies.request.planning import with_request
from core.text import counted

from ...compare.criteria import carried_criteria, criteria_inputs
from ...shell import choices
from ...shell.navigation import page_file
from ..data_choice import on_study_data
from ..place import NEW, Place, draft_key
from .questions import request_inputs

_ROWS = (("recipients", "purpose", "officer"), ("consent", "retention", "onward_sharing"))


def show_request(place: Place) -> None:
    if place.key != NEW and not on_study_data(place):
        return
    dataset, before = place.session.dataset, _start(place)
    scope = f"{place.key}_{dataset.hash}_{hash(repr(before))}"
    st.subheader(f"Who gets data on these {counted(len(dataset.people), 'person', 'people')}?", anchor=False)
    if dataset.simulated:
        st.markdown(":orange[**These people are simulated.**]")
    texts: dict[str, str] = {}
    for row in _ROWS:
        texts |= {name: _text(cell, name, before, scope) for name, cell in zip(row, st.columns(3), strict=True)}
    questions, button = st.container(), st.container()
    request = None
    if place.unit.covers_person:
        more = st.expander("Precision, bounds and correlations")
        with questions:
            request = request_inputs(before.request, dataset, scope, more)
    with st.expander("Name, legal basis and criteria"):
        first, *rest = st.columns(3)
        name = first.text_input(
            "Name of the study",
            place.name,
            limits.STUDY_NAME_LENGTH,
            f"name_{scope}",
            placeholder="As its purpose",
            disabled=place.key != NEW,
        )
        texts |= {
            each: _text(cell, each, before, scope) for each, cell in zip(("legal_basis", "analyses"), rest, strict=True)
        }
        criteria = criteria_inputs(before.criteria, place.unit, scope, 3)
    with button:
        if place.done["setting"]:
            st.caption("Changes hold for new proposals. Those that exist keep their own terms.")
        if st.button("Save and see what it takes", type="primary", icon=":material/arrow_forward:"):
            _save(place, name, Terms(**texts, request=None, criteria=criteria), request() if request else None)


def _text(cell: DeltaGenerator, name: str, before: Terms, scope: str) -> str:
    label, hint = TEXTS[name]
    most, key = limits.STUDY_TEXT_LENGTH, f"terms_{name}_{scope}"
    return cell.text_input(label, getattr(before, name), most, key, placeholder=hint.capitalize())


def _start(place: Place) -> Terms:
    """A new request starts from the declared groups, and from what was chosen on Explore and Compare."""
    if place.key != NEW:
        return place.terms
    request = StudyRequest(keep="minutes", groups=place.session.dataset.groups)
    with suppress(InputError):
        request = replace(request, keep=choices.get("patients.keep") or request.keep)
    return with_request(Terms(officer=place.session.user or "", criteria=carried_criteria() or Criteria()), request)


def _save(place: Place, name: str, terms: Terms, request: StudyRequest | None) -> None:
    if request:
        terms = (
            replace(terms, request=request) if terms.criteria.min_answered is not None else with_request(terms, request)
        )
    elif terms.criteria.min_answered is not None:  # with no questions, usefulness is judged on tachycardia minutes
        least = terms.criteria.min_tu or Criteria.usual(place.unit).min_tu
        terms = replace(terms, criteria=replace(terms.criteria, min_answered=None, min_tu=least))
    if place.key != NEW:
        place.save(terms)
    else:
        if missing := [TEXTS[each][0] for each in _ROWS[0] if not getattr(terms, each).strip()]:
            raise InputError(f"Fill in: {', '.join(missing)}. The board's report names them.")
        name = name.strip() or terms.purpose[: limits.STUDY_NAME_LENGTH]
        if " ".join(name.split()).casefold() in map(str.casefold, place.names.values()):
            raise InputError(
                f"There is a study '{name}' already. Choose it in the list above, or give this one another name "
                "under Name, legal basis and criteria."
            )
        choices.put(study=draft_key(save_draft(place.ledger, name, terms, place.session.dataset.hash)), proposal=None)
    st.switch_page(page_file("setting"))
