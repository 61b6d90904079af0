"""Choosing a figure, drawing its panels, and opening the run behind a click."""

from dataclasses import replace

import streamlit as st

from core.charts.comparison import FIGURES, columns_for
from core.charts.comparison.view import MOST_INDIVIDUALS, PICK, View, picked
from core.comparisons.comparison import Comparison

from ..shell import choices
from ..shell.session import Session
from ..widgets import setting_controls
from ..widgets.charts import draw
from ..widgets.text import plain
from .links import open_page

_MEDIAN, _EACH = "median", "each"


def figure_controls(session: Session, comparison: Comparison) -> tuple[str, dict[int, str]]:
    """Draw the controls, and return the chosen figure's name and the individuals to show in it."""
    which, who, pif, weight = st.columns([4, 3, 3, 3], vertical_alignment="center", gap="medium")
    usual_figure = list(FIGURES).index("tu-boxes")
    name = which.selectbox(
        "Figure", FIGURES, usual_figure, lambda name: FIGURES[name].label, **choices.own_view("figure")
    )
    people = (
        comparison.selections[False].people
        if False in comparison.selections
        else comparison.selections[True].people[:1]
    )
    columns = {person: column for column, person in enumerate(people)}
    # In the session's order: while concealing, the order of the ids must not show either.
    labels = {code: session.label(person) for code, person in session.ids.items() if person in columns}
    each = "Each individual" if len(labels) <= MOST_INDIVIDUALS else f"The first {MOST_INDIVIDUALS}"
    options = {_EACH: each} | labels if name == "raw-day" else {_MEDIAN: "The median person", _EACH: each} | labels
    usual = _EACH if name == "raw-day" or (FIGURES[name].people == _EACH and len(labels) <= 4) else _MEDIAN
    fixed = FIGURES[name].people == "none"
    if fixed:
        options, usual = {_MEDIAN: "The median person"}, _MEDIAN
    with who:
        chosen = choices.pick("Individual", "individual", options, usual, disabled=fixed)
    with pif:
        setting_controls.pif_control()
    with weight:
        setting_controls.weight_control()
    codes = {_MEDIAN: [], _EACH: list(labels)[:MOST_INDIVIDUALS]}.get(chosen, [chosen])
    return name, {columns[session.ids[code]]: labels[code] for code in codes}


def draw_panels(session: Session, comparison: Comparison, name: str, view: View) -> None:
    kind, raw = FIGURES[name], name == "raw-day"
    if raw and session.concealing:
        st.info("Presenter mode hides raw curves of real data. To show one, choose the simulated sample.")
        return
    if not (panels := kind.panels(view)):
        st.info(kind.when_empty)
        return
    across = columns_for(panels)
    for number, panel in enumerate(panels):
        if number % across == 0:
            cells = st.columns(across, gap="medium")
        with cells[number % across], st.container(gap=None):
            if panel.title:
                st.markdown(f"**{plain(panel.title)}**")
            clicks = {} if raw else {"on_select": "rerun", "selection_mode": PICK}
            event = draw(panel.figure, alt=kind.label, key=f"{name}_{number}", **clicks)
        if not raw and (points := event["selection"].get(PICK)):
            _open_run(session, comparison, view, points[0].get(PICK), panel.column)
    ringed = any(len(panel.figure.tables.get("chosen", ())) for panel in panels)
    ring = " The red ring is the recommendation." if ringed else ""
    click = "" if raw else " Click a point to open its run in Explore."
    st.caption(f"{kind.caption}{ring}{click}")


def _open_run(session: Session, comparison: Comparison, view: View, text: str | None, column: int | None) -> None:
    if not text:  # a click on a line or a box, which stands for no one run
        return
    name, epsilon, seed = picked(text)
    setting = next(each for each in comparison.design.generators if each.generator.name == name)
    person = None if column is None else list(view.results.raw)[column]
    open_page("explore", session, comparison, replace(setting, epsilon=epsilon), seed=seed, person=person)
