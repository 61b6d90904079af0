"""How precise answers are, or will be."""

from collections.abc import Sequence

import streamlit as st

from core.questions.checks import Check
from core.questions.planner import promised
from core.questions.request import Request
from core.questions.wording import check_label, precision, shortfalls
from core.text import counted

from .text import plain, text_table

_OBSTACLES = {"people": "too few people", "noise": "noise", "bounds": "the bounds", "outliers": "people far out"}


def planner_panel(request: Request, people: int, epsilon: float) -> None:
    """Show the precision to expect. It uses the true number of people, so it is for the steward alone."""
    st.markdown(f"**To expect from {counted(people, 'person', 'people')}**")
    show_checks(promised(request, max(people, 1), epsilon))


def show_checks(checks: Sequence[Check], *, folded: bool = False) -> None:
    """Show a table with a row for each question and a column for each grouping, and why any is not answered."""
    rows: dict[str, dict[str, str]] = {}
    for each in checks:
        cell = plain(precision(each))
        if not each["answered"]:
            cell = f":red[✗ {cell}]"
        elif each["needed"]:
            cell = f":green[✓] {cell}"
        row = rows.setdefault(check_label(each), {"Question": plain(check_label(each))})
        row[f"By {plain(each['column'])}" if each["column"] else "Everyone"] = cell
    heads = list(dict.fromkeys(head for row in rows.values() for head in row))
    found = {each.get("obstacle") for each in checks if not each["answered"]}
    obstacles = " and ".join(words for name, words in _OBSTACLES.items() if name in found)
    table = st.container()
    if found or folded:
        fold = st.expander(f"In the way: {obstacles}" if obstacles else "Each question")
        table = fold.container() if folded else table
        fold.caption("  \n".join(map(plain, shortfalls(checks))))
    with table:
        text_table(heads, ([row.get(head, "") for head in heads] for row in rows.values()))
