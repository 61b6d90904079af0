"""The steps of a study, and the action that one of them may have started."""

import streamlit as st

from core.errors import BudgetError
from core.runs.jobs import State

from ..shell import choices
from ..shell.session import HIDDEN
from ..widgets.jobs import POLL_SECONDS
from ..widgets.text import plain
from .ask_step import show_ask
from .board_step import show_board
from .desk import Desk
from .ledger_step import show_ledger
from .propose_step import show_propose
from .release_step import show_release
from .study_form import show_terms
from .withdraw_step import show_withdraw

_STEPS = {
    "propose": ("1 Propose", show_propose),
    "board": ("2 Board", show_board),
    "release": ("3 Release", show_release),
    "ask": ("Ask instead", show_ask),
    "withdraw": ("Withdraw a person", show_withdraw),
    "ledger": ("Ledger", show_ledger),
    "terms": ("About the study", show_terms),
}
# Each action's step, its wording, and whether it can be cancelled.
_ACTIONS = {
    "propose": ("propose", "Running trials and attacks", True),
    "release": ("release", "Making the release. You can leave this page, but keep Pulseveil running", False),
    "renew": ("release", "Running trials and attacks", True),
    "answer": ("release", "Answering the questions", False),
    "measure": ("release", "Running trials and attacks", True),
    "compare": ("ask", "Comparing an answer with synthetic data", True),
    "ask": ("ask", "Comparing with synthetic data, then answering", True),
    "withdraw": ("withdraw", "Erasing the readings", False),
}
_FOLLOWED = "action_followed"


def show_steps(desk: Desk) -> None:
    if not desk.busy and st.session_state.pop(_FOLLOWED, None) == desk.study.id and desk.action:
        if desk.action.kind in ("propose", "renew") and desk.action.state == State.DONE:
            choices.put(stage="board", proposal=None)
        st.rerun()
    step = choices.chosen("stage", list(_STEPS), _next_step(desk))
    st.segmented_control(
        "Step",
        _STEPS,
        format_func=lambda step: _STEPS[step][0],
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **choices.bound("stage", step),
    )
    with st.container():  # always there, so that the widgets below keep their place
        if desk.busy:
            st.session_state[_FOLLOWED] = desk.study.id
            _follow(desk)
        elif desk.action and desk.action.state == State.FAILED and _ACTIONS[desk.action.kind][0] == step:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.error(HIDDEN if desk.concealing else desk.said(desk.action.message), icon=":material/error:")
                st.button("Dismiss", on_click=desk.actions.dismiss)
        if not desk.busy and any(not each.erased for each in desk.history.withdrawals.values()):
            st.error("An erasure is not finished. Withdraw that person again to finish it.", icon=":material/error:")
        _check_whole(desk)
    with st.container(key=f"step_{step}"), desk.refusals():
        _STEPS[step][1](desk)


def _check_whole(desk: Desk) -> None:
    try:
        with desk.ledger.reading() as db:
            desk.ledger.check_whole(db)
    except BudgetError as error:
        st.error(plain(error), icon=":material/error:")
        if st.button("Accept the loss and go on; reports will say so"):
            desk.ledger.accept_loss()
            st.rerun()


def _next_step(desk: Desk) -> str:
    if desk.action and desk.busy:
        return _ACTIONS[desk.action.kind][0]
    if not desk.history.proposals:
        return "release" if desk.history.releases else "propose"
    newest = desk.history.proposal()
    return "release" if newest.approval or newest.released_as else "board"


@st.fragment(run_every=POLL_SECONDS)
def _follow(desk: Desk) -> None:
    action = desk.actions.current()
    if not (action and action.running):
        st.rerun()
    _, label, can_cancel = _ACTIONS[action.kind]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(action.progress, text=f"{label}…")
        if can_cancel:
            st.button("Cancel", icon=":material/close:", on_click=desk.actions.stop)
