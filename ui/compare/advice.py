"""The recommendation, with the frontier and every setting's standing beneath it."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from core.charts.comparison import FIGURES
from core.charts.comparison.view import View
from core.comparisons.comparison import Comparison
from core.comparisons.recommendation import Recommendation
from core.comparisons.scoring import Results
from core.evaluation.outcomes import GroupOutcome
from core.generators.setting import Setting
from core.runs.pool import default_slots
from core.text import counted, duration

from ..shell.session import Session
from ..widgets.text import plain
from .criteria import carry
from .figures import draw_panels
from .links import open_page
from .needs import open_study
from .progress import start

_NEXT = {"setting": "Propose it", "attack": "Attack it", "explore": "See it in Explore"}


def show_advice(
    session: Session, comparison: Comparison, results: Results, advice: Recommendation, *, running: bool
) -> None:
    with st.container(border=True, gap="xsmall"):
        mark = "" if advice.best else ":orange[:material/block:]"  # never green: an attack that fails proves nothing
        provisional = " :orange-badge[Provisional: runs are still coming in]" if running else ""
        st.markdown(f"#### {mark} {plain(advice.headline)}{provisional}", anchors=False)
        if advice.best:
            st.markdown(f":orange[**{plain(advice.risk)}**]")
        else:
            st.markdown(plain(" ".join([advice.why, *advice.notes])))
        if warning := advice.unit.warning:
            st.markdown(warning)
        with st.container(horizontal=True):
            for page, label in _NEXT.items():
                if advice.best and st.button(label, type="primary" if page == "setting" else "secondary"):
                    if page == "setting" and not open_study(session):
                        carry(advice.criteria)
                    open_page(page, session, comparison, advice.best.outcome.setting)
            attack_button(session, comparison, [outcome.setting for outcome in advice.worth_attacking])
    if advice.best:
        with st.expander("Why"):
            st.markdown(plain(" ".join([advice.why, *advice.notes])))
    if rows := advice.standings():
        with st.expander(f"All settings with ε per {advice.unit}"):
            st.table(pd.DataFrame(rows).map(plain), border="horizontal", hide_index=True)
    _chart(session, comparison, results, advice)


def _chart(session: Session, comparison: Comparison, results: Results, advice: Recommendation) -> None:
    """Draw the first figure that is not empty: new people have no TP, and not every setting has been attacked."""
    same_kind = [each for each in results.outcomes if isinstance(each, GroupOutcome) == advice.unit.covers_person]
    view = View(results=replace(results, outcomes=same_kind or results.outcomes), recommendation=advice, height=370)
    names = ["frontier-tp", "tu-boxes"]
    if advice.criteria.max_attack is not None:
        names.insert(0, "frontier-attack")
    draw_panels(session, comparison, next((name for name in names if FIGURES[name].panels(view)), names[-1]), view)


def attack_button(session: Session, comparison: Comparison, settings: Sequence[Setting]) -> None:
    """Offer to attack the settings that have not been attacked yet, or say why the data allows no attack."""
    attacks = comparison.possible_attacks(setting for setting in settings if setting not in comparison.attacked)
    if attacks:
        wait = duration(sum(attack.expected_seconds for attack in attacks.values()) / default_slots())
        if st.button(
            f"Measure the attacks on {counted(len(attacks), 'setting')} (about {wait})", icon=":material/swords:"
        ):
            start(session, comparison.attacking(attacks))
            st.rerun()
    for why in dict.fromkeys(why for setting in settings if isinstance(why := comparison.attacks[setting], str)):
        st.caption(f"No attack can be measured. {plain(session.screened(why))}")
