"""What a setting buys and what it risks, worded alike before and after it is proposed."""

import streamlit as st

from core.evaluation.attacks.results import AttackReport
from core.evaluation.attacks.wording import summary, worst_harm
from core.evaluation.criteria import Criteria, Verdict
from core.studies.ledger.records import Proposal, Ruling

from ..widgets.text import plain
from .budgeted import BudgetedStudy


def too_risky(report: AttackReport | None, criteria: Criteria) -> bool:
    return bool(report and criteria.max_attack is not None and round(report.ceiling, 9) > criteria.max_attack)


def show_risk(report: AttackReport, criteria: Criteria) -> None:
    if harm := worst_harm(report):
        st.warning(plain(harm))
    if criteria.max_attack is None:
        st.info(summary(report))
    elif too_risky(report, criteria):
        st.warning(f"**Above the limit of {criteria.max_attack * 100:g} in 100.** {summary(report)}")
    else:
        st.info(f"**Within the limit of {criteria.max_attack * 100:g} in 100.** {summary(report)}")


def show_conditions(budgeted: BudgetedStudy, proposal: Proposal) -> None:
    if proposal.decision and proposal.decision.conditions:
        label = "reasons" if proposal.status == Ruling.REJECTED else "conditions"
        st.markdown(f"**The board's {label}:** {budgeted.said(proposal.decision.conditions)}")


def show_verdict(verdict: Verdict) -> None:
    """A criterion is worded as a fact, so one that is not met must not be read as a finding."""
    colour, sentence = {True: "green", False: "red", None: "gray"}[verdict.met], plain(verdict.sentence)
    said = f"{sentence}: {verdict.detail}" if verdict.met else f"**Wanted:** {sentence}. **Found:** {verdict.detail}"
    st.markdown(f":{colour}-badge[{verdict.word}] {said}.")
