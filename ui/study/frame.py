"""What the pages of a study share: which study it is, how far it has come, and the way to the next step."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial

import streamlit as st

from ..shell import choices
from ..shell.guard import page
from ..shell.navigation import STEPS, go_to, page_title
from .action_status import show_action
from .current import NEW, CurrentStudy, choose_study, current_study
from .data_choice import follow_study_data, switch_study
from .edits import forget_edits, request_edits
from .forms import sent_too_late
from .presenting import is_presented

_MISSING = {
    "request": "There is no request yet. First say who gets the data, and what they need to learn.",
    "setting": "There is no proposal yet. First see what the request buys and risks.",
}


@contextmanager
def study_page(name: str) -> Iterator[CurrentStudy]:
    with page(name.capitalize()) as session:
        current = current_study(session)
        follow_study_data(current)
        if not (name == "board" and is_presented(session.presenting)):
            _bar(current, name)
        with (notices := st.container()):  # always there, so that the widgets below keep their place
            if current.budgeted:
                show_action(current.budgeted, name)
            if name != "request" and request_edits(current).changed:
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    st.warning("Your changes on Request are kept there, but do not count until you save them.")
                    st.button("Discard them", on_click=forget_edits, args=(current,))
        with st.container(key=f"step_{name}"), current.budgeted.refusals() if current.budgeted else nullcontext():
            yield current
        if sent_too_late() and not (current.budgeted and current.budgeted.busy):
            notices.warning("This page had changed, so your click did nothing. Check it, and click again.")


def steps_line(current: CurrentStudy, shown: str) -> None:
    done, badges = current.done, []
    for step in STEPS:
        title = f"**{page_title(step)}**" if step == shown else page_title(step)
        colour = "green" if done[step] else "blue" if step == shown else "gray"
        badges.append(f":{colour}-badge[✓ {title}]" if done[step] else f":{colour}-badge[{title}]")
    st.markdown(" ".join(badges), width="stretch")


def go_on(step: str, label: str | None = None) -> None:
    """Draw the main button that leads to another step."""
    if st.button(label or f"Go on to {page_title(step)}", type="primary", icon=":material/arrow_forward:"):
        go_to(step)


def send_back(current: CurrentStudy) -> None:
    """Say that the request or proposal which this step needs is missing, and lead to the step that makes it."""
    step = "request" if current.key == NEW else "setting"
    unchosen = "No study is open. Choose one in the list above, or make a new request."
    st.info(unchosen if current.key == NEW and current.names else _MISSING[step], icon=":material/info:")
    go_on(step, f"Go to {page_title(step)}")


def _bar(current: CurrentStudy, name: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if current.names:
            labels = {**current.names, **({NEW: "A new study"} if current.key == NEW else {})}
            on_pick = partial(switch_study, current.session)
            choices.pick(
                "Study", "study", labels, current.key, on_pick=on_pick, label_visibility="collapsed", width=260
            )
        steps_line(current, name)
        if current.key != NEW and st.button("New study", icon=":material/add:", type="tertiary"):
            choose_study(NEW)
            go_to("request")
    if choices.get("study") != current.key:
        st.warning("The study that this tab was on is not in the workspace. Choose another, or start a new one.")
