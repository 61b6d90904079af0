"""Estimates with their intervals, by group."""

from collections.abc import Sequence

import streamlit as st

from core.questions.estimates import Estimate
from core.questions.groups import EVERYONE
from core.questions.questions import Questions
from core.questions.wording import estimate_label, estimate_text

from .text import plain, text_table


def estimates_view(estimates: Sequence[Estimate], questions: Questions) -> None:
    """Each mean for everyone and each declared category, and their differences. The rest is behind a fold."""
    means = {(each.group, each.measure): each for each in estimates if each.statistic in ("mean", "difference")}
    groups = [EVERYONE, *dict.fromkeys(name for pair in questions.groups.compared for name in pair)]
    groups += [f"{first} - {second}" for first, second in questions.groups.compared]
    rows = [
        [plain(group_label(group)), *(_cell(means[group, name], questions) for name in questions.names)]
        for group in groups
    ]
    text_table(["Mean (95% interval)", *(measure.label for measure in questions.measures)], rows)
    with st.expander("Every figure"):
        every = [[plain(group_label(e.group)), estimate_label(e), _cell(e, questions)] for e in estimates]
        text_table(["Group", "Figure", "Value (95% interval)"], every)


def group_label(group: str) -> str:
    return "Everyone" if group == EVERYONE else group.replace("=", ": ", 1) if " - " not in group else _minus(group)


def _minus(difference: str) -> str:
    column = difference.partition("=")[0]
    return difference.removeprefix(f"{column}=").replace(f" - {column}=", " minus ")


def _cell(estimate: Estimate, questions: Questions) -> str:
    """A difference whose interval leaves out 0 is bold."""
    text = estimate_text(estimate, questions)
    return f"**{text}**" if estimate.statistic == "difference" and not estimate.low <= 0 <= estimate.high else text
