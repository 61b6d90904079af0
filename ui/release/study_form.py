"""Choosing, creating and editing a study."""

import streamlit as st

from core import limits
from core.evaluation.criteria import Criteria
from core.privacy.guarantee import odds_sentence
from core.privacy.units import Unit
from core.studies.background.actions import Actions
from core.studies.catalogue import DEFAULT_DELTA_BUDGET, all_studies, create_study, edit_study
from core.studies.ledger.contents import TEXTS, Terms
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from core.studies.study_data import use_dataset

from ..compare.criteria import carried_criteria, criteria_inputs
from ..shell import choices
from ..shell.data_in_use import dataset_was_chosen
from ..shell.session import Session
from ..widgets.text import plain
from .desk import Desk

_NEW = 0
_UNITS = (Unit.PERSON, Unit.MINUTE, Unit.READING)


def choose_study(session: Session) -> Desk | None:
    """The chosen study; or None, with the form for a new one on the page."""
    ledger = Ledger(session.runs.workspace, session.user)
    studies = {study.id: study for study in all_studies(ledger)}
    number = choices.chosen("study", [_NEW, *studies], max(studies, default=_NEW))
    if number == _NEW:
        _new_study(session, ledger, can_cancel=bool(studies))
        return None
    actions = Actions(ledger.workspace, number)
    action = actions.current()  # before the ledger: an action that ends in between is then still followed
    ledger = Ledger(ledger.workspace, session.user or studies[number].terms.officer)
    desk = Desk(session, ledger, history_of(ledger, studies[number]), actions, action)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            "Study",
            studies,
            format_func=lambda number: studies[number].name,
            label_visibility="collapsed",
            width=300,
            **choices.bound("study", number, scope=str(len(studies))),
        )
        study = desk.study
        most = max((cost.epsilon for cost in desk.history.spent.values()), default=0)
        st.progress(
            float(most / study.budget.epsilon),
            text=f"Budget: ε = {float(study.budget.epsilon):g} per {study.unit}, for good. "
            f"The most that anyone has spent is {float(most):g}.",
        )
        st.button("New study", icon=":material/add:", on_click=lambda: choices.put(study=_NEW))
    return desk


def _new_study(session: Session, ledger: Ledger, *, can_cancel: bool) -> None:
    st.markdown(
        "**Start a study.** It records why data is shared and with whom, and gives each person a privacy budget that "
        "every release draws on. The unit and the budget can never be changed."
    )
    name_column, unit_column, epsilon_column, delta_column = st.columns([3, 3, 2, 2])
    name = name_column.text_input("Name of the study", max_chars=limits.STUDY_NAME_LENGTH)
    unit = unit_column.selectbox(
        "Unit: what ε protects",
        _UNITS,
        format_func=lambda unit: unit.phrase.capitalize(),
        help="For recipients outside your organisation, start from one whole person.",
    )
    epsilon = epsilon_column.number_input(
        f"Budget ε, per {unit}",
        min_value=limits.MIN_EPSILON,
        max_value=limits.MAX_EPSILON,
        value=choices.chosen_number("epsilon", 1.0, limits.MIN_EPSILON, limits.MAX_EPSILON),
        step=0.5,
        format="%g",
        key="study_budget",
        help="All that may ever be spent on one person id. Each release and each answer adds its ε.",
    )
    delta = delta_column.selectbox(
        "Budget δ",
        (DEFAULT_DELTA_BUDGET, 1e-6, 0.0),
        format_func=lambda delta: f"1 in {1 / delta:,.0f}" if delta else "None",
        help="The total chance that the guarantee fails. Only the two GANs spend any.",
    )
    warning = f" :orange[**{warning}**]" if (warning := unit.warning) else ""
    st.caption(f"If all of it is spent: {odds_sentence(epsilon, unit, delta)}{warning}")
    terms = _terms_inputs(Terms(criteria=carried_criteria() or Criteria.usual(unit)), unit, "new")
    with st.container(horizontal=True, vertical_alignment="center"):
        create = st.button("Create study", type="primary")
        if can_cancel:
            st.button("Cancel", on_click=lambda: choices.put(study=None))
        needs_approval = st.checkbox("Every release needs a board's approval", value=True)
    if create:
        study = create_study(
            ledger, name, unit=unit, epsilon=epsilon, delta=delta, needs_approval=needs_approval, terms=terms
        )
        if dataset_was_chosen() and not session.dataset.simulated:  # otherwise step 1 asks
            use_dataset(ledger, study, session.dataset)
        choices.put(study=study.id, stage=None, proposal=None)
        st.rerun()


def show_terms(desk: Desk) -> None:
    study = desk.study
    approval = "Every release needs" if study.needs_approval else "Releases do not need"
    st.markdown(
        f"Created on {study.created[:10]} by {plain(study.created_by)}, with a permanent budget of "
        f"**{study.budget.text(study.unit)}**. {approval} a board's approval. "
        "Changes here hold for new proposals; those that exist keep their own terms."
    )
    terms = _terms_inputs(study.terms, study.unit, str(study.id))
    if st.button("Save changes", type="primary"):
        edit_study(desk.ledger, study, terms)
        st.toast("Saved.")


def _terms_inputs(terms: Terms, unit: Unit, scope: str) -> Terms:
    texts = {}
    for (name, (label, hint)), column in zip(TEXTS.items(), [*st.columns(4), *st.columns(4)], strict=True):
        key, most = f"terms_{name}_{scope}", limits.STUDY_TEXT_LENGTH
        texts[name] = column.text_input(label, getattr(terms, name), most, key, placeholder=hint.capitalize())
    across = 5 if unit.covers_person else 4
    return Terms(
        **texts,
        request=terms.request,
        criteria=criteria_inputs(terms.criteria, unit, f"{scope}{terms.criteria}", across),
    )
