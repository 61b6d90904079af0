"""Step 5: the release itself, and every release so far."""

from dataclasses import replace

import streamlit as st

from core.evaluation.analyses import ANALYSES
from core.generators.setting import Setting
from core.studies.actions.kinds import AddEvidence
from core.studies.actions.spending import Ask, MakeRelease
from core.studies.chosen_data import SeenData, stored_dataset
from core.studies.ledger.records import Proposal, Release, Ruling
from core.studies.release.bundle import never_kept
from core.studies.release.fetching import fetch_as_zip
from core.studies.summary import fetch_warnings, is_success, outcome_sentence
from core.text import counted

from ..widgets.planner_view import show_checks
from ..widgets.text import plain
from .answers import show_answer
from .board import chosen_proposal, generator_label, report_button, require_current
from .budgeted import BudgetedStudy
from .confirming import charge_form, checked_input, confirmed, order_to_preview, spend
from .current import CurrentStudy
from .findings import show_conditions, show_verdict
from .frame import go_on, send_back


def show_release(current: CurrentStudy) -> None:
    if not (budgeted := current.budgeted) or not (budgeted.history.proposals or budgeted.history.releases):
        send_back(current)
        return
    history, releases = budgeted.history, budgeted.history.releases[::-1]
    if current.done["release"]:
        newest = history.proposal() if history.proposals else None
        if newest and newest.answered_as and not newest.released_as:
            show_answer(budgeted, history.answers[newest.answered_as - 1])
        else:
            _conclude(releases[0])
            _show_made(budgeted, releases.pop(0))
    if not all(each.released_as or (each.answered_as and each.bars_file) for each in history.proposals):
        with st.expander("Other proposals") if current.done["release"] else st.container(), budgeted.refusals():
            _offer(budgeted, chosen_proposal(budgeted))
    if releases:
        with st.expander("Earlier releases"):
            for release in releases:
                _show_made(budgeted, release)


def _conclude(release: Release) -> None:
    if is_success(release):
        st.success(f"Release {release.number} is made and charged. Its files are ready.", icon=":material/check:")
    else:
        st.warning(f"Release {release.number} is made and charged, but falls short. Its files say so.")


def _offer(budgeted: BudgetedStudy, proposal: Proposal) -> None:
    if proposal.released_as or (proposal.answered_as and proposal.bars_file):
        st.caption("A proposal goes out once. Choose another, or make a new one on the Setting page.")
        return
    if proposal.status == Ruling.REJECTED:
        st.markdown("Nothing can go out. Change the request or the setting, and propose again.")
        go_on("request", "Change the request")
        return
    setting, cost = proposal.setting.today(), proposal.setting.cost
    if not budgeted.affords(proposal.days, cost, "Make a new proposal on the Setting page."):
        return
    require_current(budgeted, proposal)
    if budgeted.study.needs_approval and not proposal.decision:
        st.markdown("Nothing goes out before the board has decided.")
        go_on("board", "Record the board's decision")
        return
    if proposal.bars_file:
        if not setting.request:
            st.markdown("No file may go out. Ask the recipients' questions on the Studies page.")
        elif not budgeted.busy:
            _offer_answer(budgeted, proposal)
        return
    if budgeted.busy:
        return
    action = MakeRelease(setting=proposal.setting, proposal=proposal.number)
    checked = _preview(budgeted, proposal, action)
    st.caption("Made once, with secret noise. It stays charged, even if it turns out poorly.")
    with charge_form(budgeted, checked, "release", proposal.id, proposal.decision):
        with st.expander("Add warnings for recipients"):
            not_for = _marked_analyses(proposal, setting)
        if confirmed(budgeted, checked, "Release and charge", recipients=proposal.terms.recipients):
            spend(budgeted, replace(action, not_for=not_for), proposal.number, proposal.terms.recipients)


def _preview(budgeted: BudgetedStudy, proposal: Proposal, action: MakeRelease | Ask) -> SeenData:
    dataset = stored_dataset(budgeted.ledger, proposal.facts, proposal.days)
    checked = checked_input(budgeted, dataset, proposal.selection, proposal.facts.day_choice())
    cost = action.preview(budgeted.ledger, order_to_preview(budgeted, checked, proposal.terms.recipients))
    for verdict in proposal.verdicts:
        if not verdict.met:
            show_verdict(verdict)
    st.info(plain(" ".join(cost)), icon=":material/payments:")
    return checked


def _offer_answer(budgeted: BudgetedStudy, proposal: Proposal) -> None:
    st.markdown("The recipients get the estimates, and no synthetic file.")
    alike = (each for each in budgeted.history.proposals if each.setting == proposal.setting and each.answered_as)
    if earlier := next(alike, None):
        st.info(f"The same questions went out as answer {earlier.answered_as}. A new answer is charged again.")
    action = Ask(question=proposal.setting, proposal=proposal.number, again=True)
    checked = _preview(budgeted, proposal, action)
    with charge_form(budgeted, checked, "answer", proposal.id, proposal.decision):
        if confirmed(budgeted, checked, "Answer the questions", recipients=proposal.terms.recipients):
            spend(budgeted, action, proposal.number, proposal.terms.recipients)


def _marked_analyses(proposal: Proposal, setting: Setting) -> list[str]:
    """Ask which analyses to warn recipients of. Taking them from the trials would leak facts about raw data."""
    labels = {name: label for name, label in ANALYSES.items() if name not in never_kept(setting)}
    missed = [each.label for each in proposal.evidence.analyses if not each.kept and each.name in labels]
    chosen = st.multiselect(
        "Further analyses to mark as not kept, in the note for recipients",
        labels,
        format_func=labels.__getitem__,
        placeholder=f"In the trials these were not kept: {'; '.join(missed)}" if missed else "None",
        help="The note always lists what this generator never keeps. What you add is your public choice, like the "
        "setting itself: if you base it on the trials, it says a little about the raw data, outside the guarantee.",
    )
    return list(chosen)


def _show_made(budgeted: BudgetedStudy, release: Release) -> None:
    with st.container(border=True):
        st.markdown(
            f":{'green' if is_success(release) else 'orange'}-badge[Release {release.number}] "
            f"{generator_label(release.setting)} at "
            f"{release.cost.text(budgeted.study.unit)}, from {counted(len(release.people), 'person', 'people')} "
            f"in {plain(budgeted.data_of(release.facts))}. "
            f"Released on {release.created[:10]} by {plain(release.created_by)} "
            f"to {plain(release.recipients or 'recipients who were not recorded')}."
        )
        if note := release.published.get("size_note"):
            st.info(note)
        if checks := release.published.get("questions"):
            show_checks(checks)
        elif not budgeted.concealing:
            st.caption(f"For you only: {plain(outcome_sentence(release))} A poor release stays charged.")
        if proposal := budgeted.history.proposal_behind(release):
            show_conditions(budgeted, proposal)
        for warning in fetch_warnings(budgeted.history, release):
            st.warning(warning)
        with st.container(horizontal=True):
            st.download_button(
                "Download the files for recipients",
                lambda: fetch_as_zip(budgeted.ledger, release),
                file_name=f"{'simulated-' if release.facts.simulated else ''}synthetic-data.zip",
                mime="application/zip",
                type="primary",
                icon=":material/download:",
                on_click="ignore",
                help="The same bytes every time, for free.",
                key=f"fetch_{release.id}",
            )
            report_button(budgeted, "Download the record for the board (PDF)", release=release.number)
            if not release.evidence:
                st.button(
                    "Run trials and attacks for the record",
                    disabled=budgeted.busy,
                    on_click=lambda: budgeted.start(AddEvidence(release=release.number)),
                    key=f"measure_{release.id}",
                )
