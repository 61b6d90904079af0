"""A guarantee in words, the same on every page."""

import streamlit as st

from core.generators.setting import Setting
from core.privacy.guarantee import Guarantee, epsilon_text

from .text import bullets, plain


def guarantee_line(setting: Setting, guarantee: Guarantee, *, with_odds: bool = True) -> None:
    """ε with its unit, and one verdict: the odds for a person, or that it says nothing of a person."""
    if not guarantee.holds:
        st.markdown(
            f":red-badge[Reference only] **{guarantee.headline}** is the library's own claim. "
            "We do not vouch for it, and this output cannot be released."
        )
        return
    full_range = setting.generator.full_range_epsilon(setting.parameters(people=0))
    headline, warning = f"**{guarantee.headline}**", guarantee.unit.warning
    if full_range > setting.epsilon:
        headline += f" hides only small differences; over the full range it is **ε = {epsilon_text(full_range)}**"
    verdict = f":orange[**{warning}**]" if warning else setting.odds() if with_odds else ""
    st.markdown(f"{headline}. {verdict}", width="stretch")


def guarantee_details(setting: Setting, guarantee: Guarantee) -> None:
    st.markdown(bullets(map(plain, guarantee.unprotected)) or "Nothing beyond what ε itself allows.")
    if guarantee.cautions:
        st.markdown("**What a recipient must know**")
        st.markdown(bullets(map(plain, guarantee.cautions)))
    odds = f" {setting.odds()}" if guarantee.holds and guarantee.unit.warning else ""
    st.caption(f"What ε compares: {plain(guarantee.neighbours)}{odds}")
    if setting.generator.release_refusal:
        st.caption(f"Cannot be released: {plain(setting.generator.release_refusal)}")
