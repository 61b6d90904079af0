"""Following a study's slow work, on whichever of its pages is open."""

import streamlit as st

from core.errors import BudgetError
from core.runs.jobs import State

from ..shell.session import HIDDEN
from ..widgets.jobs import POLL_SECONDS
from ..widgets.text import plain
from .budgeted import BudgetedStudy

# Each action's pages, its wording, and whether it can be cancelled.
_ACTIONS = {
    "propose": (("setting", "board"), "Running trials and attacks", True),
    "release": (("release",), "Making the release. You can leave this page, but keep Pulseveil running", False),
    "renew": (("board", "release"), "Running trials and attacks", True),
    "answer": (("release",), "Answering the questions", False),
    "measure": (("release",), "Running trials and attacks", True),
    "ask": (("studies",), "Answering", True),
    "withdraw": (("studies",), "Erasing the readings", False),
}


def show_action(budgeted: BudgetedStudy, page: str) -> None:
    if budgeted.busy:
        _follow(budgeted)
    elif budgeted.action and budgeted.action.state == State.FAILED and page in _ACTIONS[budgeted.action.kind][0]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.error(HIDDEN if budgeted.concealing else budgeted.said(budgeted.action.message), icon=":material/error:")
            st.button("Dismiss", on_click=budgeted.actions.dismiss)
    if not budgeted.busy and any(not each.erased for each in budgeted.history.withdrawals.values()):
        st.error("An erasure is not finished. Withdraw that person again to finish it.", icon=":material/error:")
    _check_whole(budgeted)


def _check_whole(budgeted: BudgetedStudy) -> None:
    try:
        with budgeted.ledger.reading() as db:
            budgeted.ledger.check_whole(db)
    except BudgetError as error:
        st.error(plain(error.message), icon=":material/error:")
        if st.button("Accept the loss and go on; reports will say so"):
            budgeted.ledger.accept_loss()
            st.rerun()


@st.fragment(run_every=POLL_SECONDS)
def _follow(budgeted: BudgetedStudy) -> None:
    action = budgeted.actions.current()
    if not (action and action.running):
        st.rerun()
    _, label, can_cancel = _ACTIONS[action.kind]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(action.progress, text=f"{label}…")
        if can_cancel:
            st.button("Cancel", icon=":material/close:", on_click=budgeted.actions.stop)
