"""Keeping users' text as text."""

import re
from collections.abc import Iterable, Sequence

import streamlit as st

from core.text import for_page


def plain(text: object) -> str:
    """For any label, caption or alert that holds an id, a file name or typed text: these all render Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(for_page(str(text)).split()))
    # Links, icons and emoji are also found after escapes are resolved; an invisible joiner breaks them up.
    return re.sub(r"(\\:(?=\S)(?!\d\d\b)|\\@|(?i:www)(?=\\\.))", "\\1\u2060", escaped)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def text_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table that screen readers can read. Its cells are Markdown."""
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)))
