"""The setting that the request picks, and the ways to choose another or to change the request."""

import hashlib
import math
from dataclasses import replace

import streamlit as st

from core import limits
from core.questions.offers import narrower, offers
from core.questions.options import Option, options
from core.questions.planner import Plan
from core.questions.request import Request

from ...shell import choices
from ...widgets.text import plain
from ..current import CurrentStudy
from ..trade_off import show_options


def budget_of(current: CurrentStudy) -> float:
    return float(current.budgeted.study.budget.epsilon) if current.budgeted else math.inf


def current_plan(current: CurrentStudy, request: Request) -> Plan:
    plan = current.terms.plan(budget_of(current)).to_propose
    if own := choices.chosen_number(_choice(request), 0.0, limits.MIN_EPSILON, limits.MAX_EPSILON):
        return replace(plan, epsilon=own)
    return plan


def choose_epsilon(request: Request, epsilon: float | None) -> None:
    """Use this ε in place of the planner's, for as long as the request stays the same."""
    choices.put(**{_choice(request): epsilon}, own_setting=None)


def epsilon_input(plan: Plan) -> None:
    st.number_input(
        "Privacy cost (ε per person)",
        limits.MIN_EPSILON,
        limits.MAX_EPSILON,
        step=0.5,
        format="%g",
        width=260,
        **choices.bound(_choice(plan.request), plan.epsilon),
    )


def offer_options(current: CurrentStudy, plan: Plan) -> None:
    def choose(option: Option) -> None:
        if option.epsilon + current.terms.reserve > budget_of(current):
            st.badge("Beyond the budget", color="red")
        else:
            label = "Raise the limit" if option.above_limit else "Choose"
            st.button(
                label,
                f"option_{option.title}",
                size="small",
                on_click=_take,
                args=(current, option.request, option.epsilon),
            )

    show_options(options(plan.request, plan.limit), plan.request, plan.epsilon, choose)


def other_offers(current: CurrentStudy, plan: Plan) -> None:
    """List further changes to the request, each of which would answer every question or would cost less."""
    for number, offer in enumerate(narrower(plan) if serves_all(plan) else offers(replace(plan, epsilon=None))):
        if offer.kind == "people":
            st.markdown(f"Or: {plain(offer.text)}")
        elif offer.kind != "epsilon":
            st.button(
                plain(offer.text),
                f"offer_{number}",
                on_click=_take,
                args=(current, offer.plan.request, offer.plan.epsilon),
            )


def serves_all(plan: Plan) -> bool:
    return all(each["answered"] for each in plan.checks)


def raise_limit(current: CurrentStudy, epsilon: float) -> None:
    terms = current.terms
    current.save(replace(terms, criteria=replace(terms.criteria, max_epsilon=round(epsilon + terms.reserve, 9))))


def _take(current: CurrentStudy, request: Request, epsilon: float) -> None:
    if request != current.terms.request:
        current.save(replace(current.terms, request=request))
    elif epsilon + current.terms.reserve > current.terms.criteria.person_limit:
        raise_limit(current, epsilon)
    choose_epsilon(request, epsilon)


def _choice(request: Request) -> str:
    asked = (request.options, float(request.threshold))
    return f"epsilon-{hashlib.sha256(repr(asked).encode()).hexdigest()[:6]}"
