"""The result where no measure comes from heart rate: a real and a new person's days, beside the answers."""

from collections.abc import Callable

import streamlit as st

from core.charts.daily import DAYS_SHOWN, days_of_people
from core.data.person_days import PersonDays
from core.questions.groups import EVERYONE

from ..shell.session import Session
from ..widgets.estimates_view import estimates_view
from ..widgets.text import plain
from .controls import View
from .drawing import Made, draw_charts

_HEIGHT, _LEAST_HEIGHT = 420, 170


def show_daily(session: Session, view: View, made: Made, *, footer: Callable[[], None]) -> None:
    """Draw a real and a new person's days beside the estimates. Presenter mode hides real days and groups."""
    request = made.spec.setting.request
    assert request
    left, right = st.columns(2, gap="large")
    with left, st.container(gap="xxsmall"):
        person = view.person or next(name for name in session.ids.values() if name in made.spec.selection.people)
        if people := _two_people(session, person, made):
            height = max(_HEIGHT // max(len(request.daily_measures), 1), _LEAST_HEIGHT)
            draw_charts(
                {
                    f"A person's days: {each.name}": days_of_people(each, people, height=height)
                    for each in request.daily_measures
                }
            )
        raw = f"Raw: up to {DAYS_SHOWN} days of the person {plain(session.label(person))}."
        raw = "Presenter mode hides real days." if session.concealing else raw
        st.caption(f"{raw} The synthetic person is new, and stands for no one.")
        footer()
    with right:
        estimates = [each for each in made.synthesis.estimates if each.group == EVERYONE or not session.concealing]
        estimates_view(estimates, request.by(()) if session.concealing else request)


def _two_people(session: Session, person: str, made: Made) -> dict[str, PersonDays]:
    """The days to draw. The synthetic person is picked by position in the list, not by any likeness."""
    people = {}
    if not session.concealing and (choice := made.spec.selection.daily) and (raw := session.dataset.daily):
        people["Raw"] = choice.rows_of(raw.only([person]))
    if synthetic := made.synthesis.readings.daily:
        place = list(session.ids.values()).index(person) % synthetic.people
        people["Synthetic"] = synthetic.only([synthetic.ids[place]])
    return people
