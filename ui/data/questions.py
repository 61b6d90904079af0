"""What the page asks when a file leaves something open. Each gives the options with the answer, if any."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.importing.importer import AmbiguityError, ReadOptions
from core.importing.parsing.zones import zone_names

from ..widgets.text import plain

_LAST_ZONE = "import_last_zone"
_PREVIEW_COLUMNS = 30


def zone_control(key: str, default: str | None, placeholder: str) -> str | None:
    zones = ["UTC", *(name for name in zone_names().values() if "/" in name and not name.startswith("Etc/"))]
    return st.selectbox(
        "The wearers' time zone",
        zones,
        index=zones.index(default) if default in zones else None,
        placeholder=placeholder,
        key=key,
        help="Used only for times in UTC. A file that gives its own offset keeps it.",
    )


def ask_zone(options: ReadOptions) -> ReadOptions | None:
    st.subheader("Where did the wearers live?", anchor=False)
    st.write("Some times are in UTC. A daily routine shows only on the wearer's own clock.")
    zone = zone_control("zone_answer", st.session_state.get(_LAST_ZONE), "Type a city, such as Berlin, or UTC")
    st.session_state[_LAST_ZONE] = zone
    return replace(options, timezone=zone) if zone else None


def ask_question(ambiguity: AmbiguityError, options: ReadOptions) -> ReadOptions | None:
    question = ambiguity.question
    st.subheader(plain(question.text), anchor=False)
    st.caption(f"In {plain(ambiguity.file)}. The answer also holds for the other files that leave this open.")
    if question.preview:
        names, *rows = (row[:_PREVIEW_COLUMNS] for row in question.preview)
        st.dataframe(pd.DataFrame([[cell[:60] for cell in row] for row in rows], columns=names), hide_index=True)
    answer = st.radio(
        "Answer",
        question.choices,
        index=None,
        format_func=lambda choice: plain(question.choices[choice]),
        label_visibility="collapsed",
        key=f"answer_{hash((ambiguity.file, question.option, options))}",
    )
    return None if answer is None else options.answered(question.option, answer)
