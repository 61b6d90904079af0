"""What a setting costs, the permanent budget of a new study, and the click that proposes."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from core import limits
from core.generators.setting import Setting
from core.studies.background.actions import Actions, Details
from core.studies.catalogue import DEFAULT_DELTA_BUDGET, create_study
from core.studies.ledger.contents import StoredSetting, Terms
from core.studies.ledger.cost import Cost
from core.studies.ledger.rules import check_setting
from core.studies.request.drafts import history_before
from core.studies.study_data import use_dataset
from core.studies.summary import cost_sentences, elsewhere_sentence

from ...shell import choices
from ...shell.navigation import page_file
from ...widgets.text import plain
from ..confirming import checked_input, offer_merging
from ..place import Place


def offer_proposal(
    place: Place, terms: Terms, setting: Setting, people: Sequence[str], *, ready: bool, doubtful: bool
) -> None:
    cost, anyway = Cost.of(setting.epsilon, setting.delta), " anyway" * doubtful
    kind: Literal["primary", "secondary"] = "secondary" if doubtful else "primary"
    if desk := place.desk:
        check_setting(desk.study, setting)
        selection = place.session.selection(all_days=setting.unit.covers_person)
        if (checked := checked_input(desk, place.session.dataset, selection)).id_warnings.duplicates:
            offer_merging(desk, checked)
            return
        if not desk.affords(people, cost, "Lower the cost."):
            return
        st.markdown(f"If it is released: {plain(' '.join(cost_sentences(desk.history, people, cost)))}")
        again = bool(desk.history.proposals)
        if st.button(
            f"Propose{' again' * again}{anyway}", type="secondary" if again else kind, disabled=desk.busy or not ready
        ):
            _propose(place, desk.study.id, desk.study.name, setting)
        return
    suggested = terms.criteria.person_limit if setting.unit.covers_person else 2 * setting.epsilon
    with st.container(horizontal=True, vertical_alignment="bottom"):
        budget = st.number_input(
            f"Permanent budget, per {setting.unit}",
            setting.epsilon + terms.reserve,
            limits.MAX_EPSILON,
            min(max(suggested, setting.epsilon + terms.reserve), limits.MAX_EPSILON),
            0.5,
            "%g",
            f"budget_{place.key}_{setting.epsilon}",
            help="All the ε that may ever be spent on one person in this study. Each release and answer adds its cost.",
            width=230,
        )
        history = history_before(place.ledger, setting.unit)
        room = "Leaves room for a correction." if budget >= 2 * setting.epsilon else "Leaves no room for a correction."
        st.caption(f"{room}  \n{plain(elsewhere_sentence(history, people, cost))}")
    with st.container(horizontal=True, vertical_alignment="center"):
        fix = st.button(f"Fix the budget and propose{anyway}", type=kind, disabled=not ready)
        needs_approval = st.checkbox("A board must approve", value=True)
    if fix:
        delta = min(max(DEFAULT_DELTA_BUDGET, 2 * setting.delta), limits.MAX_DELTA)
        study = create_study(
            place.ledger,
            place.name,
            unit=setting.unit,
            epsilon=budget,
            delta=delta,
            needs_approval=needs_approval,
            terms=terms,
        )
        use_dataset(place.ledger, study, place.session.dataset)
        _propose(place, study.id, study.name, setting)


def _propose(place: Place, study: int, name: str, setting: Setting) -> None:
    session = place.session
    request = session.request(all_days=setting.unit.covers_person)
    details = Details(dataset=session.dataset.hash, request=request, setting=StoredSetting.of(setting))
    Actions(place.ledger.workspace, study).start("propose", name, place.ledger.user, details)
    choices.put(study=study, proposal=None)
    st.switch_page(page_file("board"))
