"""The table of people: how it matches, which columns are kept, and the groups that the steward declares."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from core.data.datasets import Dataset
from core.data.numbers import has_ambiguous_comma, number
from core.data.readings import About
from core.errors import InputError
from core.importing.importer import AmbiguityError, Imported
from core.importing.people.match import MISSING, Match, category_sizes, id_column, match_people
from core.importing.people.table import PeopleTable, read_people
from core.importing.tables.time_columns import cell_kind
from core.questions.columns import DATES, OTHER, Column, Range
from core.questions.groups import Groups, declared_columns
from core.text import listed

from ..shell.guard import messages
from ..shell.navigation import go_to
from ..shell.session import Session, choose_dataset
from ..widgets.text import bullets, plain
from .adding import drop_uploads, uploader

_EDITING = "groups_being_edited"  # the hash of their dataset
_SUFFIX = ", with groups"
_TABLE = "To compare groups, add a table with one row a person"
_COLUMNS_AT_ONCE = 6
_VALUES_SHOWN = 4
_CELLS_JUDGED = 50


def groups_panel(session: Session) -> None:
    """Show the declared groups with their sizes, and the way to edit them. Presenter mode hides real ones."""
    dataset = session.dataset
    if session.concealing:
        if dataset.about:
            st.caption("The table of people is hidden in presenter mode.")
        return
    if not (dataset.about or dataset.is_sample or session.presenting):
        uploader(_TABLE, "people", on_change=lambda: st.session_state.update({_EDITING: dataset.hash}))
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        label = "Change the groups" if dataset.groups else "Declare the groups"
        label = label if dataset.about else "Add a table of people"
        meaning = "To compare groups, such as by diagnosis, sex or age."
        if st.button(label, icon=":material/group_add:", help=meaning, disabled=session.presenting):
            st.session_state[_EDITING] = dataset.hash
            st.rerun()
        columns = declared_columns(dataset.groups)
        st.markdown("  \n".join(_sizes(column.name, column, dataset.about, dataset.people) for column in columns))


def _sizes(title: str, column: Column, about: About, people: Sequence[str]) -> str:
    sizes = category_sizes(column, about, people).items()
    return f"**{plain(title)}:** " + " · ".join(
        f"{plain(name)} ({n:,})" for name, n in sizes if n or name not in (OTHER, MISSING)
    )


def edit_groups(session: Session) -> bool:
    """Draw the editor of groups if it is open. Returns whether it is, since it then fills the page."""
    if st.session_state.get(_EDITING) != session.dataset.hash or session.presenting:
        if st.session_state.get(_EDITING):
            _close()
        return False
    st.subheader("Which groups should be compared?", anchor=False)
    left, right = st.columns([2, 3], gap="large")
    found, chosen, complete = None, None, False
    with left, messages(session):
        if found := _matched_table(session.dataset):
            with right, messages(session):
                chosen = _declare(session.dataset, *found)
                complete = True
    with right, messages(session), st.container(horizontal=True):
        keep = st.button("Keep these groups and go on", type="primary", icon=":material/arrow_forward:")
        st.button("Cancel", icon=":material/close:", on_click=_close, key="cancel_groups")
    if keep and (complete or not found):  # else a message already says what is missing
        with right, messages(session):
            if not chosen:
                raise InputError("No groups are declared. Type a column's categories, cut points or range, or cancel.")
            _store(session, *chosen)
    return True


def _matched_table(dataset: Dataset) -> tuple[PeopleTable, str] | None:
    """The table and its column of ids, after showing how they fit the readings."""
    files = uploader(_TABLE, "people")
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
    if findings := list(match.findings()):
        with st.expander("How the ids matched", bool(match.without_row)):
            st.markdown(bullets(map(plain, findings)))
            if match.unused_ids:
                st.caption(f"Without readings: {plain(listed(match.unused_ids))}.")
    return table, ids


def _declare(dataset: Dataset, table: PeopleTable, ids: str) -> tuple[Match, list[Column]] | None:
    """Ask which columns to keep, and how to group them. Nothing is filled in: that would publish real cells."""
    earlier = declared_columns(dataset.groups)
    offered = [name for name in table.columns if name != ids]
    before = {name: column for name in offered for column in earlier if column.is_named(name)}
    st.markdown("Declare them as the study's plan names them: they are published. Columns left empty are never stored.")
    if len(offered) > _COLUMNS_AT_ONCE:
        offered = st.multiselect("Columns", offered, list(before), placeholder="Such as diagnosis, sex or age")
    kept: dict[str, Column] = {}
    findings = {}  # under each box, filled once the decimal mark is known
    for name in offered:
        if column := _column_control(table, name, before.get(name)):
            kept[name], findings[name] = column, st.container()
    if not kept:
        return None
    columns = list(kept.values())
    Groups.of(column.text for column in columns if column.makes_groups)  # refuses too many
    match = _settled(match_people(table, dataset.people, ids, list(kept)), columns)
    for name, column in kept.items():
        findings[name].caption(_sizes("People", column, match.about, match.people))
        for warning in match.warnings(column):
            findings[name].warning(plain(warning), icon=":material/group:")
    return match, columns


def _settled(match: Match, columns: Sequence[Column]) -> Match:
    """Asks for the decimal mark and the order of day and month, where cells leave them open."""
    answers: dict[str, str] = {}
    while True:
        try:
            return match.settled(columns, answers.get("decimal_mark"), answers.get("date_order"))
        except AmbiguityError as error:
            asked = error.ambiguity
        if not (answer := st.radio(plain(asked.text), asked.choices, None, asked.choices.__getitem__)):
            raise InputError("Answer that to see the groups and go on.")
        answers[asked.option] = answer


def _column_control(table: PeopleTable, name: str, before: Column | None) -> Column | None:
    held = Counter(filter(None, (row[table.columns.index(name)].strip() for row in table.rows)))
    figures = [cell for cell in held if math.isfinite(number(cell))]
    dates = [cell for cell in list(held)[:_CELLS_JUDGED] if cell_kind(cell) in ("date", "text")]
    if before.is_date if before else 2 * len(dates) > min(len(held), _CELLS_JUDGED):
        keep = st.checkbox(f"{plain(name)}: keep these dates, to count a change from", bool(before))
        return Column.of(name, DATES) if keep else None
    cuts = not before.values if before else len(figures) > max(5, len(held) / 2)
    hint = f"Holds {listed((value[:20] for value, _ in held.most_common()), _VALUES_SHOWN)}"
    if cuts and figures and not any(map(has_ambiguous_comma, figures)):
        hint = f"Runs from {min(map(number, figures)):g} to {max(map(number, figures)):g}"
    left, right = st.columns([3, 2]) if cuts else (st.container(), st.container())
    typed = left.text_input(
        f"{plain(name)}: {'cut points' if cuts else 'categories'}, with commas",
        ", ".join(before.entries) if before else "",
        placeholder=hint,
    ).strip()
    if not (cuts or typed.startswith("cut:")):
        return Column.of(name, typed) if typed else None
    possible = right.text_input(
        f"{plain(name)}: possible range",
        before.range.text if before and before.range else "",
        placeholder="Optional, as low:high",
        help="Such as 18:110 for an age. With a range, the figure itself can be asked about or adjusted for. A value "
        "outside it, such as 999, is missing. It is published, so give round limits of what is humanly possible, "
        "not your table's lowest and highest value.",
    ).strip()
    parts = [Range.parse(name, possible).text] if possible else []
    parts += [f"cut:{typed.removeprefix('cut:')}"] if typed else []
    return Column.of(name, ",".join(parts)) if parts else None


def _store(session: Session, match: Match, columns: Sequence[Column]) -> None:
    """Store the groups as a new dataset and go on. The old dataset stays, since a study may be using it."""
    if open_columns := [column.name for column in columns if match.codes(column)]:
        raise InputError(f"Give the possible range of {listed(open_columns)} first, so that no code counts as a value.")
    dataset = session.dataset
    earlier = Imported(
        batched=dataset.checked(),
        notes=dataset.notes,
        ids_from_file_names=dataset.ids_from_file_names,
        reading_choices=dataset.reading_choices,
        clock_unknown=dataset.clock_unknown,
    )
    name = session.runs.datasets.free_name(dataset.name.partition(_SUFFIX)[0][:56] + _SUFFIX)
    choose_dataset(earlier.with_people(match, columns).store(session.runs.datasets, name, simulated=dataset.simulated))
    _close()
    go_to("request")


def _close() -> None:
    del st.session_state[_EDITING]
    drop_uploads()
