"""The form in which the board's decision is recorded, or its record corrected."""

from datetime import date

import streamlit as st

from core.questions.wording import NO_SAFER
from core.studies.ledger.records import Proposal, Ruling
from core.studies.proposal.deciding import decide, earliest_decision

from ..shell.navigation import go_to
from .budgeted import BudgetedStudy
from .forms import final_form, sent

_RULINGS = {
    Ruling.APPROVED: "Approved",
    Ruling.WITH_CONDITIONS: "Approved with conditions",
    Ruling.QUESTIONS_ALONE: "Questions alone, no file",
    Ruling.REJECTED: "Rejected",
}


def decision_form(budgeted: BudgetedStudy, proposal: Proposal) -> None:
    earlier, optional = proposal.decision, "" if budgeted.study.needs_approval else " (optional in this study)"
    same_sums = proposal.setting.unit.covers_person

    def label(ruling: Ruling) -> str:
        return f"{_RULINGS[ruling]} (no safer)" if same_sums and ruling is Ruling.QUESTIONS_ALONE else _RULINGS[ruling]

    with st.container(border=not earlier), final_form("decision", budgeted.study.id, proposal.id, earlier):
        shown = list(_RULINGS).index(earlier.ruling) if earlier else 0
        ruling = st.radio(
            f"The board's decision{optional}", _RULINGS, shown, label, help=NO_SAFER if same_sums else None
        )
        conditions = st.text_input("Conditions, or reasons", earlier.conditions if earlier else "")
        board = st.text_input("Name of the board", earlier.board if earlier else "", 200)
        left, right = st.columns(2)
        reference = left.text_input("Its reference", earlier.reference if earlier else "", 200)
        # As text: a date box keeps its old value where the new one is out of range.
        day = right.text_input(
            "Date",
            earlier.date if earlier else date.today().isoformat(),
            help=f"Of the decision, as YYYY-MM-DD. Not before the proposal was made, on {earliest_decision(proposal)}.",
        )
        if not sent("Record the correction" if earlier else "Record the decision", type="primary"):
            return
    with budgeted.refusals():
        decide(
            budgeted.ledger,
            budgeted.study,
            ruling,
            conditions=conditions,
            board=board,
            reference=reference,
            day=day.strip(),
            number=proposal.number,
            correct=earlier is not None,
        )
        if earlier or ruling is Ruling.REJECTED:
            st.rerun()
        go_to("release")
