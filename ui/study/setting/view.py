"""The Setting page: precision and risk side by side, and only then the budget."""

import streamlit as st

from core.data.datasets import Dataset
from core.evaluation.request import request_for
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.questions.questions import Questions
from core.studies.request.offers import lower_risk, offers
from core.studies.request.planning import ReleasePlan, expected, most_epsilon
from core.text import counted, listed

from ...shell import choices
from ...shell.navigation import page_file
from ...widgets.guarantee_view import guarantee_line
from ...widgets.setting_controls import choose_setting
from ...widgets.text import plain
from ..data_choice import on_study_data
from ..findings import show_checks, too_risky
from ..frame import go_on, send_back
from ..place import NEW, Place
from .budget import offer_proposal
from .own import own_setting, terms_for
from .planned import current_plan, epsilon_input, show_offers
from .risk import measured_risk


def show_setting(place: Place) -> None:
    if place.key == NEW:
        send_back(place)
        return
    if not on_study_data(place):
        return
    if place.desk and place.desk.history.proposals:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**Proposal {len(place.desk.history.proposals)} is made.** Below is what another would take.",
                width="content",
            )
            go_on("release" if place.done["board"] or place.done["release"] else "board")
    request, plan, setting = place.terms.request, None, None
    if not request or choices.chosen_flag("own_setting"):
        setting = own_setting(place)
    people = _people(place, setting.unit if setting else Unit.PERSON)
    if not people:
        st.info("Everyone who is chosen has withdrawn from this study. Choose other people.")
        return
    if request and not setting:
        if lacking := _lacking(request.questions, place.session.dataset):
            st.warning(f"The request needs what this data lacks: {plain(listed(lacking))}. Add it on the Data page.")
            go_on("request", "Change the request")
            return
        plan = current_plan(place, request, people)
        setting = plan.setting
    if setting:
        _weigh(place, setting, plan, people)
    elif plan:
        spent = plan.most_epsilon < most_epsilon(place.terms)
        limit = "the budget that is left" if spent else counted(len(people), "person", "people")
        st.subheader(f"This request cannot be answered with {limit}", anchor=False)
        left, right = st.columns(2, gap="large")
        with left:
            st.markdown(f"**The best within a privacy cost of {plan.most_epsilon:g}**")
            show_checks(plan.checks)
        with right:
            st.markdown("**What would serve**")
            show_offers(place, offers(plan))
    _other_choices(place, setting, plan)


def _lacking(questions: Questions, dataset: Dataset) -> list[str]:
    held = {name for row in dataset.about.values() for name in row}
    columns = [each.name for each in questions.groups.columns if not any(map(each.is_named, held))]
    return columns + ["activity"] * (questions.needs_activity and not dataset.has_activity)


def _people(place: Place, unit: Unit) -> tuple[str, ...]:
    gone = place.desk.history.withdrawals if place.desk else {}
    return tuple(each for each in place.session.selection(all_days=unit.covers_person).people if each not in gone)


def _weigh(place: Place, setting: Setting, plan: ReleasePlan | None, people: tuple[str, ...]) -> None:
    session, terms = place.session, terms_for(place, setting)
    request = request_for(setting, terms.request)
    fits = request and setting.questions == request.questions
    checks = expected(request, len(people), setting.epsilon) if request and fits else []
    answered = all(each["answered"] for each in checks) and bool(fits or not request)
    heading = st.container()
    if not plan:
        guarantee_line(setting, setting.guarantee(len(people)))
    left, right = st.columns([4, 3], gap="medium")
    with left:
        if checks:
            st.markdown("**Expected precision**")
            show_checks(checks)
        elif request:
            st.warning("This setting is not made for the request's questions, and may not answer them.")
        elif advice := setting.advice(len(people)):
            st.info(plain(advice), icon=":material/lightbulb:")
        gone = len(place.desk.history.withdrawals) if place.desk else 0
        st.caption(
            f"{counted(len(people), 'person', 'people')} from {plain(session.dataset_label(session.dataset))}."
            + " :orange[**These people are simulated.**]" * session.dataset.simulated
            + f" Left out, because they withdrew: {counted(gone, 'person', 'people')}." * (gone > 0)
        )
    with right:
        st.markdown("**Risk**")
        risk = measured_risk(session, setting, people, terms.criteria)
        risky = too_risky(risk.report, terms.criteria)
        if plan and risky:
            with st.popover("Lower the risk", icon=":material/shield:", type="primary"):
                st.caption("Each lowers the privacy cost. The attacks then run again.")
                show_offers(place, lower_risk(plan))
    if plan:
        verdict = "should answer every question" if answered else "leaves questions unanswered"
        too_much = f", {'but' if answered else 'and'} the risk is too high" * risky
        heading.subheader(f"A privacy cost of {setting.epsilon:g} per person {verdict}{too_much}", anchor=False)
    doubtful = risky or not answered or not (risk.report or risk.awaited)
    offer_proposal(place, terms, setting, people, ready=not risk.awaited, doubtful=doubtful)


def _other_choices(place: Place, setting: Setting | None, plan: ReleasePlan | None) -> None:
    with st.expander("Evidence and other settings"):
        if plan and setting:
            st.markdown(
                "The privacy cost is ε. The planner takes the least at which each question is expected to be answered. "
                "A margin is half a 95% interval, for the least precise group; an attack that fails proves nothing."
            )
            epsilon_input(plan)
        if place.terms.request:
            own = choices.chosen_flag("own_setting")
            st.toggle("Choose the generator myself", **choices.bound("own_setting", own, encode=lambda on: on or None))
        with st.container(horizontal=True):
            if st.button("Compare settings"):
                choices.put(comparison="new", preset=None, criteria=None, needed_unit=None)
                st.switch_page(page_file("compare"))
            if setting and st.button("See the attacks"):
                choose_setting(setting)
                st.switch_page(page_file("attack"))
        notes = place.session.selection(all_days=not setting or setting.unit.covers_person).notes
        if notes and not (place.desk or place.session).concealing:
            st.caption(plain(" ".join(notes)))
