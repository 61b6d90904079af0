"""A setting that the steward chooses by hand, or brings from Explore or Compare."""

from dataclasses import replace

import streamlit as st

from core.evaluation.criteria import Criteria
from core.generators.registry import GENERATORS
from core.generators.setting import Setting
from core.privacy.units import Unit
from core.studies.ledger.contents import Terms
from core.studies.ledger.rules import releasable_generators

from ...shell import choices
from ...widgets.setting_controls import chosen_unit, setting_controls
from ...widgets.text import plain
from ..current import CurrentStudy


def own_setting(current: CurrentStudy) -> Setting:
    """Draw the controls for a setting, with only the generators that can be released, and return it."""
    unit = current.unit if current.budgeted else _picked_unit(current)
    offered = {name: GENERATORS[name] for name in releasable_generators(unit)}
    if any(chosen_unit(generator) is not unit for generator in offered.values()):
        choices.put(unit=unit)
    setting = setting_controls(list(offered.values()), session=current.session)
    if (wanted := GENERATORS.get(choices.get("generator") or "")) and wanted.name not in offered:
        reason = wanted.release_refusal or f"It cannot protect {unit.phrase}."
        st.caption(f"{plain(wanted.label)}, which you chose on another page, cannot be released here. {plain(reason)}")
    return setting


def _picked_unit(current: CurrentStudy) -> Unit:
    """Ask for the unit. It is stored apart from Explore's, so that a unit tried there never reaches a release."""
    units = {unit: unit.phrase.capitalize() for unit in reversed(Unit)}
    return choices.pick("What must be protected", f"protected-{current.key}", units, width=300)


def terms_for(current: CurrentStudy, setting: Setting) -> Terms:
    """The study's terms. Under a smaller unit than a person, the request and its criteria are dropped."""
    terms, unit = current.terms, setting.unit
    if unit is current.unit:
        return terms
    if terms.request:
        st.warning("This setting does not protect a whole person, so the request's questions are set aside.")
    # The other criteria count questions, or limit ε for a whole person.
    stated = {
        name: limit for name, limit in terms.criteria.to_json().items() if name not in ("min_answered", "max_epsilon")
    }
    return replace(terms, request=None, criteria=replace(Criteria.usual(unit), **stated))
