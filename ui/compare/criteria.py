"""The controls in which a steward states the criteria. Compare and a study's form share them."""

import streamlit as st

from core.errors import InputError
from core.evaluation.criteria import CRITERIA, Criteria
from core.privacy.units import Unit

from ..shell import choices
from ..widgets.numbers import number_text, typed_number
from ..widgets.text import plain

_LABELS = {name: each.label for name, each in CRITERIA.items()} | {"within_minutes": "Minutes that TU forgives"}


def carried_criteria() -> Criteria | None:
    """The criteria that `carry` left for a new comparison or request. The URL holds `name:limit,name:limit`."""
    if (text := choices.get("criteria")) is None:
        return None
    try:
        return Criteria(**{name: float(limit) for name, limit in (each.split(":") for each in text.split(",") if each)})
    except (ValueError, TypeError, InputError):
        return None


def carry(criteria: Criteria) -> None:
    choices.put(criteria=",".join(f"{name}:{limit:g}" for name, limit in criteria.to_json().items()))


def criteria_inputs(
    criteria: Criteria, unit: Unit, scope: str, across: int, *, has_rates: bool = True
) -> Criteria | None:
    """Draw a box for each criterion and return them all. While one is invalid, show why and return None."""
    left_out, if_empty = ["min_answered"], {}
    if unit.covers_person:
        left_out = [name for name, each in CRITERIA.items() if not each.for_new_people]
        left_out += [] if has_rates else ["min_tu", "within_minutes"]
        if_empty = {"min_answered": "1: all", "max_epsilon": f"{Criteria().person_limit:g}"}
    names = [name for name in _LABELS if name not in left_out]
    columns, limits = st.columns(across), criteria.for_unit(unit).to_json()
    typed = {
        name: columns[place % across].text_input(
            _LABELS[name],
            number_text(limits.pop(name, None)),
            placeholder=if_empty.get(name, "No demand"),
            help=CRITERIA[name].help if name in CRITERIA else "For TU, a miss of no more than this counts as none.",
            key=f"criterion_{name}_{scope}_{unit}",
        )
        for place, name in enumerate(names)
    }
    try:
        return Criteria(
            **limits, **{name: typed_number(text, _LABELS[name]) for name, text in typed.items() if text.strip()}
        )
    except InputError as error:
        st.error(plain(error.message))
        return None
