"""The frame of every page. A deep link skips app.py, so each page opens this itself."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from core.data.datasets import Dataset
from core.data.sample import SAMPLE_NAME, sample_readings
from core.errors import PulseveilError
from core.runs.pool import Pool
from core.runs.service import Runs
from core.text import PAGES_VARIABLE
from core.workspace import Workspace

from ..widgets.data_controls import data_menu
from ..widgets.text import plain
from . import choices
from .access import account_menu, require_access
from .navigation import ensure_navigation
from .presenter import presenter_switch
from .session import HASH_IN_URL, Session
from .standby import POOLS

_ADDING_SAMPLE = threading.Lock()
# A file of ours: an emoji or a Material icon would be fetched from another host.
_ICON = Path(__file__).with_name("icon.svg")


@contextmanager
def page(title: str, *, uses_data: bool = True) -> Iterator[Session]:
    """`with page("Explore") as session:`. Checks access, draws the heading, and shows our errors as messages."""
    st.set_page_config(page_title=f"{title} · Pulseveil", page_icon=str(_ICON), layout="wide")
    os.environ[PAGES_VARIABLE] = "1"
    ensure_navigation()
    user = require_access()
    choices.read_url()
    try:
        runs = _runs(Workspace.open())
        session = Session(runs, _chosen_dataset(runs), user)
    except PulseveilError as error:
        st.error(plain(error), icon=":material/error:")
        st.stop()
    choices.write_url()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        if uses_data:
            data_menu(session)
        presenter_switch(session)
        account_menu(user)
    with messages(session):
        yield session
    choices.write_url()  # the page may have made choices of its own


@contextmanager
def messages(session: Session) -> Iterator[None]:
    """Show our errors as messages. A fragment reruns outside `page`, so it needs this of its own."""
    try:
        yield
    except PulseveilError as error:
        st.error(plain(session.screened(str(error))), icon=":material/error:")


def sample_dataset(runs: Runs) -> Dataset:
    with _ADDING_SAMPLE:
        return runs.datasets.add(sample_readings(), SAMPLE_NAME, simulated=True)


def _close(runs: Runs) -> None:
    if runs.pool:
        runs.pool.close()


@st.cache_resource(show_spinner=False, on_release=_close)
def _runs(workspace: Workspace) -> Runs:
    """One pool of workers for all visitors."""
    return Runs(workspace, POOLS.pop(workspace, None) or Pool(workspace))


def _chosen_dataset(runs: Runs) -> Dataset:
    datasets, wanted = runs.datasets.all(), choices.get("data")
    if found := next((dataset for dataset in datasets if dataset.hash[:HASH_IN_URL] == wanted), None):
        return found
    if wanted:
        st.toast("That dataset is not in this workspace, so the sample is shown.", icon=":material/info:")
        choices.put(data=None, people=None, day=None, person=None)
    return next((d for d in datasets if d.simulated and d.name == SAMPLE_NAME), None) or sample_dataset(runs)
