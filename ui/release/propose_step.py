"""Step 1: the data and setting to put before the board."""

from dataclasses import replace

import streamlit as st

from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.runs.spec import RunSpec
from core.studies.catalogue import edit_study
from core.studies.ledger.contents import StoredSetting
from core.studies.ledger.cost import Cost
from core.studies.ledger.rules import check_setting, releasable_generators
from core.studies.proposal.evidence import TRIALS
from core.studies.summary import cost_sentences
from core.text import counted, duration

from ..compare.criteria import carried_criteria
from ..shell import choices
from ..widgets.guarantee_view import guarantee_line
from ..widgets.setting_controls import chosen_unit, setting_controls
from ..widgets.text import plain
from .data_choice import on_study_data
from .desk import Desk


def show_propose(desk: Desk) -> None:
    session, study = desk.session, desk.study
    setting = _setting(desk)
    if not on_study_data(desk):
        return
    selection = session.selection(all_days=study.unit.covers_person)
    days = [person for person, _ in selection.person_days if person not in desk.history.withdrawals]
    people = tuple(dict.fromkeys(days))
    guarantee_line(setting, setting.guarantee(len(people)))
    simulated = " :orange[**These people are simulated.**]" * session.dataset.simulated
    gone = len(desk.history.withdrawals)
    left_out = f" Left out, because they withdrew: {counted(gone, 'person', 'people')}." * (gone > 0)
    st.markdown(
        f"**Data:** {counted(len(days), 'day')} of {counted(len(people), 'person', 'people')} from "
        f"{plain(session.dataset_label(session.dataset))}.{simulated}{left_out} "
        "Choose people and days in the menu at the top right."
    )
    if selection.notes and not desk.concealing:
        st.caption(plain(" ".join(selection.notes)))
    if not people:
        st.info("Everyone who is chosen has withdrawn from this study. Choose other people.")
        return
    if advice := setting.advice(len(people)):
        st.info(plain(advice), icon=":material/lightbulb:")
    cost = Cost.of(setting.epsilon, setting.delta)
    check_setting(study, setting)
    if not desk.affords(people, cost, "Lower ε above."):
        return
    st.markdown(f"**If it is released:** {plain(' '.join(cost_sentences(desk.history, people, cost)))}")
    if (carried := carried_criteria()) and (carried := carried.for_unit(study.unit)) != study.terms.criteria:
        st.info(f"Your criteria on Compare: {'. '.join(carried.sentences(study.unit).values())}.")
        if st.button("Make them the study's"):
            edit_study(desk.ledger, study, replace(study.terms, criteria=carried))
            st.rerun()
    seconds = 10 + 2 * TRIALS * RunSpec(session.dataset.hash, selection, setting).expected_seconds(session.dataset)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Make proposal", type="primary", disabled=desk.busy, on_click=_propose, args=(desk, setting))
        st.caption(
            f"Freezes the data and the setting, then measures {TRIALS} trials and attacks them. "
            f"It takes about {duration(seconds)}, and nothing is charged."
        )


def _propose(desk: Desk, setting: Setting) -> None:
    choices.put(stage="propose")
    desk.start("propose", replace(desk.chosen_data(), setting=StoredSetting.of(setting)))


def _setting(desk: Desk) -> Setting:
    """The setting of the other pages, as far as this study can release it."""
    unit, names = desk.study.unit, releasable_generators(desk.study.unit)
    offered = [GENERATORS[name] for name in names]
    if any(chosen_unit(generator) is not unit for generator in offered):
        choices.put(unit=unit)
    setting = setting_controls(offered)
    if (wanted := GENERATORS.get(choices.get("generator") or "")) and wanted.name not in names:
        reason = wanted.release_refusal or f"It cannot protect {unit.phrase}, which is this study's unit."
        st.caption(f"{plain(wanted.label)}, which you chose on another page, cannot be released here. {plain(reason)}")
    return setting
