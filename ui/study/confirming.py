"""Showing a cost, and having it confirmed."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.data.datasets import Dataset
from core.data.selection import DayChoice, Selection
from core.studies.actions.kinds import DataChoice, Spend
from core.studies.actions.spending import Ask, MakeRelease
from core.studies.chosen_data import LoadedData, Preview, SeenData, preview, with_ids_merged
from core.studies.identity.id_warnings import IdWarnings
from core.studies.ledger.charging import Order
from core.studies.study_data import remember_choice, use_dataset
from core.text import counted, listed

from ..shell.session import choose_dataset
from ..widgets.text import plain
from .budgeted import BudgetedStudy
from .forms import final_form, sent


def checked_input(budgeted: BudgetedStudy, dataset: Dataset, selection: Selection, days: DayChoice) -> SeenData:
    """Check the data's ids against the ledger. The tab remembers the result, since this reads all the data."""
    key = (budgeted.key(dataset.hash), selection)
    if st.session_state.get("checked_input", (None,))[0] != key:
        with st.spinner("Checking the ids against the ledger…"):
            st.session_state["checked_input"] = (
                key,
                preview(budgeted.ledger, budgeted.history, LoadedData.of(dataset), selection),
            )
    return SeenData(**vars(st.session_state["checked_input"][1]), dataset=dataset, day_choice=days)


def offer_merging(budgeted: BudgetedStudy, checked: Preview) -> None:
    hidden = "Some ids may be one person, who would pay ε twice."
    st.warning(hidden if budgeted.concealing else plain(checked.id_warnings.match_refusal()), icon=":material/warning:")
    if checked.id_warnings.duplicates:
        st.button(
            "Merge them", on_click=_merge, args=(budgeted,), help="The study then uses the merged data: propose anew."
        )


def _merge(budgeted: BudgetedStudy) -> None:
    source = with_ids_merged(budgeted.ledger, budgeted.history, LoadedData.of(budgeted.session.dataset))
    if dataset := source.store(budgeted.session.runs.datasets):
        use_dataset(budgeted.ledger, budgeted.study, dataset)
        choice = budgeted.session.day_choice(all_days=True)
        people = tuple(each for each in choice.people if each in dataset.people) or choice.people
        remember_choice(budgeted.ledger, budgeted.study.name, dataset, replace(choice, people=people))
        choose_dataset(dataset)


def order_to_preview(budgeted: BudgetedStudy, checked: SeenData, recipients: str) -> Order[SeenData]:
    """An order for working out the cost. It omits the warnings on ids, which the form asks about itself."""
    return Order(budgeted.study, replace(checked, id_warnings=IdWarnings({}, {}, {}, {}, ())), recipients)


def spend(budgeted: BudgetedStudy, what: MakeRelease | Ask, data: DataChoice | int, recipients: str) -> None:
    budgeted.start(Spend(what=what, data=data, recipients=recipients, charges_seen=len(budgeted.history.charges)))
    st.rerun()


def charge_form(budgeted: BudgetedStudy, checked: Preview, *shown: object) -> DeltaGenerator:
    """Open the form for a charge. It is a new form whenever the ledger or the data change, so no tick stays."""
    if checked.id_warnings.matches:
        offer_merging(budgeted, checked)
    return final_form("charge", budgeted.study.id, budgeted.key(""), checked.digests, *shown)


def confirmed(budgeted: BudgetedStudy, checked: Preview, label: str, *, recipients: str) -> bool:
    """Ends a `charge_form`: what must be ticked, and the button. True if it was sent with every tick."""
    statements, id_warnings = [], checked.id_warnings
    if id_warnings.matches and not id_warnings.duplicates:
        statements.append("I have checked: the ids that match are different people.")
    if id_warnings.withdrawn_warning:
        hidden = "Some readings, or an id's spelling, point to someone who withdrew."
        st.warning(hidden if budgeted.concealing else plain(id_warnings.withdrawn_warning), icon=":material/warning:")
        statements.append("I have checked: nobody in this data has withdrawn.")
    if id_warnings.unconfirmed:
        names = "" if budgeted.concealing else f" ({plain(listed(id_warnings.unconfirmed, 50))})"
        statements.append(
            f"{counted(len(id_warnings.unconfirmed), 'id')} came from file names{names}. Each is one person, only once."
        )
    statements.append(f"I confirm the cost, and that this goes to: {plain(recipients or 'recipients not stated')}")
    ticks = [st.checkbox(text) for text in statements]
    if not sent(label, type="primary", disabled=bool(id_warnings.duplicates)):
        return False
    if not all(ticks):
        st.warning("Nothing was charged. Tick each statement first.")
    return all(ticks)
