"""Step 3: the release itself, and every release so far."""

import streamlit as st

from core.errors import InputError
from core.evaluation.analyses import ANALYSES
from core.generators.setting import Setting
from core.studies.background.actions import Details
from core.studies.chosen_data import stored_dataset
from core.studies.ledger import rules
from core.studies.ledger.records import Proposal, Release
from core.studies.release.bundle import never_kept
from core.studies.release.fetching import fetch_as_zip
from core.studies.summary import is_success, outcome_sentence
from core.text import counted

from ..shell import choices
from ..widgets.text import plain
from .board_step import chosen_proposal, report_button
from .confirming import checked_input, confirmed
from .desk import Desk


def show_release(desk: Desk) -> None:
    releases = desk.history.releases[::-1]
    waiting = any(not proposal.released_as for proposal in desk.history.proposals[-1:])
    if releases and not waiting:
        if is_success(releases[0]):
            st.success(
                f"Release {releases[0].number} is made and charged. Its files are ready.", icon=":material/check:"
            )
        else:
            st.warning(f"Release {releases[0].number} is made and charged, but falls short. Its files say so.")
        _show_made(desk, releases.pop(0))
    with desk.refusals():
        if desk.history.releases and all(proposal.released_as for proposal in desk.history.proposals):
            st.caption("For another release, make a new proposal in step 1.")
        elif proposal := chosen_proposal(desk):
            _offer(desk, proposal)
    for release in releases:
        _show_made(desk, release)


def _offer(desk: Desk, proposal: Proposal) -> None:
    if proposal.released_as:
        st.caption("A proposal covers one release. Choose another proposal, or make a new one in step 1.")
        return
    setting, cost = proposal.setting.today(), proposal.setting.cost
    if not desk.affords(proposal.days, cost, "Make a new proposal in step 1."):
        return
    if proposal.setting.outdated:
        st.button(
            "Propose anew", disabled=desk.busy, on_click=desk.start, args=("renew", Details(proposal=proposal.number))
        )
        rules.check_current(proposal)
    if proposal.bars_file and proposal.allows_questions and not proposal.answered_as and not desk.busy:
        _offer_answer(desk, proposal)
        return
    if desk.study.needs_approval and not proposal.decision:
        raise InputError("This study needs approval. Record the board's decision in step 2.")
    rules.matching_proposal(desk.history, setting, proposal.digests, proposal.terms.recipients, proposal.number)
    if desk.busy:
        return
    checked = checked_input(desk, stored_dataset(desk.ledger, proposal.facts, proposal.days), proposal.selection)
    if not all(verdict.met for verdict in proposal.verdicts):
        st.markdown(":red-badge[Not met] The trials did not meet every acceptance criterion. Step 2 says which.")
    not_for = _marked_analyses(proposal, setting)
    ready = confirmed(desk, checked, cost, recipients=proposal.terms.recipients, scope=f"release_{proposal.number}")

    def start() -> None:
        choices.put(stage="release")
        seen = len(desk.history.charges)
        desk.start("release", Details(proposal=proposal.number, not_for=not_for, charges_seen=seen))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Release and charge", type="primary", disabled=not ready, on_click=start, key=desk.key("release"))
        st.caption("Made once, with secret noise. It stays charged, even if it turns out poorly.")


def _offer_answer(desk: Desk, proposal: Proposal) -> None:
    checked = checked_input(desk, stored_dataset(desk.ledger, proposal.facts, proposal.days), proposal.selection)
    ready = confirmed(desk, checked, proposal.setting.cost, recipients=proposal.terms.recipients, scope="answer")
    details = Details(proposal=proposal.number, charges_seen=len(desk.history.charges))
    st.button("Answer the questions", type="primary", disabled=not ready, on_click=desk.start, args=("answer", details))


def _marked_analyses(proposal: Proposal, setting: Setting) -> list[str]:
    """Never filled in from the trials: that would pass facts about the raw data to recipients, unpaid."""
    labels = {name: label for name, label in ANALYSES.items() if name not in never_kept(setting)}
    missed = [each.label for each in proposal.evidence.analyses if not each.kept and each.name in labels]
    chosen = st.multiselect(
        "Further analyses to mark as not kept, in the note for recipients",
        labels,
        format_func=labels.__getitem__,
        placeholder=f"In the trials these were not kept: {'; '.join(missed)}" if missed else "None",
        help="The note always lists what this generator never keeps. What you add is your public choice, like the "
        "setting itself: if you base it on the trials, it says a little about the raw data, outside the guarantee.",
        key=f"not_for_{proposal.id}",
    )
    return list(chosen)


def _show_made(desk: Desk, release: Release) -> None:
    with st.container(border=True):
        st.markdown(
            f":green-badge[Release {release.number}] {plain(release.setting.generator)} at "
            f"{release.cost.text(desk.study.unit)}, from {counted(len(release.people), 'person', 'people')} "
            f"in {plain(desk.data_of(release.facts))}. "
            f"Released on {release.created[:10]} by {plain(release.created_by)} "
            f"to {plain(release.recipients or 'recipients who were not recorded')}."
        )
        if not desk.concealing:
            st.caption(f"For you only: {plain(outcome_sentence(release))} A poor release stays charged.")
        if any(person in desk.history.withdrawals for person in release.people):
            st.warning("Someone in this release has since withdrawn. Do not pass it on to anyone new.")
        with st.container(horizontal=True):
            st.download_button(
                "Download the files for recipients",
                lambda: fetch_as_zip(desk.ledger, release),
                file_name=f"{'simulated-' * release.facts.simulated}synthetic-heart-rate.zip",
                mime="application/zip",
                type="primary",
                icon=":material/download:",
                on_click="ignore",
                help="The same bytes every time, for free.",
                key=f"fetch_{release.id}",
            )
            report_button(desk, "Download the record for the board (PDF)", release=release.number)
            if not release.evidence:
                st.button(
                    "Run trials and attacks for the record",
                    disabled=desk.busy,
                    on_click=lambda: desk.start("measure", Details(release=release.number)),
                    key=f"measure_{release.id}",
                )
