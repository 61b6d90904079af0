"""Which dataset a tab works on: its link's, else the user's last. It never becomes another without a notice."""

import threading

import streamlit as st

from core.data.datasets import SIMULATED_HASHES, Dataset
from core.data.sample import SAMPLE_NAME, add_cohort, sample_readings
from core.runs.service import Runs
from core.studies.identity.successors import successor

from ..widgets.text import plain
from . import choices
from .session import HASH_IN_URL, choose_dataset
from .visitor import Visitor

_ADDING_SAMPLE = threading.Lock()
_LAST, _CHOSEN, _NOTICE = "last_dataset", "dataset_was_chosen", "dataset_notice"
_FOLLOWED = "Someone has withdrawn, so the data is now shown without them. People and Day were reset."
_GONE = "The dataset that was in use is no longer in the workspace."
_SAMPLE = "The simulated sample is shown. Choose your own data with the dataset button."


def sample_dataset(runs: Runs) -> Dataset:
    with _ADDING_SAMPLE:
        return runs.datasets.add(sample_readings(), SAMPLE_NAME, simulated=True)


def cohort_dataset(runs: Runs) -> Dataset:
    """The simulated group. Making it takes seconds, so a stored one is looked for first."""
    with _ADDING_SAMPLE:
        stored = (each for each in runs.datasets.all() if each.hash in SIMULATED_HASHES and each.has_activity)
        return next(stored, None) or add_cohort(runs.datasets)


def dataset_in_use(runs: Runs, visitor: Visitor) -> Dataset:
    """It is always put in the URL, so that a choice in another tab leaves this one alone."""
    datasets, named = runs.datasets.all(), choices.get("data")
    wanted = (named or st.session_state.get(_LAST) or visitor.last("dataset") or "")[:HASH_IN_URL]
    if dataset := next((each for each in datasets if each.hash[:HASH_IN_URL] == wanted), None):
        if st.session_state.get(_LAST) != dataset.hash:
            visitor.remember("dataset", dataset.hash)
            st.session_state[_NOTICE] = None
    elif wanted and (dataset := successor(runs.workspace, wanted)):
        visitor.remember("dataset", dataset.hash)
        st.session_state[_NOTICE] = _FOLLOWED
    else:
        dataset = next((each for each in datasets if each.is_sample), None) or sample_dataset(runs)
        st.session_state[_NOTICE] = _why_the_sample(
            runs, wanted, others=any(d.hash not in SIMULATED_HASHES for d in datasets)
        )
    if wanted and wanted != dataset.hash[:HASH_IN_URL]:
        choose_dataset(dataset)
    else:
        choices.put(data=dataset.hash[:HASH_IN_URL])
    if st.session_state.get(_LAST) != dataset.hash:
        st.session_state[_LAST], st.session_state[_CHOSEN] = dataset.hash, named == choices.get("data")
    return dataset


def dataset_was_chosen() -> bool:
    """False while the tab shows data that neither its link nor a click named."""
    return bool(st.session_state.get(_CHOSEN))


def _why_the_sample(runs: Runs, wanted: str, *, others: bool) -> str | None:
    if not wanted:
        return _SAMPLE if others else None
    damaged = (each.message for each in runs.datasets.damaged() if each.hash.startswith(wanted))
    return f"{next(damaged, _GONE)} {_SAMPLE}"


def dataset_notice() -> None:
    """It stays until it is dismissed or a dataset is chosen: a page often reruns before a toast can be read."""
    if notice := st.session_state.get(_NOTICE):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(plain(notice), icon=":material/database:")
            st.button("OK", key="dismiss_dataset_notice", on_click=st.session_state.pop, args=(_NOTICE, None))
