"""The attacks on a setting, which run by themselves before anything is fixed. The proposal reuses their result."""

from dataclasses import dataclass

import streamlit as st

from core.errors import InputError
from core.evaluation.attacks.results import AttackReport
from core.evaluation.criteria import Criteria
from core.evaluation.outcomes import threshold_of
from core.generators.setting import Setting
from core.runs.attacks import AttackSpec
from core.runs.jobs import Priority

from ...attack.requests import SLOW_SECONDS, takes_longer_than
from ...shell.session import Session
from ...widgets.jobs import live
from ...widgets.text import plain
from ..findings import show_risk


@dataclass(frozen=True)
class Risk:
    report: AttackReport | None = None
    awaited: bool = False


def measured_risk(session: Session, setting: Setting, people: tuple[str, ...], criteria: Criteria) -> Risk:
    runs, owner, least = session.runs, session.owner("setting"), session.min_minutes
    try:
        spec = AttackSpec.of(
            session.dataset, setting, people=people, min_minutes=least, threshold=threshold_of(setting)
        )
    except InputError as error:
        st.warning(f"No attack can be tried. {plain(session.screened(error.message.partition('. ')[0]))}.")
        return Risk()
    if report := spec.report(runs):
        runs.trials.record(spec.task)
        show_risk(report, criteria)
        return Risk(report)
    if not setting.request and takes_longer_than(spec, SLOW_SECONDS):
        st.info("Attacks on this setting are slow. They run with the proposal, or now on the Attack page.")
        return Risk()
    runs.want(owner, [spec.task], Priority.SOON)
    if (status := spec.status(runs)).report:
        st.rerun()
    if not status.active:
        st.error(f"The attacks did not finish. {plain(session.screened(status.message))}")
        st.button("Retry", on_click=lambda: runs.want(owner, [spec.task], Priority.SOON, retry=True))
        return Risk()

    def follow(_: object) -> None:
        if not (now := spec.status(runs)).active:
            st.rerun()
        st.progress(now.progress, text="Attacking this setting…")

    live(session, [spec.task], follow)
    return Risk(awaited=True)
