"""Keeping users' text as text."""

import re
from collections.abc import Iterable, Sequence

import streamlit as st

from core.text import for_page

# Only what Markdown could act on: screen readers are given a widget's label as written, backslashes included.
_MARKUP = re.compile(
    r"""[\\`*\[\]{}<>~$&|#!@]
    | (?<![a-zA-Z0-9])_ | _(?![a-zA-Z0-9])  # emphasis, which never starts or ends within a word
    | :(?!\ )                               # a colour, an icon, an emoji or a link
    | (?<=www)\.                            # a link
    | ^[-+=]                                # a list, a rule or a heading's underline
    """,
    re.VERBOSE | re.IGNORECASE,
)


def plain(text: object) -> str:
    """Escape text for a label, caption or alert. These render Markdown, so ids, file names and typed text need it."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(for_page(str(text)).split()))
    escaped = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)  # a numbered list
    # Links, icons and emoji are also found after escapes are resolved; an invisible joiner breaks them up.
    return re.sub(r"(\\:(?=\S)(?!\d\d\b)|\\@|(?i:www)(?=\\\.))", "\\1\u2060", escaped)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def text_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table that screen readers can read. Its cells are Markdown."""
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)))
