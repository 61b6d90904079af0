"""New people stand for no one, so an individual is shown beside the closest day in the whole synthetic file.

A search of many days always finds a likeness. Only a file made without that person shows what their taking part added.
"""

from dataclasses import replace

import streamlit as st

from core.data.curves import Curve, day_curves
from core.evaluation.closest import DaySearch
from core.evaluation.metrics import routine_similarity
from core.generators.setting import Setting
from core.runs.jobs import Job, Priority
from core.runs.spec import RunSpec
from core.text import counted

from ..shell.session import Session
from ..widgets.jobs import live
from .drawing import Made
from .requests import is_slow


def day_search(made: Made) -> DaySearch:
    return _search(made.spec.task.key, made)


@st.cache_resource(max_entries=8, ttl="15m", show_spinner=False)
def _search(key: str, _made: Made) -> DaySearch:
    return DaySearch(day_curves(_made.synthesis.readings))


def without(made: Made, person: str) -> RunSpec:
    """The same trial on everyone else, with as many new people."""
    setting = made.spec.setting
    options = setting.all_options | {"people": len(made.synthesis.readings.ids)}
    equally_large = Setting.of(setting.generator, setting.epsilon, delta=setting.delta, options=options)
    return replace(made.spec, selection=made.spec.selection.without([person]), setting=equally_large)


def show_search(session: Session, made: Made, person: str, raw: Curve) -> None:
    """Say how alike the closest day is, and the same for a file without this person, once that is made."""
    spec, runs, search = without(made, person), session.runs, day_search(made)
    possible = bool(spec.selection.person_days)
    runs.want(session.owner("without"), [spec.task] if possible and not is_slow(session, spec) else [], Priority.SOON)
    days = counted(len(search.days), "synthetic day")
    found = f"Shown: the closest of {days}, with routine similarity {_similarity(raw, search)}."

    def show(jobs: list[Job]) -> None:
        if synthesis := runs.cache.synthesis(spec):
            runs.trials.record(spec.task)
            other = _similarity(raw, day_search(Made(spec, synthesis)))
            st.markdown(f"{found} In a file made without this person: {other}.")
        elif jobs[0].active:
            st.markdown(f"{found} :gray[Making a file without this person…]")
        else:
            st.markdown(found)
            if possible and st.button("Search a file made without this person", size="small"):
                runs.start(spec.task, spec.title, Priority.SLOW_RUN)
                st.rerun()

    live(session, [spec.task], show, every=1.0)


def _similarity(raw: Curve, search: DaySearch) -> str:
    similarity = routine_similarity(raw, search.closest(raw))
    return "none" if similarity is None else f"**{similarity:.2f}**"
