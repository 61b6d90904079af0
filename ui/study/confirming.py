"""Showing a cost, and having it confirmed."""

import streamlit as st

from core.data.datasets import Dataset
from core.data.selection import Selection
from core.studies.chosen_data import LoadedData, Preview, preview
from core.studies.ledger.cost import Cost
from core.studies.summary import cost_sentences
from core.text import counted, listed

from ..widgets.text import plain
from .desk import Desk


def checked_input(desk: Desk, dataset: Dataset, selection: Selection) -> Preview:
    """Remembered for this tab, since it reads the whole dataset."""
    key = (desk.key(dataset.hash), selection.person_days)
    if st.session_state.get("checked_input", (None,))[0] != key:
        with st.spinner("Checking the ids against the ledger…"):
            st.session_state["checked_input"] = (
                key,
                preview(desk.ledger, desk.history, LoadedData.of(dataset), selection),
            )
    return st.session_state["checked_input"][1]


def confirmed(desk: Desk, checked: Preview, cost: Cost, *, recipients: str, scope: str) -> bool:
    """`scope` must change with what is confirmed, so that a tick never carries over to something else."""
    st.info(plain(" ".join(cost_sentences(desk.history, checked.people, cost))), icon=":material/payments:")
    statements, id_warnings = [], checked.id_warnings
    if id_warnings.match_warning:
        hidden = "Some ids have the same readings as others. One person under two ids is protected less than stated."
        st.warning(hidden if desk.concealing else plain(id_warnings.match_warning), icon=":material/warning:")
        statements.append("I have read the warning about matching readings, and still want to go on.")
    if id_warnings.withdrawn_warning:
        hidden = "Some readings, or an id's spelling, point to someone who withdrew."
        st.warning(hidden if desk.concealing else plain(id_warnings.withdrawn_warning), icon=":material/warning:")
        statements.append("I have checked: nobody in this data has withdrawn.")
    if id_warnings.unconfirmed:
        names = "" if desk.concealing else f" ({plain(listed(id_warnings.unconfirmed, 50))})"
        statements.append(
            f"{counted(len(id_warnings.unconfirmed), 'id')} came from file names{names}. Each is one person, only once."
        )
    statements.append(f"I confirm the cost, and that this goes to: {plain(recipients or 'recipients not stated')}")
    scope = f"{scope}_{hash(tuple(checked.digests.items()))}"
    ticks = [st.checkbox(text, key=desk.key(f"confirm_{scope}_{place}")) for place, text in enumerate(statements)]
    return all(ticks)
