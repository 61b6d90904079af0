"""The setting that the request picks, and the ways to change the request where it cannot serve or risks too much."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core import limits
from core.questions.offers import Offer
from core.questions.planner import Plan
from core.questions.request import Request

from ...shell import choices
from ...widgets.text import plain
from ..current import CurrentStudy


def current_plan(current: CurrentStudy, request: Request) -> Plan:
    plan = current.terms.plan(float(current.budgeted.study.budget.epsilon) if current.budgeted else math.inf)
    if own := choices.chosen_number(_choice(request), 0.0, limits.MIN_EPSILON, limits.MAX_EPSILON):
        return replace(plan, epsilon=own)
    return plan


def choose_epsilon(request: Request, epsilon: float | None) -> None:
    """In place of the planner's, for as long as the request stays as it is."""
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


def show_offers(current: CurrentStudy, found: Sequence[Offer]) -> None:
    for number, offer in enumerate(found):
        if offer.kind == "people":
            st.markdown(f"Or: {plain(offer.text)}")
        else:
            st.button(plain(offer.text), key=f"offer_{number}", on_click=_take, args=(current, offer))


def raise_limit(current: CurrentStudy, epsilon: float) -> None:
    terms = current.terms
    current.save(replace(terms, criteria=replace(terms.criteria, max_epsilon=round(epsilon + terms.reserve, 9))))


def _take(current: CurrentStudy, offer: Offer) -> None:
    if offer.kind == "epsilon":
        raise_limit(current, offer.plan.limit)
    else:
        current.save(replace(current.terms, request=offer.plan.request))
    choose_epsilon(offer.plan.request, None)


def _choice(request: Request) -> str:
    asked = (request.options, float(request.threshold))
    return f"epsilon-{hashlib.sha256(repr(asked).encode()).hexdigest()[:6]}"
