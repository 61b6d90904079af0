"""The frame of every page. A deep link skips app.py, so each page opens this itself."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import streamlit as st

from core.errors import PulseveilError
from core.runs.service import Runs
from core.workspace import Workspace

from ..widgets.data_controls import data_menu, day_notice
from ..widgets.running_work import running_work_menu
from ..widgets.text import plain
from . import choices
from .access import account_menu, require_access
from .data_in_use import dataset_in_use, dataset_notice
from .importing import adopt_import, lost_import_notice, wait_for_import
from .navigation import ensure_navigation
from .presenter import follow_presenter_mode, presenter_switch
from .session import Session
from .standby import POOLS, start_serving
from .streamlit_internals import STYLE, enter_page
from .visitor import Visitor

# A file of ours: an emoji or a Material icon would be fetched from another host.
_ICON = Path(__file__).with_name("icon.svg")
_LOGO = Path(__file__).with_name("logo.svg")


@contextmanager
def page(title: str, *, uses_data: bool = True) -> Iterator[Session]:
    """`with page("Explore") as session:`. Checks access, draws the heading, and shows our errors as messages."""
    st.set_page_config(page_title=f"{title} · Pulseveil", page_icon=str(_ICON), layout="wide")
    ensure_navigation()
    st.logo(str(_LOGO), size="large")
    st.html(STYLE)
    enter_page()
    user = require_access()
    choices.read_url()
    adopt_import(user)
    try:
        runs = _runs(Workspace.open())
        visitor = Visitor.of(runs.workspace, user)
        follow_presenter_mode(visitor)
        session = Session(runs, dataset_in_use(runs, visitor), user, visitor)
        if choices.get("study") is None:  # named from the first view, so that no other tab's choice reaches this one
            choices.put(study=visitor.last("study"))
        work = runs.queue.work()
    except PulseveilError as error:
        st.error(plain(error.message), icon=":material/error:")
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        running_work_menu(session, work)
        if uses_data:
            with messages(session):
                data_menu(session)
        presenter_switch(session)
        account_menu(user)
    lost_import_notice(session)
    if title != "Data":
        wait_for_import(session)
    if uses_data:
        dataset_notice()
        with suppress(PulseveilError):  # the data menu has said it
            day_notice(session)
    with messages(session):
        yield session
    choices.write_url()


@contextmanager
def messages(session: Session) -> Iterator[None]:
    """Show our errors as messages. A fragment reruns outside `page`, so it needs this of its own."""
    try:
        yield
    except PulseveilError as error:
        st.error(plain(session.screened(error.message)), icon=":material/error:")


def _close(runs: Runs) -> None:
    if runs.pool:
        runs.pool.close()


@st.cache_resource(show_spinner=False, on_release=_close)
def _runs(workspace: Workspace) -> Runs:
    """One pool of workers for all visitors."""
    return Runs(workspace, POOLS.pop(workspace, None) or start_serving(workspace))
