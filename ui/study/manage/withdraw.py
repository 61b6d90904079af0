"""Taking someone out of a study."""

import streamlit as st

from core.data.readings import id_order
from core.studies.background.actions import Details
from core.studies.withdrawal.tracing import known_people, used_hashes

from ...shell.session import HIDDEN
from ...widgets.text import plain
from ..desk import Desk
from ..forms import final_form, sent


def show_withdraw(desk: Desk) -> None:
    if desk.concealing:
        st.info(HIDDEN, icon=":material/visibility_off:")
        return
    form, outcome = st.columns(2, gap="large")
    with form:
        _offer(desk)
    with outcome:
        if desk.action and desk.action.kind == "withdraw" and (notes := desk.action.notes):
            st.success("\n\n".join(map(plain, notes)))
        if desk.history.withdrawals:
            rows = [
                {
                    "Withdrawn": each.person,
                    "On": each.created[:10],
                    "Erased": "Yes" if each.erased else "Not yet",
                    "Had been in": _included_in(desk, each.person),
                }
                for each in desk.history.withdrawals.values()
            ]
            st.dataframe(rows, hide_index=True)


def _included_in(desk: Desk, person: str) -> str:
    charges = desk.history.including([person])
    return "; ".join(f"{each.kind} {each.number} ({each.recipients or 'no recipients recorded'})" for each in charges)


def _offer(desk: Desk) -> None:
    dataset, known = desk.session.dataset, set(known_people(desk.ledger, desk.history))
    people = sorted(known or dataset.people, key=id_order)
    st.markdown(
        "Erases the person's readings from the stored data, with every cached run that used them, and keeps them out "
        "of later releases. Their charges stay. An approved proposal is amended, and its approval stands."
    )
    scope = hash(tuple(people))
    place = st.selectbox(
        "Person who withdraws",
        range(len(people)),
        index=None,
        format_func=people.__getitem__,
        placeholder="Choose an id",
        key=desk.key(f"withdrawing_{scope}"),
    )
    if place is None:
        return
    person, name = people[place], plain(dataset.name)
    unused = dataset.hash not in used_hashes(desk.ledger, desk.history)
    with final_form("withdraw", desk.study.id, person, dataset.hash, desk.key("")):
        also = (unused and person in dataset.people) and st.checkbox(
            f"This id is the same person in {name}",
            value=not known,
            help="Datasets that the study has used, and any that hold the same readings, are erased in any case.",
        )
        sure = st.checkbox(f"Erase the readings of {plain(person)} for good")
        if not sent("Withdraw and erase", type="primary", disabled=desk.busy):
            return
    if not (sure and (known or also)):
        st.warning("Nothing was erased. Tick the statements above first.")
        return
    desk.start("withdraw", Details(person=person, also=[dataset.hash] if also else []))
    st.rerun()
