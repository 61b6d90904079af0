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

NEW = "new"


def chosen_comparison(session: Session) -> Comparison | None:
    """The one asked for, else the newest. None while a new one is being set up."""
    for path in store.damaged(session.dataset):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(
                f"The comparison in {plain(path)} is damaged, or from a newer Pulseveil. Remove it and set it up "
                "again: its finished runs are kept."
            )
            st.button("Remove it", key=f"remove_{path.stem}", on_click=path.unlink, kwargs={"missing_ok": True})
    comparisons = {each.comparison.key: each.comparison for each in store.stored(session.dataset)}
    if not comparisons or choices.get("comparison") == NEW:
        return None
    key = choices.chosen("comparison", list(comparisons), next(iter(comparisons)))
    if key != choices.get("comparison"):  # pinned, so that a colleague's newer one does not take its place
        choices.put(comparison=key)
    return comparisons[key]


def title(comparison: Comparison) -> str:
    return next(
        (preset.label for preset in PRESETS.values() if preset.design == comparison.design), comparison.design.title
    )


def covers(comparison: Comparison) -> str:
    """Its people and day, which stay as they were at its start whatever the data menu says now."""
    group = False not in comparison.selections
    request = comparison.group_request if group else comparison.request
    day = "all valid days" if request.study_day is None else f"day {request.study_day} of each"
    if not comparison.selections[group].aligned:
        day = day_text(comparison.selections[group].person_days[0][1])
    if len(comparison.selections) > 1 and len(comparison.selections[True].person_days) > len(
        comparison.selections[True].people
    ):
        day += " (all days for new people)"
    return f"{counted(len(comparison.selections[group].people), 'person', 'people')}, {day}"


def comparison_menu(session: Session, comparison: Comparison) -> None:
    with st.popover(title(comparison), icon=":material/history:", key=f"comparisons_{comparison.key}"):
        st.markdown("**Comparisons of this dataset**")
        for place, each in enumerate(store.stored(session.dataset)):
            st.button(
                f"{title(each.comparison)} · {covers(each.comparison)} · "
                f"{datetime.fromtimestamp(each.saved):%d %b %Y, %H:%M}",
                type="tertiary",
                icon=f":material/radio_button_{'checked' if each.comparison.key == comparison.key else 'unchecked'}:",
                key=f"comparison_{place}_{each.comparison.key}",
                on_click=choices.put,
                kwargs={"comparison": each.comparison.key},
            )
        st.button(
            "Remove this comparison",
            icon=":material/delete:",
            on_click=store.remove,
            args=(comparison, session.runs),
            help="Stops it. Its finished runs stay in the cache.",
        )
    st.button(
        "New", icon=":material/add:", on_click=lambda: choices.put(comparison=NEW), help="Set up another comparison."
    )
