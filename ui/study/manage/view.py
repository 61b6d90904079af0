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
from ..frame import send_back
from ..place import NEW, Place, choose_study
from .ask import show_ask
from .ledger import show_ledger
from .withdraw import show_withdraw

_PARTS = {"studies": "Budgets", "ledger": "Ledger and backup", "ask": "Ask a question", "withdraw": "Withdraw a person"}


def show_studies(place: Place) -> None:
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
        _budgets(place)
    elif part == "withdraw" and place.key != NEW:
        show_withdraw(place)
    elif not place.desk:
        send_back(place)
    elif part == "ask":
        show_ask(place, place.desk)
    else:
        show_ledger(place.desk)


def _discard(place: Place, draft: Draft) -> None:
    delete_draft(place.ledger, draft)
    place.session.visitor.remember("study", NEW)
    choose_study(NEW)


def _budgets(place: Place) -> None:
    if desk := place.desk:
        st.subheader(plain(elsewhere_sentence(desk.history, desk.history.people)), anchor=False)
    elif draft := place.draft:
        st.markdown(f"**{plain(draft.name)}** is a request with no budget yet.")
        st.button("Discard this request", on_click=_discard, args=(place, draft), key=f"discard_{place.key}")
    else:
        send_back(place)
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
        for history in (history_of(place.ledger, study) for study in all_studies(place.ledger))
    ]
    if rows:
        st.dataframe(rows, hide_index=True)
