"""Which of a dataset's comparisons is on screen."""

from datetime import datetime

import streamlit as st

from core.comparisons import store
from core.comparisons.comparison import Comparison
from core.comparisons.design import PRESETS
from core.data.clock import day_text
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from ..widgets.text import plain


def chosen_comparison(session: Session) -> store.Stored | None:
    """The stored comparison that the URL names, if any. Also warns of damaged ones."""
    for path in store.damaged(session.dataset):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(
                f"The comparison in {plain(path)} is damaged, or from a newer Pulseveil. Remove it and set it up "
                "again: its finished runs are kept."
            )
            st.button("Remove it", key=f"remove_{path.stem}", on_click=path.unlink, kwargs={"missing_ok": True})
    return next(
        (each for each in store.stored(session.dataset) if each.comparison.key == choices.get("comparison")), None
    )


def title(comparison: Comparison) -> str:
    return next(
        (preset.label for preset in PRESETS.values() if preset.design == comparison.design), comparison.design.title
    )


def covers(comparison: Comparison) -> str:
    """In words, the people and day that a comparison started with. The data menu may say otherwise by now."""
    group = False not in comparison.selections
    choice = comparison.group_day_choice if group else comparison.day_choice
    day = "all valid days" if choice.study_day is None else f"day {choice.study_day} of each"
    if choice.day is not None or not (group or comparison.selections[group].aligned):
        day = day_text(comparison.selections[group].person_days[0][1])
    if len(comparison.selections) > 1 and len(comparison.selections[True].person_days) > len(
        comparison.selections[True].people
    ):
        day += " (all days for new people)"
    return f"{counted(len(comparison.selections[group].people), 'person', 'people')}, {day}"


def comparison_list(session: Session) -> None:
    if stored := store.stored(session.dataset):
        st.markdown("**Comparisons of this dataset**")
    for place, each in enumerate(stored):
        is_open = each.comparison.key == choices.get("comparison")
        st.button(
            f"{title(each.comparison)} · {covers(each.comparison)} · "
            f"{datetime.fromtimestamp(each.saved):%d %b %Y, %H:%M}",
            type="tertiary",
            icon=":material/radio_button_checked:" if is_open else ":material/radio_button_unchecked:",
            key=f"comparison_{place}_{each.comparison.key}",
            on_click=choices.put,
            kwargs={"comparison": each.comparison.key},
        )


def comparison_menu(session: Session, comparison: Comparison) -> None:
    with st.popover(title(comparison), icon=":material/history:", key=f"comparisons_{comparison.key}"):
        comparison_list(session)
        removing = st.button("Remove this comparison", icon=":material/delete:")
    st.button(
        "New", icon=":material/add:", on_click=lambda: choices.put(comparison=None), help="Set up another comparison."
    )
    if removing:
        _confirm_removal(session, comparison)


@st.dialog("Remove the comparison?")
def _confirm_removal(session: Session, comparison: Comparison) -> None:
    st.markdown(f"This stops **{title(comparison)}** and forgets its needs. Its finished runs stay in the cache.")
    with st.container(horizontal=True):
        if st.button("Remove it", type="primary", on_click=store.remove, args=(comparison, session.runs)) or st.button(
            "Keep it"
        ):
            st.rerun()
