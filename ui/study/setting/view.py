"""The Setting page: precision and risk side by side, and only then the budget."""

import streamlit as st

from core import limits
from core.errors import InputError
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.questions.answerable import check_answerable
from core.questions.offers import narrower, offers
from core.questions.planner import Plan, promised
from core.text import counted

from ...shell import choices
from ...shell.navigation import go_to
from ...widgets.guarantee_view import guarantee_line
from ...widgets.planner_view import show_checks
from ...widgets.setting_controls import choose_setting
from ...widgets.text import plain
from ..current import NEW, CurrentStudy
from ..data_choice import on_study_data
from ..findings import too_risky
from ..frame import go_on, send_back
from .budget import offer_proposal
from .own import own_setting, terms_for
from .planned import choose_epsilon, current_plan, epsilon_input, raise_limit, show_offers
from .risk import measured_risk


def show_setting(current: CurrentStudy) -> None:
    if current.key == NEW:
        send_back(current)
        return
    if not on_study_data(current):
        return
    if current.budgeted and current.budgeted.history.proposals:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**Proposal {len(current.budgeted.history.proposals)} is made.** Below is what another would take.",
                width="content",
            )
            go_on("release" if current.done["board"] or current.done["release"] else "board")
    request, plan, setting = current.terms.request, None, None
    if not request or choices.chosen_flag("own_setting"):
        setting = own_setting(current)
    people = _people(current, setting.unit if setting else Unit.PERSON)
    if not people:
        st.info("Everyone who is chosen has withdrawn from this study. Choose other people.")
        return
    if request and not setting:
        try:
            check_answerable(request, current.session.dataset, clock_unknown=current.session.dataset.clock_unknown)
        except InputError as error:
            st.warning(f"The request needs what this data lacks. {plain(error)}")
            go_on("request", "Change the request")
            return
        plan = current_plan(current, request)
        setting = Setting.answering(request, plan.epsilon) if plan.epsilon else None
    if setting:
        _weigh(current, setting, plan, people)
    elif plan:
        _out_of_reach(current, plan)
    _other_choices(current, setting, plan)


def _out_of_reach(current: CurrentStudy, plan: Plan) -> None:
    if plan.limit < limits.MIN_EPSILON:
        st.warning("The reserve for later questions leaves nothing for the request.")
        go_on("request", "Change the request")
        return
    people = counted(plan.request.count or 0, "person", "people")
    st.subheader(f"This request cannot be answered in full with about {people}", anchor=False)
    left, right = st.columns([4, 3], gap="large")
    with left:
        st.markdown(f"**The best within the limit, ε = {plan.limit:g}**")
        show_checks(plan.checks)
    with right:
        st.markdown("**What would serve**")
        show_offers(current, offers(plan))
        st.button("Go on at the limit, as it is", on_click=choose_epsilon, args=(plan.request, plan.limit))


def _people(current: CurrentStudy, unit: Unit) -> tuple[str, ...]:
    gone = current.budgeted.history.withdrawals if current.budgeted else {}
    return tuple(each for each in current.session.selection(all_days=unit.covers_person).people if each not in gone)


def _weigh(current: CurrentStudy, setting: Setting, plan: Plan | None, people: tuple[str, ...]) -> None:
    session, terms = current.session, terms_for(current, setting)
    request, setting = terms.request or setting.request, setting.held_to(terms.request)
    fits = request and setting.request and setting.request.asks_the_same(request)
    # Without a declared size the true one stands in, for the steward's eyes alone: no ε is picked by it.
    checks = promised(request, request.count or len(people), setting.epsilon) if request and fits else []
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
        gone = len(current.budgeted.history.withdrawals) if current.budgeted else 0
        said = [f"{counted(len(people), 'person', 'people')} from {plain(session.dataset_label(session.dataset))}."]
        if session.dataset.simulated:
            said.append(":orange[**These people are simulated.**]")
        if gone:
            said.append(f"Left out, because they withdrew: {counted(gone, 'person', 'people')}.")
        st.caption(" ".join(said))
    with right:
        st.markdown("**Risk**")
        risk = measured_risk(session, setting, people, terms.criteria)
        risky = too_risky(risk.report, terms.criteria)
        if plan and risky:
            with st.popover("Lower the risk", icon=":material/shield:", type="primary"):
                st.caption("Each lowers the privacy cost. The attacks then run again.")
                show_offers(current, narrower(plan))
    if plan:
        verdict = "should answer every question" if answered else "leaves questions unanswered"
        too_much = f", {'but' if answered else 'and'} the risk is too high" if risky else ""
        heading.subheader(f"A privacy cost of {setting.epsilon:g} per person {verdict}{too_much}", anchor=False)
    if setting.unit.covers_person and setting.epsilon + terms.reserve > terms.criteria.person_limit + 1e-9:
        st.warning(f"This is above the limit of ε = {terms.criteria.person_limit:g} for one whole person.")
        st.button("Raise the limit, and tell the board so", on_click=raise_limit, args=(current, setting.epsilon))
        return
    if plan and not plan.request.count:
        st.caption("Request declares no size, so this spends the whole limit.")
    doubtful = risky or not answered or not (risk.report or risk.awaited)
    offer_proposal(current, terms, setting, people, ready=not risk.awaited, doubtful=doubtful)


def _other_choices(current: CurrentStudy, setting: Setting | None, plan: Plan | None) -> None:
    with st.expander("Evidence and other settings"):
        if plan and setting:
            st.markdown(
                "The privacy cost is ε. The planner takes the least at which each question is expected to be answered. "
                "A margin is half a 95% interval, for the least precise group; an attack that fails proves nothing."
            )
            epsilon_input(plan)
        if current.terms.request:
            own = choices.chosen_flag("own_setting")
            st.toggle("Choose the generator myself", **choices.bound("own_setting", own, encode=lambda on: on or None))
        with st.container(horizontal=True):
            if st.button("Compare settings"):
                choices.put(comparison=None, preset=None)
                go_to("compare")
            if setting and st.button("See the attacks"):
                choose_setting(setting)
                go_to("attack")
        notes = current.session.selection(all_days=not setting or setting.unit.covers_person).notes
        if notes and not (current.budgeted or current.session).concealing:
            st.caption(plain(" ".join(notes)))
