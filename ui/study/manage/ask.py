"""Asking in place of releasing."""

from dataclasses import replace

import streamlit as st

from core.data.curves import TACHYCARDIA_BPM
from core.data.datasets import Dataset
from core.data.selection import Selection
from core.errors import InputError
from core.generators.setting import checked_epsilon
from core.studies.ask.asking import Asked, earlier_answer, is_about, question_of, request_of
from core.studies.ask.tallies import HISTOGRAM, MEAN_RATE, Tally
from core.studies.background.actions import Details
from core.studies.chosen_data import Preview, stored_dataset
from core.studies.ledger.contents import StoredSetting
from core.studies.ledger.cost import Cost
from core.studies.ledger.rules import check_question_approved
from core.text import counted

from ...shell import choices
from ...widgets.numbers import typed_number
from ...widgets.question_controls import question_controls
from ..answers import show_answer
from ..budgeted import BudgetedStudy
from ..confirming import charge_form, checked_input, confirmed
from ..current import CurrentStudy
from ..data_choice import on_study_data
from ..findings import show_conditions

_MEASURES = "measures"


def show_ask(current: CurrentStudy, budgeted: BudgetedStudy) -> None:
    asking, answers = st.columns(2, gap="large")
    with asking, budgeted.refusals():
        _offer(current, budgeted)
    with answers:
        for answer in reversed(budgeted.history.answers):
            show_answer(budgeted, answer)
        if not budgeted.history.answers:
            st.markdown(
                "Where recipients need one figure about the group and not a table, a noisy answer puts all of ε into "
                "that figure, and comes with an error bar. It draws on the same budget as a release."
            )


def _offer(current: CurrentStudy, budgeted: BudgetedStudy) -> None:
    if not (budgeted.study.needs_approval or on_study_data(current)):
        return
    dataset, selection, details = _input(budgeted)
    (name, options), recipients, unit = _question(budgeted, dataset), details.recipients or "", budgeted.study.unit
    if budgeted.busy:
        return
    checked = checked_input(budgeted, dataset, selection)
    left = budgeted.history.shown(budgeted.history.least_left(checked.people)).text(unit)
    people = counted(len(checked.people), "person", "people")
    st.info(
        f"Each of {people} is charged, for good. The least that any has left is {left}.", icon=":material/payments:"
    )
    with charge_form(budgeted, checked, name, options, recipients, details.proposal):
        with st.container(horizontal=True):
            epsilon = st.text_input(f"Cost ε, per {unit}", "0.5", width=200)
            threshold = (
                st.text_input("Tachycardia is above (bpm)", f"{TACHYCARDIA_BPM:g}", width=200)
                if options and dataset.has_readings
                else None
            )
        again = bool(budgeted.history.answers) and st.checkbox("Pay for a new answer, even if this was asked before")
        if not confirmed(budgeted, checked, "Ask and charge", recipients=recipients):
            return
    if threshold is not None:
        options["threshold"] = typed_number(threshold, "The threshold")
    question = question_of(name, checked_epsilon(typed_number(epsilon, "The cost")), unit, options)
    _ask(budgeted, checked, question, replace(details, again=again, charges_seen=len(budgeted.history.charges)))


def _ask(budgeted: BudgetedStudy, checked: Preview, question: Asked, details: Details) -> None:
    recipients, cost = details.recipients or "", Cost.of(question.epsilon, question.delta)
    if not details.again and (earlier := earlier_answer(budgeted.history, question, details.request, recipients)):
        stale = "" if is_about(earlier, checked.digests) else " It came from other readings than these."
        if earlier.recipients == recipients:
            st.success(f"This was asked before: answer {earlier.number} stands, and is free to fetch again.{stale}")
        else:
            st.warning(f"This was asked before, for other recipients. Answer {earlier.number} is for them alone.")
        return
    check_question_approved(budgeted.history, checked.digests, recipients, request_of(question), cost)
    if budgeted.affords(checked.people, cost, "Nothing was charged."):
        if isinstance(question, Tally):
            budgeted.start("ask", replace(details, tally=question))
        else:
            budgeted.start("ask", replace(details, setting=StoredSetting.of(question)))
        st.rerun()


def _input(budgeted: BudgetedStudy) -> tuple[Dataset, Selection, Details]:
    study = budgeted.study
    if not study.needs_approval:
        selection = budgeted.session.selection(all_days=study.unit.covers_person)
        return budgeted.session.dataset, selection, replace(budgeted.chosen_data(), recipients=study.terms.recipients)
    if not (approved := [proposal for proposal in budgeted.history.proposals if proposal.allows_questions]):
        raise InputError("This study needs approval, so questions are open once the board has approved a proposal.")
    proposal = approved[-1]
    st.caption(f"Questions use the data of the approved proposal {proposal.number}.")
    show_conditions(budgeted, proposal)
    details = Details(proposal=proposal.number, request=proposal.facts.request(), recipients=proposal.terms.recipients)
    return stored_dataset(budgeted.ledger, proposal.facts, proposal.days), proposal.selection, details


def _question(budgeted: BudgetedStudy, dataset: Dataset) -> tuple[str, dict[str, object]]:
    """Its name and options, as `question_of` takes them."""
    unit = budgeted.study.unit
    labels = {_MEASURES: "Measures of people"} if unit.covers_person else {MEAN_RATE: "Mean rate"}
    if dataset.has_readings:
        labels[HISTOGRAM] = "Histogram of rates"
    name = choices.pick("Question", "question", labels)
    if name != _MEASURES:
        return name, {}
    options: dict[str, object] = dict(question_controls(dataset).options)
    return str(options.pop("keep")), options
