"""Which of a dataset's comparisons is on screen."""

from datetime import datetime

import streamlit as st

from core.comparisons import store
from core.comparisons.comparison import Sweep
from core.comparisons.design import PRESETS
from core.data.clock import day_text
from core.text import counted

from ..shell import choices
from ..shell.session import Session
from ..widgets.text import plain

NEW = "new"


def chosen_comparison(session: Session) -> Sweep | None:
    """The one asked for, else the newest. None while a new one is being set up."""
    for path in store.damaged(session.dataset):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(
                f"The comparison in {plain(path)} is damaged, or from a newer Pulseveil. Remove it and set it up "
                "again: its finished runs are kept."
            )
            st.button("Remove it", key=f"remove_{path.stem}", on_click=path.unlink, kwargs={"missing_ok": True})
    sweeps = {each.sweep.key: each.sweep for each in store.stored(session.dataset)}
    if not sweeps or choices.get("comparison") == NEW:
        return None
    key = choices.chosen("comparison", list(sweeps), next(iter(sweeps)))
    if key != choices.get("comparison"):  # pinned, so that a colleague's newer one does not take its place
        choices.put(comparison=key)
        choices.write_url()
    return sweeps[key]


def title(sweep: Sweep) -> str:
    return next((preset.label for preset in PRESETS.values() if preset.design == sweep.design), sweep.design.title)


def covers(sweep: Sweep) -> str:
    """Its people and day, which stay as they were at its start whatever the data menu says now."""
    group = False not in sweep.selections
    request = sweep.group_request if group else sweep.request
    day = "all valid days" if request.study_day is None else f"day {request.study_day} of each"
    if not sweep.selections[group].aligned:
        day = day_text(sweep.selections[group].person_days[0][1])
    if len(sweep.selections) > 1 and len(sweep.selections[True].person_days) > len(sweep.selections[True].people):
        day += " (all days for new people)"
    return f"{counted(len(sweep.selections[group].people), 'person', 'people')}, {day}"


def comparison_menu(session: Session, sweep: Sweep) -> None:
    with st.popover(title(sweep), icon=":material/history:", key=f"comparisons_{sweep.key}"):
        st.markdown("**Comparisons of this dataset**")
        for place, each in enumerate(store.stored(session.dataset)):
            st.button(
                f"{title(each.sweep)} · {covers(each.sweep)} · {datetime.fromtimestamp(each.saved):%d %b %Y, %H:%M}",
                type="tertiary",
                icon=f":material/radio_button_{'checked' if each.sweep.key == sweep.key else 'unchecked'}:",
                key=f"comparison_{place}_{each.sweep.key}",
                on_click=choices.put,
                kwargs={"comparison": each.sweep.key},
            )
        st.button(
            "Remove this comparison",
            icon=":material/delete:",
            on_click=store.remove,
            args=(sweep, session.runs),
            help="Stops it. Its finished runs stay in the cache.",
        )
    st.button(
        "New", icon=":material/add:", on_click=lambda: choices.put(comparison=NEW), help="Set up another comparison."
    )
