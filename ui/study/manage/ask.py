"""Paying for one noisy answer about the group, in place of releasing a file."""

import streamlit as st

from core.data.curves import TACHYCARDIA_BPM
from core.data.datasets import Dataset
from core.data.selection import DayChoice, Selection
from core.errors import InputError
from core.generators.setting import checked_epsilon
from core.studies.actions.kinds import DataChoice
from core.studies.actions.spending import Ask
from core.studies.ask.asking import question_of
from core.studies.ask.tallies import HISTOGRAM, MEAN_RATE
from core.studies.chosen_data import stored_dataset
from core.studies.ledger.cost import Cost
from core.studies.ledger.records import Proposal
from core.text import counted

from ...shell import choices
from ...widgets.numbers import typed_number
from ...widgets.question_controls import question_controls
from ..answers import show_answer
from ..budgeted import BudgetedStudy
from ..confirming import charge_form, checked_input, confirmed, order_to_preview, spend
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
    dataset, selection, days, proposal = _input(budgeted)
    (name, options), unit = _question(budgeted, dataset), budgeted.study.unit
    recipients = (proposal or budgeted.study).terms.recipients
    if budgeted.busy:
        return
    checked = checked_input(budgeted, dataset, selection, days)
    left = budgeted.history.shown(budgeted.history.least_left(checked.people)).text(unit)
    people = counted(len(checked.people), "person", "people")
    st.info(
        f"Each of {people} is charged, for good. The least that any has left is {left}.", icon=":material/payments:"
    )
    with charge_form(budgeted, checked, name, options, recipients, proposal and proposal.number):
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
    action = Ask(question=Ask.stored(question), again=again, held_to_limit=True)
    order = order_to_preview(budgeted, checked, recipients)
    if standing := action.standing(budgeted.ledger, order):
        st.success(standing)
    elif budgeted.affords(checked.people, Cost.of(question.epsilon, question.delta), "Nothing was charged."):
        action.preview(budgeted.ledger, order)
        spend(budgeted, action, proposal.number if proposal else DataChoice(dataset.hash, days), recipients)


def _input(budgeted: BudgetedStudy) -> tuple[Dataset, Selection, DayChoice, Proposal | None]:
    if not budgeted.study.needs_approval:
        session, all_days = budgeted.session, budgeted.study.unit.covers_person
        return session.dataset, session.selection(all_days=all_days), session.day_choice(all_days=all_days), None
    if not (approved := [proposal for proposal in budgeted.history.proposals if proposal.allows_questions]):
        raise InputError("This study needs approval, so questions are open once the board has approved a proposal.")
    proposal = approved[-1]
    st.caption(f"Questions use the data of the approved proposal {proposal.number}.")
    show_conditions(budgeted, proposal)
    dataset = stored_dataset(budgeted.ledger, proposal.facts, proposal.days)
    return dataset, proposal.selection, proposal.facts.day_choice(), proposal


def _question(budgeted: BudgetedStudy, dataset: Dataset) -> tuple[str, dict[str, object]]:
    """Ask for the question, and return its name and options as `question_of` takes them."""
    unit = budgeted.study.unit
    labels = {_MEASURES: "Measures of people"} if unit.covers_person else {MEAN_RATE: "Mean rate"}
    if dataset.has_readings:
        labels[HISTOGRAM] = "Histogram of rates"
    name = choices.pick("Question", "question", labels)
    if name != _MEASURES:
        return name, {}
    options: dict[str, object] = dict(question_controls(dataset).options)
    return str(options.pop("keep")), options
