"""Choosing people and days, beside a chart of who wore the device when."""

import streamlit as st

from core.charts.wear import days_worn, hours_worn
from core.data.curves import single_day_curves
from core.data.selection import Selection
from core.text import counted

from ..shell.guard import messages
from ..shell.navigation import page_file
from ..shell.session import Session
from ..widgets.charts import draw
from ..widgets.data_controls import day_control, min_minutes_control, people_control
from ..widgets.text import plain

_PEOPLE_AT_ONCE = 10
_DATES, _FROM_START, _HOURS = "By date", "From each start", "Hours of the chosen day"


def selection_panel(session: Session) -> Selection:
    """Draw the controls for people and day. Returns the selection, which is empty if they leave nobody."""
    people, day, minutes = st.columns(3, vertical_alignment="bottom")
    with people:
        people_control(session)
    with day:
        day_control(session)
    with minutes:
        min_minutes_control()
    with messages(session):
        selection = session.selection()
        days = {(summary.id, summary.day): summary for days in session.days.values() for summary in days}
        readings = counted(sum(days[pair].readings for pair in selection.person_days), "reading")
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen = counted(len(selection.people), "person", "people")
            st.markdown(f"Chosen: one day of **{chosen}**, {readings}.", width="content")
            st.page_link(page_file("explore"), label="Explore them", icon=":material/arrow_forward:")
        if selection.notes:
            st.caption(" ".join(plain(session.screened(note)) for note in selection.notes))
        return selection
    return Selection(())


def daily_selection_panel(session: Session) -> None:
    """Draw the controls for choosing people who have daily figures and no heart-rate readings."""
    people, minutes = st.columns(2, vertical_alignment="bottom")
    with people:
        people_control(session)
    with minutes:
        min_minutes_control()
    with messages(session):
        selection = session.selection(all_days=True)
        st.markdown(f"Chosen: all valid days of **{counted(len(selection.people), 'person', 'people')}**.")
        st.caption(" ".join(plain(session.screened(note)) for note in selection.notes))


def wear_panel(session: Session, selection: Selection) -> None:
    everyone = [name for name in session.ids.values() if name in session.days]
    # Dates and hours of wear can name someone to a colleague, so an audience sees neither.
    view = _FROM_START
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Who wore the device when", anchor=False)
        if not session.concealing:
            view = st.segmented_control(
                "View",
                [_DATES, _FROM_START, _HOURS],
                default=_DATES if _share_dates(session) else _FROM_START,
                required=True,
                label_visibility="collapsed",
                key=f"wear{session.scope}",
            )
    chart = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Each bar is a spell of wear. Gaps of up to 15 minutes are bridged."
            if view == _HOURS
            else "Each bar is a day, as tall as the share of it that has readings."
        )
        start = 0
        if len(everyone) > _PEOPLE_AT_ONCE:
            start = st.selectbox(
                "People shown",
                range(0, len(everyone), _PEOPLE_AT_ONCE),
                format_func=lambda n: f"People {n + 1} to {min(n + _PEOPLE_AT_ONCE, len(everyone))} of {len(everyone)}",
                label_visibility="collapsed",
                width=230,
                key=f"wear_page{session.scope}{len(everyone)}",
            )
    shown = everyone[start : start + _PEOPLE_AT_ONCE]
    chosen = tuple(pair for pair in selection.person_days if pair[0] in shown)
    with chart:
        if view != _HOURS:
            people = {session.label(name): session.days[name] for name in shown}
            figure = days_worn(people, chosen, session.min_minutes, dates=view == _DATES)
            draw(figure, alt="For each person, the days with readings and how much of each was covered")
        elif chosen:
            curves = single_day_curves(session.dataset.readings(Selection(chosen)))
            figure = hours_worn({session.label(name): curve for name, curve in curves.items()})
            draw(figure, alt="For each person, the hours of the chosen day in which the device was worn")
        else:
            st.info("None of these people has readings on the chosen day. Choose another day above.")


def _share_dates(session: Session) -> bool:
    """Whether people took part at about the same time. If not, a calendar of them would be mostly empty."""
    firsts, lasts = zip(*((days[0].day, days[-1].day) for days in session.days.values()), strict=True)
    return max(lasts) - min(firsts) <= 3 * max(last - first + 1 for first, last in zip(firsts, lasts, strict=True))
