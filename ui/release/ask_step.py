"""Asking in place of releasing."""

import json
from dataclasses import replace

import streamlit as st

from core import limits
from core.charts.answers import answer_bars
from core.data.datasets import Dataset
from core.data.selection import Selection
from core.errors import InputError
from core.studies.ask.asking import earlier_answer, is_about
from core.studies.ask.queries import HISTOGRAM, MINUTES, QUESTIONS, UNDERCOUNT, Query
from core.studies.background.actions import Details
from core.studies.chosen_data import stored_dataset
from core.studies.ledger.cost import Cost
from core.studies.ledger.records import Answer

from ..widgets.charts import draw
from ..widgets.text import plain
from .confirming import checked_input, confirmed
from .data_choice import on_study_data
from .desk import Desk


def show_ask(desk: Desk) -> None:
    asking, answers = st.columns(2, gap="large")
    with asking, desk.refusals():
        _offer(desk)
    with answers:
        if desk.action and desk.action.kind in ("ask", "compare") and desk.action.notes:
            st.info(plain(desk.action.notes[0]), icon=":material/balance:")
        for answer in reversed(desk.history.answers):
            _show_answer(desk, answer)
        if not desk.history.answers:
            st.markdown(
                "Where recipients need one figure about the group and not a table, a noisy answer puts all of ε into "
                "that figure, and comes with an error bar. It draws on the same budget as a release."
            )


def _offer(desk: Desk) -> None:
    if not (desk.study.needs_approval or on_study_data(desk)):
        return
    dataset, selection, details = _input(desk)
    unit, recipients = desk.study.unit, details.recipients or ""
    name = st.selectbox("Question", QUESTIONS, format_func=lambda name: QUESTIONS[name][0], key="question")
    left, right = st.columns(2)
    epsilon = left.number_input(
        f"Cost ε, per {unit}", limits.MIN_EPSILON, limits.MAX_EPSILON, 0.5, 0.1, "%g", key="question_epsilon"
    )
    threshold = right.number_input(
        "Tachycardia is above (bpm)", 30.0, 220.0, 100.0, 5.0, "%g", key="question_threshold", disabled=name != MINUTES
    )
    question, again = Query(name=name, epsilon=float(f"{epsilon:.6g}"), threshold=threshold, unit=unit), False
    if desk.busy:
        return
    checked, ready = checked_input(desk, dataset, selection), False
    with desk.refusals():
        if earlier := earlier_answer(desk.history, question, details.request, recipients):
            stale = "" if is_about(earlier, checked.digests) else " It came from other readings than these."
            if earlier.recipients == recipients:
                st.success(f"This was asked before: answer {earlier.number} stands, and is free to fetch again.{stale}")
            else:
                st.warning(f"This was asked before, for other recipients. Answer {earlier.number} is for them alone.")
            again = st.toggle("Pay for a new answer", key=desk.key("again"))
        if not earlier or again:
            cost = Cost.of(question.epsilon)
            if question.is_count and checked.skips_minutes:
                st.warning(UNDERCOUNT, icon=":material/warning:")
            if desk.affords(checked.people, cost, "Lower the cost above."):
                ready = confirmed(desk, checked, cost, recipients=recipients, scope=f"ask_{question}")
    details = replace(details, query=question, again=again, charges_seen=len(desk.history.charges))
    with st.container(horizontal=True):
        key = desk.key("ask")
        st.button("Ask and charge", key, type="primary", disabled=not ready, on_click=desk.start, args=("ask", details))
        st.button("First compare with synthetic data (free)", on_click=desk.start, args=("compare", details))


def _input(desk: Desk) -> tuple[Dataset, Selection, Details]:
    study = desk.study
    if not study.needs_approval:
        selection = desk.session.selection(all_days=study.unit.covers_person)
        return desk.session.dataset, selection, replace(desk.chosen_data(), recipients=study.terms.recipients)
    if not (approved := [proposal for proposal in desk.history.proposals if proposal.allows_questions]):
        raise InputError("This study needs approval, so questions are open once the board has approved a proposal.")
    proposal = approved[-1]
    st.caption(f"Questions use the data of the approved proposal {proposal.number}.")
    details = Details(proposal=proposal.number, request=proposal.facts.request(), recipients=proposal.terms.recipients)
    return stored_dataset(desk.ledger, proposal.facts, proposal.days), proposal.selection, details


def _show_answer(desk: Desk, answer: Answer) -> None:
    published = answer.published
    with st.container(border=True):
        st.markdown(
            f":green-badge[Answer {answer.number}] At {answer.cost.text(desk.study.unit)}, on {answer.created[:10]}."
        )
        if "estimates" in published:
            st.dataframe(published["answers"], hide_index=True)
        elif published["question"] == HISTOGRAM:
            draw(answer_bars(published["answers"]), alt="A histogram of rates, with error bars")
        else:
            (only,) = published["answers"]
            st.markdown(
                f"{only['label']}: **{only['value']:.1f} {published['measured_in']}**, "
                f"with a 95% error bar from {only['low']:.1f} to {only['high']:.1f}."
            )
        st.caption(
            desk.said(f"Only for: {answer.recipients or 'recipients who were not recorded'}.")
            + f" From {plain(desk.data_of(answer.facts))}."
        )
        if any(person in desk.history.withdrawals for person in answer.people):
            st.warning("Someone in this answer has since withdrawn. Do not pass it on to anyone new.")
        st.download_button(
            "Download for recipients",
            lambda: json.dumps(published, indent=2, ensure_ascii=False),
            file_name=f"{'simulated-' * answer.facts.simulated}answer.json",
            mime="application/json",
            icon=":material/download:",
            on_click="ignore",
            key=f"answer_{answer.id}",
        )
