"""Step 4: what the trials showed, the report, and the board's decision."""

import streamlit as st

from core.generators.registry import GENERATORS
from core.studies.actions.kinds import Renew
from core.studies.ledger import rules
from core.studies.ledger.contents import StoredSetting
from core.studies.ledger.history import History
from core.studies.ledger.records import Proposal, Ruling
from core.studies.summary import standing
from core.text import counted

from ..shell import choices
from ..shell.navigation import go_to
from ..widgets.text import plain
from .budgeted import BudgetedStudy
from .current import CurrentStudy
from .decision import decision_form
from .findings import show_conditions, show_risk, show_verdict
from .frame import go_on, send_back
from .presenting import is_presented, present_button, show_slides


def show_board(current: CurrentStudy) -> None:
    budgeted = current.budgeted
    if budgeted and budgeted.busy and budgeted.action and budgeted.action.kind in ("propose", "renew"):
        return
    if not (budgeted and budgeted.history.proposals):
        send_back(current)
        return
    if is_presented(current.session.presenting):
        proposal = _named_proposal(budgeted)

        def decision() -> None:
            with st.container(width=720):
                _decision(budgeted, proposal)

        show_slides(budgeted, proposal, decision)
        return
    proposal = chosen_proposal(budgeted)
    left, right = st.columns([6, 5], gap="large")
    with left:
        _evidence(budgeted, proposal)
    with right:
        _decision(budgeted, proposal)


def _decision(budgeted: BudgetedStudy, proposal: Proposal) -> None:
    out = proposal.released_as or proposal.answered_as
    if proposal.status == Ruling.REJECTED:
        go_on("request", "Change the request")
    elif proposal.decision or out:
        go_on("release")
    if proposal.decision:
        with st.expander("Correct the decision"):
            st.caption("For a record that was entered wrongly. The earlier one is kept, and the report shows both.")
            decision_form(budgeted, proposal)
    elif not out:
        require_current(budgeted, proposal)
        decision_form(budgeted, proposal)


def _evidence(budgeted: BudgetedStudy, proposal: Proposal) -> None:
    if missed := sum(not verdict.met for verdict in proposal.verdicts):
        st.markdown(f"**Not met: {missed} of {counted(len(proposal.verdicts), 'criterion', 'criteria')}.**")
        criteria = st.container()
    else:
        criteria = st.expander("**Every criterion is met.**" if proposal.verdicts else "This proposal has no criteria.")
    for verdict in proposal.verdicts:
        if verdict.name != "max_attack" or verdict.met is None:  # `show_risk` gives this verdict
            with criteria:
                show_verdict(verdict)
    if attacks := proposal.evidence.attacks:
        show_risk(attacks, proposal.terms.criteria)
    else:
        st.warning(f"No attack was tried. {budgeted.said(proposal.evidence.attacks_untested)}")
    if proposal.facts.matching_ids:
        st.warning("Some ids have the same readings as others, and may be one person. The Release page says which.")
    with st.container(horizontal=True):
        present_button()
        report_button(budgeted, "Download the board's report (PDF)", proposal=proposal.number)


def _named_proposal(budgeted: BudgetedStudy) -> Proposal:
    numbers = [each.number for each in budgeted.history.proposals]
    proposal = budgeted.history.proposal(choices.chosen("proposal", numbers, numbers[-1]))
    if not budgeted.busy:  # while a proposal is being made, the tab should move on to it
        choices.put(proposal=proposal.number)
    return proposal


def chosen_proposal(budgeted: BudgetedStudy) -> Proposal:
    """Show the chosen proposal's heading and status, with a list of any others, and return it."""
    proposal, proposals = _named_proposal(budgeted), range(len(budgeted.history.proposals), 0, -1)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader(f"Proposal {proposal.number}: {plain(standing(proposal))}", anchor=False)
        if len(proposals) > 1:
            labels = {number: f"Proposal {number}" for number in proposals}
            choices.pick("Proposal", "proposal", labels, label_visibility="collapsed", width=160)
    st.caption(
        f"{generator_label(proposal.setting)} "
        f"at {proposal.setting.cost.text(budgeted.study.unit)}, on {counted(proposal.included, 'person', 'people')} "
        f"in {plain(budgeted.data_of(proposal.facts))}."
    )
    show_conditions(budgeted, proposal)
    return proposal


def generator_label(setting: StoredSetting) -> str:
    """Its label, or the stored name of a generator that no longer exists."""
    generator = GENERATORS.get(setting.generator)
    return plain(generator.label if generator else setting.generator)


def require_current(budgeted: BudgetedStudy, proposal: Proposal) -> None:
    """If the proposal is outdated, offer to propose it anew and raise, which ends the page."""
    if proposal.setting.outdated and st.button("Propose anew", type="primary", disabled=budgeted.busy):
        budgeted.start(Renew(proposal=proposal.number))
        choices.put(proposal=None)
        go_to("board")
    rules.check_current(proposal)


def report_button(budgeted: BudgetedStudy, label: str, **which: int) -> None:
    ((kind, number),) = which.items()
    st.download_button(
        label,
        lambda: _report(budgeted.history, which),
        file_name=f"board-report-{kind}-{number}.pdf",
        mime="application/pdf",
        icon=":material/description:",
        on_click="ignore",
        help="For the board only: it comes from raw data.",
        key=f"report_{kind}_{number}",
    )


def _report(history: History, which: dict[str, int]) -> bytes:
    from core.studies.report import dossier_of, report_pdf  # Typst loads only when a report is asked for

    return report_pdf(history, dossier_of(history, **which))
