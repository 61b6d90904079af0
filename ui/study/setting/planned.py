"""The setting that the request picks, and the ways to change the request where it cannot serve or risks too much."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core import limits
from core.evaluation.request import StudyRequest
from core.studies.request.offers import Offer
from core.studies.request.planning import ReleasePlan, most_epsilon, plan_release

from ...shell import choices
from ...widgets.text import plain
from ..place import Place


def current_plan(place: Place, request: StudyRequest, people: Sequence[str]) -> ReleasePlan:
    left = float(place.desk.history.least_left(people).epsilon) if place.desk else limits.MAX_EPSILON
    plan = plan_release(request, len(people), most_epsilon(place.terms, left))
    if own := choices.chosen_number(_choice(request), 0.0, limits.MIN_EPSILON, limits.MAX_EPSILON):
        return replace(plan, epsilon=own)
    return plan


def choose_epsilon(request: StudyRequest, epsilon: float | None) -> None:
    """In place of the planner's, for as long as the request stays as it is."""
    choices.put(**{_choice(request): epsilon}, own_setting=None)


def epsilon_input(plan: ReleasePlan) -> None:
    st.number_input(
        "Privacy cost (ε per person)",
        limits.MIN_EPSILON,
        limits.MAX_EPSILON,
        step=0.5,
        format="%g",
        width=260,
        **choices.bound(_choice(plan.request), plan.epsilon),
    )


def show_offers(place: Place, found: Sequence[Offer]) -> None:
    for number, offer in enumerate(found):
        if offer.kind == "people":
            st.markdown(f"Or: {plain(offer.text)}")
        else:
            st.button(plain(offer.text), key=f"offer_{number}", on_click=_take, args=(place, offer))


def _take(place: Place, offer: Offer) -> None:
    place.save(replace(place.terms, request=offer.plan.request))
    choose_epsilon(offer.plan.request, offer.plan.epsilon if offer.kind in ("epsilon", "no_file") else None)


def _choice(request: StudyRequest) -> str:
    asked = (request.questions.to_options(), float(request.threshold), sorted(request.within.items()))
    return f"epsilon-{hashlib.sha256(repr(asked).encode()).hexdigest()[:6]}"
