"""The controls in which a steward states the criteria. Compare and a study's form share them."""

import streamlit as st

from core.errors import InputError
from core.evaluation.criteria import CRITERIA, Criteria
from core.privacy.units import Unit

from ..shell import choices

_LABELS = {name: each.label for name, each in CRITERIA.items()} | {"within_minutes": "Minutes that TU forgives"}


def carried_criteria() -> Criteria | None:
    """Those that were last stated on Compare, which a link holds as `name:limit,name:limit`."""
    if (text := choices.get("criteria")) is None:
        return None
    try:
        return Criteria(**{name: float(limit) for name, limit in (each.split(":") for each in text.split(",") if each)})
    except (ValueError, TypeError, InputError):
        return None


def carry(criteria: Criteria) -> None:
    choices.put(criteria=",".join(f"{name}:{limit:g}" for name, limit in criteria.to_json().items()))


def linked_criteria() -> Criteria:
    """Compare's own. Links of version 0.1.0 state them one by one."""
    least, minutes = choices.chosen_number("least_tu", 0.8, 0, 1), None
    if choices.get("utility") == "within":
        least = 1 - choices.chosen_number("within_percent", 20, 0, 99) / 100
        minutes = choices.chosen_number("within_minutes", 5.0, 0, 1440)
    return carried_criteria() or Criteria(
        **{"min_worst_tu" if choices.get("whom") == "worst" else "min_tu": least},
        max_attack=choices.chosen_number("most_attack", 0, 0, 100) / 100 or None,
        max_epsilon=None
        if choices.get("most_epsilon") == "none"
        else choices.chosen_number("most_epsilon", 10.0, 0, 1e3),
        within_minutes=minutes,
    )


def criteria_inputs(criteria: Criteria, unit: Unit, scope: str, across: int) -> Criteria:
    apart = [name for name, each in CRITERIA.items() if not each.for_new_people]
    names = [name for name in _LABELS if name not in (apart if unit.covers_person else ["min_answered"])]
    columns, limits = st.columns(across), criteria.for_unit(unit).to_json()
    for place, name in enumerate(names):
        share = name in CRITERIA and CRITERIA[name].most == 1
        limit = columns[place % across].number_input(
            _LABELS[name],
            0.0,
            1.0 if share else None,
            float(limits.pop(name)) if name in limits else None,
            step=0.05 if share else 1.0,
            format="%g",
            placeholder="No demand",
            help=CRITERIA[name].help if name in CRITERIA else "For TU, a miss of no more than this counts as none.",
            key=f"criterion_{name}_{scope}_{unit}",
        )
        limits |= {} if limit is None else {name: round(limit, 6)}
    return Criteria(**limits)
