"""The form in which the board's decision is recorded, or its record corrected."""

from datetime import date

import streamlit as st

from core.studies.ledger.records import Proposal, Ruling
from core.studies.proposal.deciding import decide, earliest_decision

from ..shell.navigation import go_to
from .desk import Desk

# Each ruling's label, and what the button then records.
_RULINGS = {
    Ruling.APPROVED: ("Approved", "Record approval"),
    Ruling.WITH_CONDITIONS: ("Approved with conditions", "Record approval with conditions"),
    Ruling.QUESTIONS_ALONE: ("Questions alone, no file", "Record approval of questions"),
    Ruling.REJECTED: ("Rejected", "Record rejection"),
}


def decision_form(desk: Desk, proposal: Proposal) -> None:
    earlier = proposal.decision
    key = f"decision_{proposal.id}_{bool(earlier)}_{len(proposal.corrected)}"
    with st.container(border=not earlier):
        ruling = st.radio(
            "The board's decision" + " (optional in this study)" * (not desk.study.needs_approval),
            _RULINGS,
            list(_RULINGS).index(earlier.ruling) if earlier else 0,
            format_func=lambda each: _RULINGS[each][0],
            key=f"{key}_ruling",
        )
        with st.form(key, border=False, enter_to_submit=False):
            conditions = ""
            if ruling is not Ruling.APPROVED:
                label = "Reasons" if ruling is Ruling.REJECTED else "Conditions"
                conditions = st.text_input(label, earlier.conditions if earlier else "", key=f"{key}_conditions")
            board = st.text_input("Name of the board", earlier.board if earlier else "", 200, f"{key}_board")
            left, right = st.columns(2)
            reference = left.text_input("Its reference", earlier.reference if earlier else "", 200, f"{key}_reference")
            day = right.date_input(
                "Date",
                date.fromisoformat(earlier.date) if earlier else "today",
                max_value=date.today(),
                format="YYYY-MM-DD",
                help=f"Of the decision. Not before the proposal was made, on {earliest_decision(proposal)}.",
                key=f"{key}_day",
            )
            if not st.form_submit_button("Record the correction" if earlier else _RULINGS[ruling][1], type="primary"):
                return
    with desk.refusals():
        decide(
            desk.ledger,
            desk.study,
            ruling,
            conditions=conditions,
            board=board,
            reference=reference,
            day=str(day),
            number=proposal.number,
            correct=earlier is not None,
        )
        if earlier or ruling is Ruling.REJECTED:
            st.rerun()
        go_to("release")
