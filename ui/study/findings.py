"""What a setting buys and what it risks, worded alike before and after it is proposed."""

import streamlit as st

from core.evaluation.attacks.results import AttackReport
from core.evaluation.attacks.wording import best_success, summary, worst_harm
from core.evaluation.criteria import Criteria, Verdict
from core.studies.ledger.records import Proposal, Ruling

from ..widgets.text import plain
from .budgeted import BudgetedStudy


def too_risky(report: AttackReport | None, criteria: Criteria) -> bool:
    return bool(report and criteria.max_attack is not None and round(report.ceiling, 9) > criteria.max_attack)


def show_risk(report: AttackReport, criteria: Criteria) -> None:
    """Show the worst finding. Beside a named harm the summary of all attacks is folded, unless it breaks the limit."""
    if harm := worst_harm(report):
        st.warning(plain(harm))
    limit = "" if criteria.max_attack is None else f"the limit of {criteria.max_attack * 100:g} in 100"
    if too_risky(report, criteria):
        st.warning(f"**Above {limit}.** {summary(report)}")
        return
    place = st.expander(f"Best attack: {best_success(report):.0%} right") if harm else st.container()
    place.info(f"**Within {limit}.** {summary(report)}" if limit else summary(report))


def show_conditions(budgeted: BudgetedStudy, proposal: Proposal) -> None:
    if proposal.decision and proposal.decision.conditions:
        label = "reasons" if proposal.status == Ruling.REJECTED else "conditions"
        st.markdown(f"**The board's {label}:** {budgeted.said(proposal.decision.conditions)}")


def show_verdict(verdict: Verdict) -> None:
    """Show a criterion's verdict. One that is not met is marked as wanted, so nobody reads it as a finding."""
    colour, sentence = {True: "green", False: "red", None: "gray"}[verdict.met], plain(verdict.sentence)
    said = f"{sentence}: {verdict.detail}" if verdict.met else f"**Wanted:** {sentence}. **Found:** {verdict.detail}"
    st.markdown(f":{colour}-badge[{verdict.word}] {said}.")
