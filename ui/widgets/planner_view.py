"""The planner, both ways: how precise the answers will be at this ε, and what a wished precision takes."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import streamlit as st

from core.errors import InputError
from core.questions.planner import Precision, forecast, parse_wishes
from core.questions.questions import Questions
from core.questions.wording import margin_text, precision_text, wish_text
from core.text import counted

from ..shell import choices
from .text import plain, text_table

_WIDEST_WISH = 1440.0


def planner_panel(questions: Questions, people: int, epsilon: float) -> None:
    """It reads no data."""
    precision_table(questions, people, epsilon)
    st.markdown("**How precise must an answer be?**")
    if wishes := wish_controls(questions):
        st.info(wish_text(questions, max(people, 1), epsilon, wishes), icon=":material/straighten:")


def precision_table(questions: Questions, people: int, epsilon: float) -> None:
    found = forecast(questions, max(people, 1), epsilon)
    groups = [f"By {plain(column.name)}" for column in questions.groups.columns]
    rows = [[each.label, *(_cell(p) for p in found if p.measure == each)] for each in questions.measures]
    text_table(["Expected precision", counted(people, "person", "people"), *groups], rows)
    notes = [plain(precision_text(each)) for each in found if not each.says_nothing]
    st.caption("In brackets: the raw data's own precision.", help="\n\n".join(notes) or None)
    if clipped := [each.measure.label.lower() for each in found if not each.column and each.clipping]:
        st.caption(f"With this many people, widen the bounds of {', '.join(clipped)}.")


def _cell(precision: Precision) -> str:
    if precision.says_nothing:
        return ":orange[Too few people]"
    raw = margin_text(precision.sampling_alone, precision.measure).split()[0]
    return f"**{margin_text(precision.within, precision.measure)}** ({raw})"


def chosen_wishes(questions: Questions) -> dict[str, float]:
    """Half-widths by measure, as the planner takes them."""
    with suppress(InputError):
        wishes = parse_wishes(filter(None, [choices.get("within")]))
        return {name: wish for name, wish in wishes.items() if name in questions.names and 0 < wish <= _WIDEST_WISH}
    return {}


def choose_wishes(wishes: Mapping[str, float]) -> None:
    choices.put(within=_wishes_text(wishes))


def wish_controls(questions: Questions) -> dict[str, float]:
    """A box for each measure; an empty one is no wish."""

    def changed(name: str, wish: float | None) -> str | None:
        return _wishes_text(chosen_wishes(questions) | {name: wish or math.nan})

    wishes = chosen_wishes(questions)
    with st.container(horizontal=True):
        for measure in questions.measures:
            name = measure.name
            st.number_input(
                f"{measure.label} (± {measure.unit})",
                0.0,
                _WIDEST_WISH,
                step=1.0,
                format="%g",
                placeholder="Any",
                width=150,
                **choices.bound("within", wishes.get(name), encode=partial(changed, name), scope=name),
            )
    return wishes


def _wishes_text(wishes: Mapping[str, float]) -> str | None:
    return ",".join(f"{name}={wish:g}" for name, wish in wishes.items() if wish > 0) or None
