"""The parts of the Studies page, and the list of all studies."""

from fractions import Fraction

import streamlit as st

from core.studies.catalogue import all_studies, delete_draft
from core.studies.ledger.cost import number
from core.studies.ledger.history import history_of
from core.studies.ledger.records import Draft
from core.studies.summary import elsewhere_sentence

from ...shell import choices
from ...widgets.text import plain
from ..current import NEW, CurrentStudy, choose_study
from ..frame import send_back
from .ask import show_ask
from .ledger import show_ledger
from .withdraw import show_withdraw

_PARTS = {"studies": "Budgets", "ledger": "Ledger and backup", "ask": "Ask a question", "withdraw": "Withdraw a person"}


def show_studies(current: CurrentStudy) -> None:
    part = choices.chosen("manage", list(_PARTS), "studies")
    st.segmented_control(
        "Part",
        _PARTS,
        format_func=_PARTS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **choices.bound("manage", part, keyword="default"),
    )
    if part == "studies":
        _budgets(current)
    elif part == "withdraw" and current.key != NEW:
        show_withdraw(current)
    elif not current.budgeted:
        send_back(current)
    elif part == "ask":
        show_ask(current, current.budgeted)
    else:
        show_ledger(current.budgeted)


def _discard(current: CurrentStudy, draft: Draft) -> None:
    delete_draft(current.ledger, draft)
    current.session.visitor.remember("study", NEW)
    choose_study(NEW)


def _budgets(current: CurrentStudy) -> None:
    if budgeted := current.budgeted:
        st.subheader(plain(elsewhere_sentence(budgeted.history, budgeted.history.people)), anchor=False)
    elif draft := current.draft:
        st.markdown(f"**{plain(draft.name)}** is a request with no budget yet.")
        st.button("Discard this request", on_click=_discard, args=(current, draft), key=f"discard_{current.key}")
    else:
        send_back(current)
    rows = [
        {
            "Study": history.study.name,
            "Permanent budget": history.shown(history.study.budget).text(history.study.unit),
            "Most spent": number(max((cost.epsilon for cost in history.spent.values()), default=Fraction(0))),
            "Newest proposal": history.proposal().status if history.proposals else "none",
            "Releases": len(history.releases),
            "Needs approval": "Yes" if history.study.needs_approval else "No",
            "Created": f"{history.study.created[:10]} by {history.study.created_by}",
        }
        for history in (history_of(current.ledger, study) for study in all_studies(current.ledger))
    ]
    if rows:
        st.dataframe(rows, hide_index=True)
