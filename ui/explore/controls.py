"""Explore's row of controls, and the view that they describe."""

from dataclasses import dataclass

import streamlit as st

from core import limits
from core.data.selection import Selection
from core.evaluation.scores import Scoring
from core.generators.setting import Setting
from core.runs.spec import RunSpec
from core.text import counted

from ..shell import choices
from ..shell.guard import messages
from ..shell.session import Session
from ..widgets import setting_controls
from ..widgets.text import plain

_SEED = "Another seed draws other noise. Whoever knows the seed can subtract the noise, so trials stay inside."


@dataclass(frozen=True)
class View:
    spec: RunSpec
    person: str | None  # None for the whole group, where the generator's people match no one
    scoring: Scoring


def explore_controls(session: Session) -> View:
    who, how, budget, pif, more = st.columns([2.8, 5.4, 4.2, 3.6, 2.2], vertical_alignment="center")
    with how:
        generator = setting_controls.generator_control(session)
    with budget:
        epsilon = setting_controls.epsilon_control(generator)
    with pif:
        if generator.takes_questions:  # PIF belongs to TP, which new people do not have
            setting_controls.questions_menu(session, epsilon)
        else:
            setting_controls.pif_control(disabled=generator.makes_new_people)
    with more.popover("More", icon=":material/tune:", width="stretch", key="more"):
        synthesis, scoring = st.container(width=620).columns(2, gap="medium")
        with synthesis:
            st.markdown("**Synthesis**")
            if session.dataset.has_readings:
                setting_controls.reference_switch()
            delta, unit = setting_controls.setting_details(generator, session)
        with scoring:
            if session.dataset.has_readings:
                st.markdown("**Scoring**")
                setting_controls.scoring_details()
            st.markdown("**Trial**")
            seed = choices.number("Seed", "seed", 0, 0, limits.MAX_SEED, help=_SEED)
            _cache_control(session)
    selection = session.selection(all_days=generator.makes_new_people)
    with who:
        person = _person_control(session, selection, group=generator.makes_new_people)
    wanted = session.ids.get(choices.get("person") or "")
    if person and wanted not in (None, person) and wanted in session.days:
        absent, shown = (plain(session.label(name)) for name in (wanted, person))
        st.info(f"{absent} does not have the chosen day, so {shown} is shown.", icon=":material/event_busy:")
    options = setting_controls.chosen_options(generator, session.dataset)
    setting = Setting.of(generator, epsilon, delta=delta, unit=unit, options=options)
    return View(RunSpec(session.dataset.hash, selection, setting, seed), person, setting_controls.chosen_scoring())


def _person_control(session: Session, selection: Selection, *, group: bool) -> str | None:
    selected = set(selection.people)
    labels = {code: session.label(name) for code, name in session.ids.items() if name in selected}
    everyone = {"all": f"All {len(labels):,}"} if group else {}
    return session.ids.get(choices.pick("Individual", "person", everyone | labels))


def _cache_control(session: Session) -> None:
    def clear() -> None:
        with messages(session):
            results, size = session.runs.cache.usage()
            session.runs.cache.clear()
            st.toast(f"Cleared {counted(results, 'cached result')} ({size / limits.MEGABYTE:,.0f} MB).")

    st.button(
        "Clear the cache",
        icon=":material/delete_sweep:",
        on_click=clear,
        help=f"Frees up to {limits.CACHE_BYTES / limits.GIGABYTE:g} GB of trials. Datasets and budgets stay.",
    )
