"""Taking someone out of a study, or out of a request that has no budget yet."""

import streamlit as st

from core.data.readings import id_order
from core.studies.actions.kinds import Withdraw
from core.studies.withdrawal.before_budget import stand_in
from core.studies.withdrawal.recipients import withdrawal_rows, withdrawals_csv
from core.studies.withdrawal.tracing import known_people, used_hashes
from core.studies.withdrawal.withdrawing import withdraw

from ...shell.session import HIDDEN
from ...widgets.text import plain, text_table
from ..current import CurrentStudy
from ..forms import final_form, sent

_RECEIPT = "withdrawal_receipt"


def show_withdraw(current: CurrentStudy) -> None:
    if current.session.presenting:  # the list covers every study, so simulated data in this one is not enough
        st.info(HIDDEN, icon=":material/visibility_off:")
        return
    form, outcome = st.columns(2, gap="large")
    with form:
        _offer(current)
    action = current.budgeted and current.budgeted.action
    if notes := action.notes if action and action.kind == "withdraw" else st.session_state.get(_RECEIPT + current.key):
        outcome.success("\n\n".join(map(plain, notes)))
    if rows := withdrawal_rows(current.ledger):
        st.subheader("Withdrawals in all studies, and whom to tell", anchor=False)
        text_table(list(rows[0]), (list(map(plain, row.values())) for row in rows))
        st.download_button(
            "Download this list",
            lambda: withdrawals_csv(rows),
            file_name="withdrawals.csv",
            mime="text/csv",
            icon=":material/download:",
            on_click="ignore",
            help="It holds source ids: tell recipients of a withdrawal, and never whose it is.",
        )


def _offer(current: CurrentStudy) -> None:
    budgeted, dataset = current.budgeted, current.session.dataset
    if budgeted:
        known, used = known_people(budgeted.ledger, budgeted.history), used_hashes(budgeted.ledger, budgeted.history)
    else:
        own = current.dataset()
        known, used = (list(own.people), {own.hash}) if own else ([], set())
    people = sorted(known or dataset.people, key=id_order)
    st.markdown(
        "Erases the person's readings from the stored data, with every cached run that used them, and keeps them out "
        "of later releases. Their charges stay. An approved proposal is amended, and its approval stands."
    )
    key = f"withdrawing_{current.key}_{hash(tuple(people))}"
    person = st.selectbox("Person who withdraws", people, index=None, placeholder="Choose an id", key=key)
    if person is None:
        return
    with final_form("withdraw", current.key, person, dataset.hash, budgeted and budgeted.key("")):
        also = (dataset.hash not in used and person in dataset.people) and st.checkbox(
            f"This id is the same person in {plain(dataset.name)}",
            value=not known,
            help="Datasets that the study has used, and any that hold the same readings, are erased in any case.",
        )
        sure = st.checkbox(f"Erase the readings of {plain(person)} for good")
        if not sent("Withdraw and erase", type="primary", disabled=bool(budgeted and budgeted.busy)):
            return
    if not (sure and (known or also)):
        st.warning("Nothing was erased. Tick the statements above first.")
        return
    if budgeted:
        budgeted.start(Withdraw(person=person, also=[dataset.hash] if also else []))
    elif current.draft:  # it has no actions of its own, so the page waits
        with st.spinner("Erasing the readings…"):
            receipt = withdraw(
                current.ledger, stand_in(current.ledger, current.draft), person, also=[dataset] if also else []
            )
            st.session_state[_RECEIPT + current.key] = receipt.sentences()
    st.rerun()
