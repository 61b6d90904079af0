"""Step 2: who gets the data, to learn what. Until a budget is fixed, it is kept as a draft."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import limits
from core.data.datasets import Dataset
from core.errors import InputError
from core.evaluation.criteria import Criteria
from core.evaluation.request import StudyRequest
from core.studies.catalogue import save_draft
from core.studies.ledger.contents import TEXTS, Terms
from core.studies.request.planning import with_request
from core.text import counted

from ..compare.criteria import carried_criteria, criteria_inputs
from ..shell import choices
from ..shell.guard import messages
from ..shell.navigation import page_file
from ..widgets.planner_view import choose_wishes, wish_controls
from ..widgets.question_controls import choose_questions, question_controls
from ..widgets.setting_controls import chosen_scoring
from .data_choice import on_study_data
from .place import NEW, Place, draft_key

_ROWS = (("recipients", "purpose", "officer"), ("consent", "retention", "onward_sharing"))


def show_request(place: Place) -> None:
    if place.key != NEW and not on_study_data(place):
        return
    dataset, before = place.session.dataset, _start(place)
    scope = f"{place.key}_{dataset.hash}_{hash(repr(before))}"
    # A box is forgotten when its page is left, so this is the first drawing of this visit.
    if before.request and place.key != NEW and f"terms_purpose_{scope}" not in st.session_state:
        choose_questions(before.request.questions)
        choose_wishes(before.request.within)
    people = counted(
        len(dataset.people), *(("simulated person", "simulated people") if dataset.simulated else ("person", "people"))
    )
    st.subheader(f"Who gets data on these {people}?", anchor=False)
    texts: dict[str, str] = {}
    for row in _ROWS:
        texts |= {name: _text(cell, name, before, scope) for name, cell in zip(row, st.columns([5, 5, 6]), strict=True)}
    left, right = st.columns([3, 2], gap="large") if place.unit.covers_person else (None, st.container())
    request = _request(left, right, before.request, dataset, scope) if left else None
    with right.expander("Name and legal basis"):
        name = st.text_input(
            "Name of the study",
            place.name,
            limits.STUDY_NAME_LENGTH,
            f"name_{scope}",
            placeholder="As its purpose",
            disabled=place.key != NEW,
        )
        texts |= {each: _text(st.container(), each, before, scope) for each in ("legal_basis", "analyses")}
    with right.expander("Criteria"):
        criteria = criteria_inputs(before.criteria, place.unit, scope, 2)
    with right, messages(place.session):
        if place.done["setting"]:
            st.caption("Existing proposals keep their own terms.")
        if st.button("Save and see what it takes", type="primary", icon=":material/arrow_forward:"):
            _save(place, name, Terms(**texts, request=None, criteria=criteria), request)


def _request(
    left: DeltaGenerator, right: DeltaGenerator, before: StudyRequest | None, dataset: Dataset, scope: str
) -> StudyRequest | None:
    with left:
        if not before and not st.toggle("State what they need to learn", key=f"asks_{scope}"):
            return None
        st.markdown("**What do they need to learn?**")
        questions = question_controls(dataset)
    with right.expander("Precision needed"):
        st.caption("Half a 95% interval. An empty box takes a usual one, from how much adults differ.")
        wishes = wish_controls(questions)
        usual = float((before or questions).threshold)
        threshold = st.number_input("Tachycardia is above (bpm)", None, None, usual, 5.0, "%g", f"threshold_{scope}")
        no_file = st.checkbox("Estimates alone, with no file", bool(before and before.no_file), f"no_file_{scope}")
    return replace(StudyRequest.of(questions), threshold=threshold, within=wishes, no_file=no_file)


def _text(cell: DeltaGenerator, name: str, before: Terms, scope: str) -> str:
    label, hint = TEXTS[name]
    most, key = limits.STUDY_TEXT_LENGTH, f"terms_{name}_{scope}"
    return cell.text_input(label, getattr(before, name), most, key, placeholder=hint.capitalize())


def _start(place: Place) -> Terms:
    """A new request starts from the declared groups, and from what was chosen on Explore and Compare."""
    if place.key != NEW:
        return place.terms
    request = StudyRequest(keep="minutes", threshold=chosen_scoring().threshold)  # its questions are the tab's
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
                "under Name and legal basis."
            )
        choices.put(study=draft_key(save_draft(place.ledger, name, terms, place.session.dataset.hash)), proposal=None)
    st.switch_page(page_file("setting"))
