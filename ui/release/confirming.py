"""Showing a cost, and having it confirmed."""

from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from core.data.datasets import Dataset
from core.data.selection import Selection
from core.studies.ask.questions import skips_minutes
from core.studies.chosen_data import Source, preview
from core.studies.identity.id_warnings import Doubts
from core.studies.ledger.cost import Cost
from core.studies.summary import cost_sentences
from core.text import counted, listed

from ..widgets.text import plain
from .desk import Desk


@dataclass(frozen=True)
class Checked:
    digests: Mapping[str, str]
    doubts: Doubts
    skips_minutes: bool

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(self.digests)


def checked_input(desk: Desk, dataset: Dataset, selection: Selection) -> Checked:
    """Remembered for this tab, since it reads the whole dataset."""
    key = (desk.key(dataset.hash), selection.person_days)
    if st.session_state.get("checked_input", (None,))[0] != key:
        with st.spinner("Checking the ids against the ledger…"):
            seen = preview(desk.ledger, desk.history, Source.of(dataset), selection)
        st.session_state["checked_input"] = (key, Checked(seen.digests, seen.doubts, skips_minutes(seen.readings)))
    return st.session_state["checked_input"][1]


def confirmed(desk: Desk, checked: Checked, cost: Cost, *, recipients: str, scope: str) -> bool:
    """`scope` must change with what is confirmed, so that a tick never carries over to something else."""
    st.info(plain(" ".join(cost_sentences(desk.history, checked.people, cost))), icon=":material/payments:")
    statements, doubts = [], checked.doubts
    if doubts.match_warning:
        hidden = "Some ids have the same readings as others. One person under two ids is protected less than stated."
        st.warning(hidden if desk.concealing else plain(doubts.match_warning), icon=":material/warning:")
        statements.append("I have read the warning about matching readings, and still want to go on.")
    if doubts.withdrawn_warning:
        hidden = "Some readings, or an id's spelling, point to someone who withdrew."
        st.warning(hidden if desk.concealing else plain(doubts.withdrawn_warning), icon=":material/warning:")
        statements.append("I have checked: nobody in this data has withdrawn.")
    if doubts.unconfirmed:
        names = "" if desk.concealing else f" ({plain(listed(doubts.unconfirmed, 50))})"
        statements.append(
            f"{counted(len(doubts.unconfirmed), 'id')} came from file names{names}. Each is one person, only once."
        )
    statements.append(f"I confirm the cost, and that this goes to: {plain(recipients or 'recipients not stated')}")
    scope = f"{scope}_{hash(tuple(checked.digests.items()))}"
    ticks = [st.checkbox(text, key=desk.key(f"confirm_{scope}_{place}")) for place, text in enumerate(statements)]
    return all(ticks)
