"""What a setting costs, the permanent budget of a new study, and the click that proposes."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from core import limits
from core.errors import InputError
from core.generators.setting import Setting
from core.studies.actions.kinds import DataChoice, Propose
from core.studies.actions.running import ActionRunner
from core.studies.catalogue import DEFAULT_DELTA_BUDGET, create_study
from core.studies.chosen_data import LoadedData, preview
from core.studies.ledger.contents import StoredSetting, Terms
from core.studies.ledger.cost import Cost
from core.studies.ledger.history import history_of
from core.studies.ledger.records import Study
from core.studies.ledger.rules import check_setting
from core.studies.request.drafts import history_before
from core.studies.study_data import use_dataset
from core.studies.summary import cost_sentences, elsewhere_sentence

from ...shell import choices
from ...shell.navigation import go_to
from ...widgets.numbers import number_text, typed_number
from ...widgets.text import plain
from ..confirming import checked_input, offer_merging
from ..current import CurrentStudy
from ..forms import final_form, sent


def offer_proposal(
    current: CurrentStudy, terms: Terms, setting: Setting, people: Sequence[str], *, ready: bool, doubtful: bool
) -> None:
    cost, anyway = Cost.of(setting.epsilon, setting.delta), " anyway" if doubtful else ""
    session, whole_person = current.session, setting.unit.covers_person
    selection, days = session.selection(all_days=whole_person), session.day_choice(all_days=whole_person)
    action = Propose(data=DataChoice(session.dataset.hash, days), setting=StoredSetting.of(setting))
    shown = terms, setting.to_json(), people, session.dataset.hash, session.day_choice()
    kind: Literal["primary", "secondary"] = "secondary" if doubtful else "primary"
    if budgeted := current.budgeted:
        check_setting(budgeted.study, setting)
        if (checked := checked_input(budgeted, session.dataset, selection, days)).id_warnings.duplicates:
            offer_merging(budgeted, checked)
            return
        if not budgeted.affords(people, cost, "Lower the cost."):
            return
        st.caption(f"If it is released: {plain(' '.join(cost_sentences(budgeted.history, people, cost)))}")
        label, kind = ("Propose again", "secondary") if budgeted.history.proposals else ("Propose", kind)
        with final_form("proposal", budgeted.study.id, *shown):
            if sent(f"{label}{anyway}", type=kind, disabled=budgeted.busy or not ready):
                _propose(current, budgeted.study, action)
        return
    least = round(setting.epsilon + terms.reserve, 9)
    suggested = max(terms.criteria.person_limit if whole_person else 2 * setting.epsilon, least)
    with final_form("budget", current.key, *shown):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input(
                f"Permanent budget, per {setting.unit}",
                number_text(min(suggested, limits.MAX_EPSILON)),
                help="All the ε that may ever be spent on one person in this study. Each release and answer adds its "
                "cost, and so would a correction.",
                width=230,
            )
            fix = sent(f"Fix the budget and propose{anyway}", type=kind, disabled=not ready)
            needs_approval = st.checkbox("A board must approve", value=True)
        history = history_before(current.ledger, setting.unit)
        if any(person in history.elsewhere for person in people):
            st.caption(plain(elsewhere_sentence(history, people, cost)))
    if not fix:
        return
    if (budget := typed_number(typed, "The budget")) < least:
        raise InputError(
            f"A budget of {budget:g} cannot pay a cost of {least:g}, so nothing was fixed. Raise it, or lower the cost."
        )
    study = create_study(
        current.ledger,
        current.name,
        unit=setting.unit,
        epsilon=budget,
        delta=min(max(DEFAULT_DELTA_BUDGET, 2 * setting.delta), limits.MAX_DELTA),
        needs_approval=needs_approval,
        terms=terms,
    )
    use_dataset(current.ledger, study, session.dataset)
    source = LoadedData.of(session.dataset)
    if preview(current.ledger, history_of(current.ledger, study), source, selection).id_warnings.duplicates:
        choices.put(study=study.id)
        st.rerun()  # this page then offers to merge them
    _propose(current, study, action)


def _propose(current: CurrentStudy, study: Study, action: Propose) -> None:
    ActionRunner(current.ledger.workspace, study.id).start(action, study.name, current.ledger.user)
    choices.put(study=study.id, proposal=None)
    go_to("board")
