"""What the page asks when a file leaves something open. Each gives the answer, if any."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
import streamlit as st

from core.importing.importer import AmbiguityError, ReadOptions
from core.importing.parsing.zones import zone_names
from core.importing.report import PEOPLE_TABLE_HINT
from core.studies.withdrawal.returning import Returned
from core.text import counted

from ..widgets.text import plain

_LAST_ZONE, _FIRST_TABLE = "import_last_zone", "import_first_table"
_PREVIEW_COLUMNS = 30
_FILES_ONE_BY_ONE = 200


def zone_control(key: str, default: str | None, placeholder: str) -> str | None:
    zones = ["UTC", *(name for name in zone_names().values() if "/" in name and not name.startswith("Etc/"))]
    return st.selectbox(
        "The wearers' time zone",
        zones,
        index=zones.index(default) if default in zones else None,
        format_func=lambda zone: zone.replace("_", " "),
        placeholder=placeholder,
        key=key,
        help="Used for times in UTC and for Apple Health. Any other file that gives its own offset keeps it.",
    )


def ask_zone(options: ReadOptions) -> ReadOptions | None:
    st.subheader("Where did the wearers live?", anchor=False)
    st.write("Some times are in UTC or from Apple Health. A daily routine shows only on the wearer's own clock.")
    zone = zone_control("zone_answer", st.session_state.get(_LAST_ZONE), "Type a city, such as Berlin, or UTC")
    st.session_state[_LAST_ZONE] = zone
    return replace(options, timezone=zone) if zone else None


def ask_to_settle(error: AmbiguityError, options: ReadOptions) -> ReadOptions | None:
    ambiguity = error.ambiguity
    st.subheader(plain(ambiguity.text), anchor=False)
    st.caption(f"In {plain(error.file)}. The answer also holds for the other files that leave this open.")
    if ambiguity.option == "rate_column":
        st.caption(plain(PEOPLE_TABLE_HINT))
    if ambiguity.preview:
        names, *rows = (row[:_PREVIEW_COLUMNS] for row in ambiguity.preview)
        st.dataframe(pd.DataFrame([[cell[:60] for cell in row] for row in rows], columns=names), hide_index=True)
    answer = st.radio(
        "Answer",
        ambiguity.choices,
        index=None,
        format_func=lambda choice: plain(ambiguity.choices[choice]),
        label_visibility="collapsed",
        key=f"answer_{hash((error.file, ambiguity.option, options))}",
    )
    return None if answer is None else options.answered(ambiguity.option, answer)


def ask_people(proposed: Mapping[str, str]) -> dict[str, str]:
    """Ask whose each file is. With very many files, those of one folder and one person share a row."""
    st.subheader("Which files make which person?", anchor=False)
    st.write(
        "These files name nobody, so the ids come from their paths. Give all of one person's files the same id: "
        "a person with two ids would get two budgets. Double-click an id to change it."
    )
    rows: dict[tuple[str, str], list[str]] = {}
    for file, person in proposed.items():
        shown = file if len(proposed) <= _FILES_ONE_BY_ONE else f"{file.rpartition('/')[0]}/…"
        rows.setdefault((shown, person), []).append(file)
    table = pd.DataFrame(list(rows), columns=["File", "Person"])
    # While the editor is on screen it holds the corrections itself, and a changed table would start it anew.
    key = f"people_{hash(tuple(map(tuple, rows.values())))}"
    if key not in st.session_state:
        st.session_state[_FIRST_TABLE] = table
    edited = st.data_editor(st.session_state[_FIRST_TABLE], disabled=["File"], hide_index=True, key=key)
    names = [name.strip() for name in edited["Person"].fillna("")]
    found = f"{counted(len(proposed), 'file')} of {counted(len(set(names)), 'person', 'people')}"
    st.caption(f"{found}. Nothing is stored yet." if all(names) else "Every file needs a person.")
    return {file: name for files, name in zip(rows.values(), names, strict=True) for file in files}


def ask_withdrawn(found: Mapping[str, Returned]) -> dict[str, Returned]:
    """Ask which withdrawn people to leave out. One can be kept only if the id alone matches, not the readings."""
    st.subheader("These files hold someone who withdrew", anchor=False)
    st.write("Nothing is stored yet. Leave them out, and only the others are stored.")
    left_out = {}
    for person, returned in found.items():
        label = f"**{plain(person)}** withdrew from {plain(returned.study_name)}"
        if returned.same_readings:
            st.markdown(f"{label}. These are their readings.")
        if returned.same_readings or st.checkbox(
            f"{label}. Only the id matches: untick if this is someone else.", True
        ):
            left_out[person] = returned
    return left_out
