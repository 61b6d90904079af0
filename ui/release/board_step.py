"""Step 2: what the trials showed, the report, and the board's decision."""

from datetime import date

import streamlit as st

from core.generators.registry import GENERATORS
from core.studies.ledger.history import History
from core.studies.ledger.records import Proposal, Ruling
from core.studies.proposal.deciding import decide, earliest_decision
from core.studies.summary import standing, trials_sentence
from core.text import counted

from ..shell import choices
from ..widgets.text import plain
from .desk import Desk

_COLOURS = {True: "green", False: "red", None: "gray"}


def show_board(desk: Desk) -> None:
    if not (proposal := chosen_proposal(desk)):
        return
    evidence, decision = st.columns([3, 2], gap="large")
    with evidence:
        st.markdown(f"**{trials_sentence(proposal)}**")
        for verdict in proposal.verdicts:
            st.markdown(f":{_COLOURS[verdict.met]}-badge[{verdict.word}] {plain(verdict.sentence)}: {verdict.detail}.")
        if not proposal.verdicts:
            st.caption("This study sets no criteria. Add some under About the study, and propose again.")
        if proposal.facts.matching_ids:
            st.warning("Some ids have the same readings as others, and may be one person. Step 3 says which.")
        report_button(desk, "Download the proposal (PDF)", proposal=proposal.number)
        st.caption(f"The report is computed from raw data, for the board only. Proposal's hash: {proposal.hash[:16]}…")
    with decision:
        if proposal.approval or proposal.released_as or not desk.study.needs_approval:
            st.button("Go on to the release", type="primary", on_click=lambda: choices.put(stage="release"))
        if proposal.decision:
            with st.expander("Correct the decision"):
                st.caption("For a record that was entered wrongly. The earlier one is kept, and the report shows both.")
                _approval_form(desk, proposal)
        elif not proposal.released_as:
            _approval_form(desk, proposal)


def chosen_proposal(desk: Desk) -> Proposal | None:
    """Shows which proposal is meant and where it stands, or that there is none yet."""
    proposals = {proposal.number: proposal for proposal in reversed(desk.history.proposals)}
    if not proposals:
        st.info("There is no proposal yet. Make one in step 1.", icon=":material/info:")
        return None
    proposal = proposals[choices.chosen("proposal", list(proposals), len(proposals))]
    generator = GENERATORS.get(proposal.setting.generator)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if len(proposals) > 1:
            st.selectbox(
                "Proposal",
                proposals,
                format_func="Proposal {}".format,
                label_visibility="collapsed",
                width=160,
                **choices.bound("proposal", proposal.number, scope=desk.key("")),
            )
        st.markdown(
            f"**Proposal {proposal.number}:** {plain(generator.label if generator else proposal.setting.generator)} "
            f"at {proposal.setting.cost.text(desk.study.unit)}, on {counted(proposal.included, 'person', 'people')} "
            f"in {plain(desk.data_of(proposal.facts))}; "
            f"{plain(standing(proposal))}."
        )
    return proposal


def report_button(desk: Desk, label: str, **which: int) -> None:
    ((kind, number),) = which.items()
    st.download_button(
        label,
        lambda: _report(desk.history, which),
        file_name=f"board-report-{kind}-{number}.pdf",
        mime="application/pdf",
        icon=":material/description:",
        on_click="ignore",
        key=f"report_{kind}_{number}",
    )


def _report(history: History, which: dict[str, int]) -> bytes:
    from core.studies.report import report_pdf, subject_of  # Typst loads only when a report is asked for

    return report_pdf(history, subject_of(history, **which))


def _approval_form(desk: Desk, proposal: Proposal) -> None:
    earlier = proposal.decision
    with st.form(f"approval_{proposal.id}_{bool(earlier)}_{len(proposal.corrected)}", border=not earlier):
        if not earlier:
            st.markdown("**Record the board's approval**" + " (optional here)" * (not desk.study.needs_approval))
        board = st.text_input("Name of the board", earlier.board if earlier else "", max_chars=200)
        left, right = st.columns(2)
        reference = left.text_input("Its reference", earlier.reference if earlier else "", max_chars=200)
        day = right.date_input(
            "Date of its decision",
            date.fromisoformat(earlier.date) if earlier else "today",
            max_value=date.today(),
            format="YYYY-MM-DD",
            help=f"Not before the proposal was made, on {earliest_decision(proposal)}.",
        )
        submitted = st.form_submit_button("Record the correction" if earlier else "Record approval", type="primary")
    if submitted:
        with desk.refusals():
            decide(
                desk.ledger,
                desk.study,
                earlier.ruling if earlier else Ruling.APPROVED,
                conditions=earlier.conditions if earlier else "",
                board=board,
                reference=reference,
                day=str(day),
                number=proposal.number,
                correct=earlier is not None,
            )
            choices.put(stage="board" if earlier else "release")
            st.rerun()
