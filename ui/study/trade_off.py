"""What each ε buys and risks: one picture, and the options under it. Setting and the board's slides share them."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.charts.trade_off import trade_off
from core.questions.checks import resolved
from core.questions.options import Option
from core.questions.planner import promised
from core.questions.request import Request
from core.questions.wording import question_label

from ..shell import choices
from ..widgets.charts import draw
from ..widgets.text import plain


def show_trade_off(request: Request, people: int, limit: float, chosen: float | None, *, height: int) -> None:
    """Chart one question: at first the hardest that the raw data could answer, since that one decides ε."""
    checks = promised(request, people, limit)

    def hardness(place: int) -> tuple[bool, float]:
        check = checks[place]
        return check.get("obstacle") != "people", (resolved(check) or 1e9) / (check["needed"] or 1e9)

    labels = dict(enumerate(map(question_label, checks)))
    hardest = max(labels, key=hardness)
    question = choices.pick("Question", "charted", labels, hardest, label_visibility="collapsed", width=340)
    figure = trade_off(request, people, question, limit=limit, chosen=chosen, height=height)
    draw(figure, alt="As ε grows, smaller differences can be found, and more guesses on who took part can be right.")


def show_options(found: Sequence[Option], asked: Request, chosen: float | None, act: Callable[[Option], None]) -> None:
    """Draw the options side by side. `act` draws the button of each one that is not chosen."""
    for column, option in zip(st.columns(len(found)), found, strict=True):
        with column.container(border=True, height="stretch", gap="xsmall"):
            warning = " :red-badge[above the limit]" if option.above_limit else ""
            st.markdown(f"**{plain(option.title)}: ε&nbsp;{option.epsilon:g}**{warning}")
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(f"{option.learnt(asked)}; {option.risked}% right guesses.", width="stretch")
                if (option.request, option.epsilon) == (asked, chosen):
                    st.badge("Chosen", color="green")
                else:
                    act(option)
