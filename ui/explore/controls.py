"""Explore's row of controls, and the view that they describe."""

from dataclasses import dataclass

import streamlit as st

from core import limits
from core.evaluation.scores import Scoring
from core.generators.setting import Setting
from core.questions.planner import typical
from core.runs.spec import RunSpec
from core.text import counted

from ..shell import choices
from ..shell.guard import messages
from ..shell.session import EVERYONE, Session
from ..widgets import setting_controls
from ..widgets.question_controls import choose_questions, chosen_questions
from ..widgets.text import plain

_SEED = "Another seed draws other noise. Whoever knows the seed can subtract the noise, so trials stay inside."


@dataclass(frozen=True)
class View:
    spec: RunSpec
    person: str | None  # None for everyone
    scoring: Scoring


def explore_controls(session: Session) -> View:
    who, how, budget, pif, menus = st.columns([2.6, 4.8, 3.8, 3.2, 4.2], vertical_alignment="center")
    more = menus.container(horizontal=True, horizontal_alignment="right", gap="xsmall")
    with how:
        generator = setting_controls.generator_control(session)
    if generator.takes_questions and choices.get("groups") is None:
        _drop_groups_that_drown_all(session)
    with budget:
        epsilon = setting_controls.epsilon_control(generator, session)
    if session.dataset.has_readings:
        with pif:
            setting_controls.pif_control()
    if generator.takes_questions:
        with more:
            setting_controls.questions_menu(session, epsilon)
    with more.popover("More", icon=":material/tune:", key="more"):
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
    options = setting_controls.chosen_options(generator, session.dataset)
    setting = Setting.of(generator, epsilon, delta=delta, unit=unit, options=options)
    with who:
        person = _person_control(
            session, set(dict(selection.person_days) if setting.needs_readings else selection.people)
        )
    wanted = session.ids.get(choices.get("person") or "")
    if person and wanted not in (None, person) and wanted in session.days:
        absent, shown = (plain(session.label(name)) for name in (wanted, person))
        st.info(f"{absent} does not have the chosen day, so {shown} is shown.", icon=":material/event_busy:")
    return View(RunSpec(session.dataset.hash, selection, setting, seed), person, setting_controls.chosen_scoring())


def _drop_groups_that_drown_all(session: Session) -> None:
    """Groups add noise to every figure. Where they would leave no answer at all, Explore opens without them."""
    request = chosen_questions(session.dataset)
    if request.grouping.columns and not any(
        each["answered"] for each in typical(request, session.headcount, limits.PERSON_EPSILON)
    ):
        choose_questions(request.by(()))


def _person_control(session: Session, people: set[str]) -> str | None:
    labels = {code: session.label(name) for code, name in session.ids.items() if name in people}
    first = next(iter(labels), EVERYONE)
    return session.ids.get(choices.pick("Individual", "person", {EVERYONE: "Everyone"} | labels, first))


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
