"""The table of people: how it matches, which columns are kept, and the groups that the steward declares."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from core.data.datasets import Dataset
from core.data.numbers import number
from core.data.readings import About
from core.errors import InputError
from core.importing.importer import Imported
from core.importing.people.match import Match, category_sizes, id_column, match_people
from core.importing.people.table import PeopleTable, read_people
from core.questions.groups import OTHER, Column, Groups
from core.text import listed

from ..shell.guard import messages
from ..shell.session import Session, choose_dataset
from ..widgets.text import bullets, plain
from .adding import drop_uploads, uploader

_EDITING = "groups_being_edited"  # the hash of their dataset
_SUFFIX = ", with groups"
_CATEGORIES, _CUTS = "Categories", "Cut points"
_MOST_OFFERED = 50


def groups_panel(session: Session) -> None:
    """The declared groups with their sizes, and the way to the editor. An audience sees neither."""
    dataset = session.dataset
    if session.concealing:
        if dataset.about:
            st.caption("The table of people is hidden in presenter mode.")
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        label = "Change the groups" if dataset.about else "Add a table of people"
        meaning = "To compare groups, such as by diagnosis, sex or age."
        if st.button(label, icon=":material/group_add:", help=meaning, disabled=session.presenting):
            st.session_state[_EDITING] = dataset.hash
            st.rerun()
        columns = Groups.parse(dataset.groups).columns
        st.markdown("  \n".join(_sizes(column.name, column, dataset.about, dataset.people) for column in columns))


def _sizes(title: str, column: Column, about: About, people: Sequence[str]) -> str:
    sizes = category_sizes(column, about, people).items()
    return f"**{plain(title)}:** " + " · ".join(f"{plain(name)} ({n:,})" for name, n in sizes if n or name != OTHER)


def edit_groups(session: Session) -> bool:
    """False unless the editor is open, and so takes the page."""
    if st.session_state.get(_EDITING) != session.dataset.hash or session.presenting:
        if st.session_state.get(_EDITING):
            _close()
        return False
    st.subheader(f"Who are the people of {plain(session.dataset.name)}?", anchor=False)
    left, right = st.columns([2, 3], gap="large")
    chosen = None
    with left, messages(session):
        if found := _matched_table(session.dataset):
            with right, messages(session):
                chosen = _declare(session.dataset, *found)
    with left, messages(session), st.container(horizontal=True):
        if st.button("Keep these groups", type="primary", disabled=chosen is None) and chosen:
            _store(session, *chosen)
        st.button("Cancel", icon=":material/close:", on_click=_close, key="cancel_groups")
    return True


def _matched_table(dataset: Dataset) -> tuple[PeopleTable, str] | None:
    """The table and its column of ids, after showing how they fit the readings."""
    files = uploader("A table with one row a person, as CSV or Excel", "people")
    if not files and not dataset.about:
        st.caption("It needs a column with the ids of the readings. The file itself is not stored.")
        return None
    if not files:
        st.caption("These are the columns that were kept. To choose others, add the table again.")
        table = PeopleTable.of(dataset.about)
        return table, table.columns[0]
    table, proposed = read_people(files[0]), None
    with suppress(InputError):
        proposed = table.columns.index(id_column(table, dataset.people))
    ids = st.selectbox("Column of ids", table.columns, index=proposed, placeholder="Choose the column of ids")
    if ids is None:
        return None
    match = match_people(table, dataset.people, ids, [])
    (st.warning if match.without_row else st.success)(plain(match.summary))
    st.markdown(bullets(map(plain, match.findings())))
    if match.unused_ids:
        st.caption(f"Without readings: {plain(listed(match.unused_ids))}.")
    return table, ids


def _declare(dataset: Dataset, table: PeopleTable, ids: str) -> tuple[Match, Groups] | None:
    earlier = {column.name: column for column in Groups.parse(dataset.groups).columns}
    offered = [name for name in table.columns if name != ids]
    kept = st.multiselect(
        "Columns to keep",
        offered,
        [name for name in offered if any(column.is_named(name) for column in earlier.values())],
        placeholder="Such as diagnosis, sex or age",
    )
    st.caption(
        "Other columns are never stored. The categories are published with a release, so take them from the study's "
        f"plan and not from who took part. Whoever fits none goes to '{OTHER}'."
    )
    match, declared = match_people(table, dataset.people, ids, kept), []
    for name in kept:
        with st.container(border=True):
            before = next((column for column in earlier.values() if column.is_named(name)), None)
            declared.append(_column_control(name, match, before))
    if not declared or None in declared:
        return None
    return match, Groups.of(column.text for column in declared if column)


def _column_control(name: str, match: Match, before: Column | None) -> Column | None:
    held = Counter(own[name] for own in match.about.values() if name in own)
    figures = [value for value in map(number, held) if math.isfinite(value)]
    is_figure = bool(before.cuts) if before else len(figures) > max(5, len(held) / 2)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(name)}**", width="stretch")
        kinds, default = (_CATEGORIES, _CUTS), _CUTS if is_figure else _CATEGORIES
        kind = st.segmented_control(
            "Kind", kinds, default=default, required=True, label_visibility="collapsed", key=f"kind_{name}"
        )
    if kind == _CUTS:
        span = f" (the table runs from {min(figures):g} to {max(figures):g})" if figures else ""
        typed = before.text.rpartition(":")[2].replace(",", ", ") if before and before.cuts else ""
        typed = st.text_input(f"Cut points of {plain(name)}{span}", typed, placeholder="Such as 40, 60 or 5.7, 6.5")
        column = Column.parse(f"{name}=cut:{typed}") if typed.strip() else None
    else:
        values = list(before.values) if before else []
        options = list(dict.fromkeys([*values, *sorted(value for value, _ in held.most_common(_MOST_OFFERED))]))
        label, hint = f"Categories of {plain(name)}", "Choose or type each one"
        values = st.multiselect(label, options, values, accept_new_options=True, placeholder=hint)
        if any(mark in value for value in values for mark in ",="):
            raise InputError("A category cannot hold a comma or an equals sign. Rename it in the table.")
        column = Column.parse(f"{name}={','.join(values)}") if values else None
    if column:
        st.markdown(_sizes("People", column, match.about, match.people))
        for warning in match.warnings(column):
            st.warning(plain(warning), icon=":material/group:")
    return column


def _store(session: Session, match: Match, groups: Groups) -> None:
    """Other cells are other content, so they make a dataset beside this one, which a study may be using."""
    dataset = session.dataset
    earlier = Imported(
        readings=dataset.readings(),
        notes=dataset.notes,
        ids_from_file_names=dataset.ids_from_file_names,
        reading_choices=dataset.reading_choices,
    )
    name = dataset.name.removesuffix(_SUFFIX)[:60] + _SUFFIX
    choose_dataset(earlier.with_people(match, groups).store(session.runs.datasets, name, simulated=dataset.simulated))
    _close()
    st.rerun()


def _close() -> None:
    del st.session_state[_EDITING]
    drop_uploads()
