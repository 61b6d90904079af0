"""The controls in which a steward states the needs."""

import streamlit as st

from core.comparisons.comparison import Sweep
from core.evaluation.needs import Needs
from core.privacy.units import Unit

from ..shell import choices
from ..widgets.setting_controls import EPSILON_STOPS

_NO_LIMIT = "none"
_FORMS = {"tu": "A least TU", "within": "Within % or minutes"}
_WHOM = {"median": "The median person", "worst": "The worst-served"}
_ATTACK_STOPS = (*(str(percent) for percent in range(5, 100, 5)), _NO_LIMIT)
_EPSILON_STOPS = (*(f"{stop:g}" for stop in EPSILON_STOPS), _NO_LIMIT)


def chosen_needs(sweep: Sweep) -> Needs:
    """The unit starts at the largest that the comparison has."""
    largest = next(unit for unit in reversed(Unit) if any(each.unit is unit for each in sweep.design.settings))
    attack = choices.chosen("most_attack", _ATTACK_STOPS, _NO_LIMIT)
    epsilon = choices.chosen("most_epsilon", _EPSILON_STOPS, "10")
    within = (
        choices.chosen_number("within_percent", 20, 0, 100) / 100,
        choices.chosen_number("within_minutes", 5, 0, 1440),
    )
    return Needs(
        unit=choices.chosen("needed_unit", list(Unit), largest),
        least_tu=choices.chosen_number("least_tu", 0.8, 0, 1),
        within=within if choices.get("utility") == "within" else None,
        worst=choices.get("whom") == "worst",
        most_attack=None if attack == _NO_LIMIT else int(attack) / 100,
        most_epsilon=None if epsilon == _NO_LIMIT else float(epsilon),
    )


def needs_controls(needs: Needs) -> None:
    st.selectbox(
        "What ε must protect",
        list(reversed(Unit)),
        format_func=lambda unit: unit.phrase.capitalize(),
        help="For outside recipients, start from one whole person. ε of different units is never ranked together.",
        **choices.bound("needed_unit", needs.unit),
    )
    st.select_slider(
        f"Largest ε, per {needs.unit}",
        _EPSILON_STOPS,
        format_func=lambda stop: "No limit" if stop == _NO_LIMIT else stop,
        **choices.bound("most_epsilon", _NO_LIMIT if needs.most_epsilon is None else f"{needs.most_epsilon:g}"),
    )
    st.select_slider(
        "Most attack success",
        _ATTACK_STOPS,
        format_func=lambda stop: "No limit" if stop == _NO_LIMIT else f"{stop}%",
        help="Met only if the upper end of the 95% interval is no higher. Guessing alone picks one of 4 people out "
        "25% of the time, and tells who took part 50% of the time.",
        **choices.bound("most_attack", _NO_LIMIT if needs.most_attack is None else f"{needs.most_attack * 100:.0f}"),
    )
    _utility_controls(needs)


def _utility_controls(needs: Needs) -> None:
    form, whom = st.columns(2, gap="xsmall")
    form.selectbox(
        "Usefulness as",
        _FORMS,
        format_func=_FORMS.__getitem__,
        **choices.bound("utility", "within" if needs.within else "tu"),
    )
    if needs.unit.covers_person:
        whom.selectbox("For", ["The group"], disabled=True)
    else:
        whom.selectbox(
            "For", _WHOM, format_func=_WHOM.__getitem__, **choices.bound("whom", "worst" if needs.worst else "median")
        )
    if needs.within is None:
        st.slider(
            "Least usefulness (TU)",
            0.0,
            1.0,
            step=0.05,
            help="0.8 means that the synthetic count of tachycardia minutes is within 20% of the real one.",
            **choices.bound("least_tu", needs.least_tu),
        )
        return
    percent, minutes = st.columns(2, gap="xsmall")
    percent.number_input("Within (%)", 0, 100, step=5, **choices.bound("within_percent", round(needs.within[0] * 100)))
    minutes.number_input("or (minutes)", 0, 1440, **choices.bound("within_minutes", round(needs.within[1])))
