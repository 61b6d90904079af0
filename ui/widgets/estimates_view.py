"""Estimates with their intervals, by group."""

from collections.abc import Sequence

import streamlit as st

from core.questions.estimates import Estimate
from core.questions.groups import EVERYONE, category_groups, compared
from core.questions.request import Request
from core.questions.wording import estimate_text, group_label

from .text import plain, text_table


def estimates_view(estimates: Sequence[Estimate], request: Request) -> None:
    """What was asked, for everyone and each declared category, with differences. The rest is behind a fold."""
    found, grouping = {(each.measure, each.statistic, each.group): each for each in estimates}, request.grouping
    groups = [EVERYONE, *(name for each in grouping.columns for name in (*category_groups(each), *compared(each)))]
    if by_group := [each for each in request.questions if each.compares_groups]:
        rows = [
            [
                plain(group_label(group, grouping)),
                *(
                    _cell(
                        found.get((each.measure, each.statistics[0], group)) or found[each.measure, "difference", group]
                    )
                    for each in by_group
                ),
            ]
            for group in groups
        ]
        text_table(["Estimate (95% interval)", *(plain(each.label) for each in by_group)], rows)
    others = [each for each in request.questions if not each.compares_groups]
    if figures := [found[each.measure, statistic, EVERYONE] for each in others for statistic in each.statistics]:
        text_table(["Figure", "Estimate (95% interval)"], ([plain(each.label), _cell(each)] for each in figures))
    with st.expander("Every figure"):
        every = [[plain(group_label(each.group, grouping)), plain(each.label), _cell(each)] for each in estimates]
        text_table(["Group", "Figure", "Value (95% interval)"], every)


def _cell(estimate: Estimate) -> str:
    """An estimate as Markdown. A difference whose interval leaves out 0 is bold."""
    text = plain(estimate_text(estimate))
    return f"**{text}**" if estimate.statistic == "difference" and not estimate.low <= 0 <= estimate.high else text
