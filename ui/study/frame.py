"""What the pages of a study share: which study it is, how far it has come, and the way to the next step."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import streamlit as st

from ..shell import choices
from ..shell.guard import page
from ..shell.navigation import STEPS, page_file, page_title
from .data_choice import follow_study_data
from .following import show_action
from .place import NEW, Place, current_place

# Links of version 0.1.0 name a stage of its one Release page.
_STAGES = {"terms": "request", "propose": "setting", "board": "board"}
_MANAGED = ("ask", "withdraw", "ledger")
_MISSING = {
    "request": "There is no request yet. First say who gets the data, and what they need to learn.",
    "setting": "There is no proposal yet. First see what the request buys and risks.",
}


@contextmanager
def study_page(name: str) -> Iterator[Place]:
    with page(name.capitalize()) as session:
        if name == "release":
            _follow_old_link()
        place = current_place(session)
        follow_study_data(place)
        _bar(place, name)
        with st.container():  # always there, so that the widgets below keep their place
            if place.desk:
                show_action(place.desk, name)
        with st.container(key=f"step_{name}"), place.desk.refusals() if place.desk else nullcontext():
            yield place


def steps_line(place: Place, current: str) -> None:
    done, badges = place.done, []
    for step in STEPS:
        title = f"**{page_title(step)}**" if step == current else page_title(step)
        colour = "green" if done[step] else "blue" if step == current else "gray"
        badges.append(f":{colour}-badge[{'✓ ' * done[step]}{title}]")
    st.markdown(" ".join(badges), width="stretch")


def go_on(step: str, label: str | None = None) -> None:
    """A page's main button, where all that is left to do there is to leave."""
    if st.button(label or f"Go on to {page_title(step)}", type="primary", icon=":material/arrow_forward:"):
        st.switch_page(page_file(step))


def send_back(place: Place) -> None:
    """In place of a step that needs a proposal, or a request, which is not there yet."""
    step = "request" if place.key == NEW else "setting"
    st.info(_MISSING[step], icon=":material/info:")
    go_on(step, f"Go to {page_title(step)}")


def _bar(place: Place, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if place.names:
            labels = {**place.names, **({NEW: "A new study"} if place.key == NEW else {})}
            choices.pick("Study", "study", labels, place.key, label_visibility="collapsed", width=260)
        steps_line(place, name)
        if place.key != NEW and st.button("New study", icon=":material/add:", type="tertiary"):
            choices.put(study=NEW, proposal=None)
            st.switch_page(page_file("request"))


def _follow_old_link() -> None:
    if stage := choices.get("stage"):
        choices.put(stage=None)
        if stage in _MANAGED:
            choices.put(manage=stage)
        if stage in (*_STAGES, *_MANAGED):
            st.switch_page(page_file(_STAGES.get(stage, "studies")))
