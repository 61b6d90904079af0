"""The page's controls, and the views beneath the result."""

import streamlit as st

from core.evaluation.attacks.results import AttackReport
from core.generators.setting import Setting
from core.runs.attacks import AttackSpec

from ..shell import choices
from ..shell.data_in_use import sample_dataset
from ..shell.navigation import page_file
from ..shell.session import Session, choose_dataset
from ..widgets.setting_controls import setting_controls
from ..widgets.text import plain
from .audit import show_audit
from .evidence import show_evidence, show_lineup
from .metric import request_references, show_metric
from .requests import ROUND_STOPS, chosen_rounds

_VIEWS = {"evidence": "One person's evidence", "lineup": "Line-up", "tp": "TP against attack", "audit": "Audit of ε"}


def attack_controls(session: Session) -> Setting:
    left, right = st.columns([9, 1.2], vertical_alignment="center", gap="medium")
    with right:
        meaning = (
            "How often the data is synthesised and attacked. More rounds narrow the intervals, until every day has "
            "been used."
        )
        choices.pick("Rounds", "rounds", {n: str(n) for n in sorted(ROUND_STOPS)}, chosen_rounds(), help=meaning)
    with left:
        return setting_controls(session=session)


def show_what_is_missing(session: Session, message: str) -> None:
    st.warning(plain(message), icon=":material/event_busy:")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.page_link(page_file("data"), label="Load more data", icon=":material/folder_open:")
        if session.dataset.has_readings:
            st.page_link(page_file("explore"), label="See routine similarity", icon=":material/monitor_heart:")
        st.button("Attack the simulated sample", on_click=lambda: choose_dataset(sample_dataset(session.runs)))


def show_closer_look(session: Session, setting: Setting, spec: AttackSpec | None, report: AttackReport | None) -> None:
    """Offer the detailed views of an attack. Only the open one is drawn, so only it can start jobs."""
    linked = spec is not None and not setting.generator.makes_new_people
    names = list(_VIEWS) if linked else ["audit"]
    name = choices.chosen("view", [None, *names], None)
    st.pills(
        "Look closer",
        names,
        format_func=_VIEWS.__getitem__,
        label_visibility="collapsed",
        **choices.bound("view", name, scope=str(linked), keyword="default"),
    )
    references = request_references(session, spec if name == "tp" else None)
    if name == "audit":
        show_audit(session, setting)
    elif spec and name == "tp":
        show_metric(session, spec, references)
    elif name and spec and report:
        (show_evidence if name == "evidence" else show_lineup)(session, spec, report)
    elif name:
        st.caption("This appears when the attack is done.")
