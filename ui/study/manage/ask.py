"""Asking in place of releasing."""

from dataclasses import replace

import streamlit as st

from core import limits
from core.data.datasets import Dataset
from core.data.selection import Selection
from core.errors import InputError
from core.studies.ask.asking import Asked, earlier_answer, is_about, question_of, request_of
from core.studies.ask.tallies import HISTOGRAM, MEAN_RATE, Tally
from core.studies.background.actions import Details
from core.studies.chosen_data import stored_dataset
from core.studies.ledger.contents import StoredSetting
from core.studies.ledger.cost import Cost
from core.studies.ledger.rules import check_question_approved

from ...widgets.question_controls import question_controls
from ..answers import show_answer
from ..confirming import checked_input, confirmed
from ..data_choice import on_study_data
from ..desk import Desk
from ..place import Place

_MEASURES = "measures"


def show_ask(place: Place, desk: Desk) -> None:
    asking, answers = st.columns(2, gap="large")
    with asking, desk.refusals():
        _offer(place, desk)
    with answers:
        for answer in reversed(desk.history.answers):
            show_answer(desk, answer)
        if not desk.history.answers:
            st.markdown(
                "Where recipients need one figure about the group and not a table, a noisy answer puts all of ε into "
                "that figure, and comes with an error bar. It draws on the same budget as a release."
            )


def _offer(place: Place, desk: Desk) -> None:
    if not (desk.study.needs_approval or on_study_data(place)):
        return
    dataset, selection, details = _input(desk)
    question, again, recipients = _question(desk, dataset), False, details.recipients or ""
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
            cost = Cost.of(question.epsilon, question.delta)
            check_question_approved(desk.history, checked.digests, recipients, request_of(question), cost)
            if desk.affords(checked.people, cost, "Lower the cost above."):
                ready = confirmed(desk, checked, cost, recipients=recipients, scope=f"ask_{question}")
    details = replace(details, again=again, charges_seen=len(desk.history.charges))
    if isinstance(question, Tally):
        details = replace(details, tally=question)
    else:
        details = replace(details, setting=StoredSetting.of(question))
    key = desk.key("ask")
    st.button("Ask and charge", key, type="primary", disabled=not ready, on_click=desk.start, args=("ask", details))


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


def _question(desk: Desk, dataset: Dataset) -> Asked:
    unit = desk.study.unit
    labels = {_MEASURES: "Measures of people"} if unit.covers_person else {MEAN_RATE: "Mean rate"}
    labels[HISTOGRAM] = "Histogram of rates"
    name = st.selectbox("Question", labels, format_func=labels.__getitem__, key="question")
    options: dict[str, object] = dict(question_controls(dataset).options) if name == _MEASURES else {}
    left, right = st.columns(2)
    epsilon = left.number_input(
        f"Cost ε, per {unit}", limits.MIN_EPSILON, limits.MAX_EPSILON, 0.5, 0.1, "%g", key="question_epsilon"
    )
    if name == _MEASURES:
        name = str(options.pop("keep"))
        options["threshold"] = right.number_input(
            "Tachycardia is above (bpm)", 30.0, 220.0, 100.0, 5.0, "%g", key="question_threshold"
        )
    return question_of(name, float(f"{epsilon:.6g}"), unit, options)
