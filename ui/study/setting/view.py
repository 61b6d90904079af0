"""The Setting page: precision and risk side by side, and only then the budget."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core import limits
from core.errors import InputError
from core.generators.setting import Setting
from core.questions.answerable import check_answerable
from core.questions.checks import Check
from core.questions.options import options
from core.questions.planner import Plan, promised
from core.questions.request import round_figure
from core.questions.wording import question_label
from core.studies.ledger.contents import Terms
from core.text import counted, listed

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
from ..trade_off import show_trade_off
from .budget import offer_proposal
from .own import own_setting, terms_for
from .planned import budget_of, current_plan, epsilon_input, offer_options, other_offers, raise_limit
from .risk import Risk, measured_risk


def show_setting(current: CurrentStudy) -> None:
    if current.key == NEW:
        send_back(current)
        return
    if not on_study_data(current):
        return
    if proposals := current.budgeted.history.proposals if current.budgeted else []:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Proposal {len(proposals)} is made.**", width="content")
            go_on("release" if current.done["board"] or current.done["release"] else "board")
    request, plan, setting = current.terms.request, None, None
    if not request or choices.chosen_flag("own_setting"):
        setting = own_setting(current)
    selection = current.session.selection(all_days=not setting or setting.unit.covers_person)
    withdrawn = current.budgeted.history.withdrawals if current.budgeted else {}
    if not (people := tuple(each for each in selection.people if each not in withdrawn)):
        st.info("Everyone who is chosen has withdrawn from this study. Choose other people.")
        return
    if request and not setting:
        try:
            check_answerable(request, current.session.dataset, clock_unknown=current.session.dataset.clock_unknown)
        except InputError as error:
            st.warning(f"The request needs what this data lacks. {plain(error.message)}")
            go_on("request", "Change the request")
            return
        plan = current_plan(current, request)
        setting = Setting.answering(request, plan.epsilon) if plan.epsilon else None
    if plan:
        proposed = proposals and (proposals[-1].terms, proposals[-1].setting.epsilon) == (current.terms, plan.epsilon)
        with st.expander("What another proposal would take") if proposed else st.container():
            _trade_off(current, plan, setting, people)
    elif setting:
        _weigh(current, setting, people)
    _other_choices(current, setting, plan, selection.notes)


def _trade_off(current: CurrentStudy, plan: Plan, setting: Setting | None, people: tuple[str, ...]) -> None:
    if plan.limit < limits.MIN_EPSILON:
        st.warning("The reserve for later questions leaves nothing for the request.")
        go_on("request", "Change the request")
        return
    # Without a declared size, the forecast uses the true one. Only the steward sees it, and it never decides ε.
    size = plan.request.count or len(people)
    checks = promised(plan.request, size, plan.epsilon or plan.limit)
    st.subheader(plain(_verdict(current, plan, checks, size)), anchor=False)
    left, right = st.columns([5, 4], gap="medium")
    with left, st.container(gap="xxsmall"):
        show_trade_off(plan.request, size, plan.limit, plan.epsilon, height=230)
    with right:
        risk = measured_risk(current.session, setting, people, current.terms.criteria) if setting else None
        show_checks(checks, folded=risk is not None)
        _say_who(current, people)
    offer_options(current, plan)
    if setting and risk:
        _offer(current, current.terms, setting, people, risk, answered=all(each["answered"] for each in checks))


def _verdict(current: CurrentStudy, plan: Plan, checks: Sequence[Check], size: int) -> str:
    answered = [each for each in checks if each["answered"]]
    if len(answered) == len(checks):
        return f"A privacy cost of {plan.epsilon:g} per person should answer every question"
    if current.terms.plan(budget_of(current)).is_worth_trying and plan.epsilon == plan.limit:
        return f"A privacy cost of {plan.epsilon:g} may answer every question"
    if not any(each.get("obstacle") == "people" for each in checks):
        return f"A privacy cost of {plan.epsilon or plan.limit:g} answers {len(answered)} of {len(checks)} questions"
    if any(each["column"] for each in answered):
        return f"So few people can answer only {len(answered)} of {len(checks)} questions"
    sized = replace(plan.request, count=plan.request.count or round_figure(size))
    narrower = [each.checks for each in options(sized, plan.limit) if each.request != sized]
    if not (answered := max([answered, *narrower], key=len)):
        return "So few people can answer none of these questions"
    grouped = any(each["column"] for each in checks) and not any(each["column"] for each in answered)
    supported = listed((question_label(each).lower() for each in answered), 3, " and " if len(answered) == 2 else ", ")
    return f"So few people can support only {supported}{', without groups' if grouped else ''}"


def _weigh(current: CurrentStudy, setting: Setting, people: tuple[str, ...]) -> None:
    """Show the precision and risk of a setting that the steward chose by hand, and offer to propose it."""
    terms = terms_for(current, setting)
    request, setting = terms.request or setting.request, setting.held_to(terms.request)
    fits = request and setting.request and setting.request.asks_the_same(request)
    checks = promised(request, request.count or len(people), setting.epsilon) if request and fits else []
    guarantee_line(setting, setting.guarantee(len(people)))
    left, right = st.columns([4, 3], gap="medium")
    with left:
        if checks:
            show_checks(checks)
        elif request:
            st.warning("This setting is not made for the request's questions, and may not answer them.")
        elif advice := setting.advice(len(people)):
            st.info(plain(advice), icon=":material/lightbulb:")
        _say_who(current, people)
    with right:
        risk = measured_risk(current.session, setting, people, terms.criteria)
    answered = all(each["answered"] for each in checks) and bool(fits or not request)
    _offer(current, terms, setting, people, risk, answered=answered)


def _say_who(current: CurrentStudy, people: tuple[str, ...]) -> None:
    session, request = current.session, current.terms.request
    said = [f"{counted(len(people), 'person', 'people')}."]
    if session.dataset.simulated:
        said.append(":orange[**These people are simulated.**]")
    if gone := len(current.budgeted.history.withdrawals) if current.budgeted else 0:
        said.append(f"Left out, because they withdrew: {counted(gone, 'person', 'people')}.")
    if request and not request.count:
        said.append("For more options, declare a size on Request.")
    st.caption(" ".join(said))


def _offer(
    current: CurrentStudy, terms: Terms, setting: Setting, people: tuple[str, ...], risk: Risk, *, answered: bool
) -> None:
    cost = setting.epsilon + terms.reserve
    if setting.unit.covers_person and terms.criteria.person_limit + 1e-9 < cost <= budget_of(current):
        st.warning(f"This is above the limit of ε = {terms.criteria.person_limit:g} for one whole person.")
        st.button("Raise the limit, and tell the board so", on_click=raise_limit, args=(current, setting.epsilon))
        return
    doubtful = too_risky(risk.report, terms.criteria) or not answered or not (risk.report or risk.awaited)
    offer_proposal(current, terms, setting, people, ready=not risk.awaited, doubtful=doubtful)


def _other_choices(current: CurrentStudy, setting: Setting | None, plan: Plan | None, notes: Sequence[str]) -> None:
    with st.expander("Evidence and other settings"):
        if plan and plan.limit >= limits.MIN_EPSILON:
            st.markdown(
                "Precision is the smallest difference that can be found: lower is better. Right guesses are on whether "
                "a person took part, where a coin gets 50 in 100. An attack that fails proves nothing."
            )
            other_offers(current, plan)
        if plan and setting:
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
        if notes and not (current.budgeted or current.session).concealing:
            st.caption(plain(" ".join(notes)))
