"""A guarantee in words, the same on every page."""

import streamlit as st

from core.generators.setting import Setting
from core.privacy.guarantee import Guarantee, epsilon_text, strength

from .text import bullets, plain


def guarantee_line(setting: Setting, guarantee: Guarantee) -> None:
    """ε with its unit, its band and its odds. No odds are quoted for an ε that does not hold."""
    if not guarantee.holds:
        st.markdown(
            f":red-badge[Reference only] **{guarantee.headline}** is the library's own claim. "
            "We do not vouch for it, and this output cannot be released."
        )
        return
    full_range = setting.generator.full_range_epsilon(setting.plan(people=0))
    epsilon, headline = guarantee.epsilon, f"**{guarantee.headline}**"
    if full_range > setting.epsilon:
        epsilon = full_range
        headline += f" hides only small differences; over the full range it is **ε = {epsilon_text(epsilon)}**"
    st.markdown(
        f"{headline}: {strength(epsilon)}, for that unit. {setting.odds()} "
        + (f":orange[**{warning}**]" if (warning := guarantee.unit.warning) else "")
    )


def guarantee_details(setting: Setting, guarantee: Guarantee) -> None:
    st.markdown("**What is not protected**")
    st.markdown(bullets(map(plain, guarantee.unprotected)) or "Nothing beyond what ε itself allows.")
    if guarantee.cautions:
        st.markdown("**What a recipient must know**")
        st.markdown(bullets(map(plain, guarantee.cautions)))
    st.caption(f"What ε compares: {plain(guarantee.neighbours)}")
    if setting.generator.release_refusal:
        st.caption(f"Cannot be released: {plain(setting.generator.release_refusal)}")
