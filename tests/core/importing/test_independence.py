"""The guarantee starts at the file: add any person, and the others' readings are the same or the import is refused."""

import csv
import io
import json
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.importing.importer import Upload
from core.importing.people.match import column_named, id_column, match_people
from core.importing.people.table import read_people
from tests.support.exports import load, load_all, notes, observation, parquet, rows, states, times, workbook, zipped

STRANGER = "P99"
LAYOUTS = [
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %H:%M:07",
    "%Y-%m-%dT%H:%M:00+00:00",
    "%Y-%m-%dT%H:%M:00+01:00",
    "%Y-%m-%dT%H:%M:00Z",
    "%m/%d/%Y %I:%M:00 %p",
    "%d/%m/%Y %H:%M",
    "%m/%d/%y %H:%M",
    "%Y-%m-%d",
    "%H:%M",
    "serial",
    1,
    1000,
    10**9,
]
JUNK = ["", "time", "hr", "id", "n/a", "0", "0.5", "1.7067E+12", "2.02E+09", '"', "resourceType", "a;b;c;d", "x" * 300]


def written(moment, layout):
    second = int((moment - datetime(1970, 1, 1)).total_seconds())
    if layout == "serial":
        return str(second / 86_400 + 25_569)
    return str(second * layout) if isinstance(layout, int) else moment.strftime(layout)


@st.composite
def person(draw, name):
    """(id, time, rate) rows in one layout, around a midnight and with a repeat."""
    layout, day = draw(st.sampled_from(LAYOUTS)), datetime(2024, 1, draw(st.sampled_from([2, 13])))
    rates = draw(st.sampled_from([("70", "71"), ("70,5", "71"), ("70 bpm", "71.5")]))
    return [(name, written(day + timedelta(minutes=step), layout), rates[step > 0]) for step in (-1, 0, 1, 1)]


@st.composite
def stranger(draw):
    cells = st.sampled_from(JUNK)
    junk = st.tuples(st.just(STRANGER), cells, cells | st.just("900"))
    odd_id = st.tuples(st.sampled_from(["x" * 300, "2.02E+09"]), st.just("2024-01-02 10:00"), st.just("70"))
    own = draw(
        st.one_of(
            person(STRANGER), person(STRANGER), st.lists(junk, min_size=1, max_size=2), odd_id.map(lambda row: [row])
        )
    )
    return own * draw(st.sampled_from([1, 1, 600 // len(own)]))  # enough to fill the rows that columns are chosen by


def delimited(header, table, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([header, *table])
    return file.getvalue()


def with_a_second_time(table):
    """The stranger's times are in the other column."""
    return [(n, "", t, r) if n == STRANGER else (n, t, "2024-03-01 08:00", r) for n, t, r in table]


def data_point(name, time, rate):
    body = {"heart_rate": {"value": rate}, "effective_time_frame": {"date_time": time}}
    return {"header": {"user_id": name}, "body": body}


def one_file_each(table):
    names = dict.fromkeys(name[:20] for name, _, _ in table)
    return zipped({f"{n}/a/b/hr.csv": delimited(["time", "hr"], [r[1:] for r in table if r[0] == n]) for n in names})


PLAIN = ["id", "time", "hr"]
WRITERS = {
    "csv": lambda table: delimited(PLAIN, table),
    "unquoted": lambda table: "\n".join(map(";".join, [PLAIN, *table])),
    "fitabase": lambda table: delimited(["Id", "Time", "Value"], table),
    "vague names": lambda table: delimited(["subject", "when", "value"], table, "\t"),
    "two times": lambda table: delimited(["id", "start", "end time", "hr"], with_a_second_time(table)),
    "excel": lambda table: workbook(A=[PLAIN, *table]),
    "parquet": lambda table: parquet(dict(zip(PLAIN, zip(*table, strict=True), strict=True))),
    "json": lambda table: [dict(zip(PLAIN, row, strict=True)) for row in table],
    "fhir": lambda table: "\n".join(json.dumps(observation(t, r, subject=f"Patient/{n}")) for n, t, r in table),
    "open mhealth": lambda table: [data_point(*row) for row in table],
    "zip of folders": one_file_each,
}
# Beside a file that always loads, a table that fails costs its people without the import being refused.
BESIDE = {"other.csv": "id,time,hr\nP01,2024-01-02 00:01:30,90\nP03,2024-01-02 00:01:30,90\n"}


def others(content, options):
    try:
        imported = load_all({"study.dat": content, **BESIDE}, **options)
    except InputError:
        return None
    return [row for row in rows(imported) if row[0] in ("P01", "P02", "P03")]


@pytest.mark.parametrize("writer", WRITERS)
@settings(max_examples=40)
@given(
    first=person("P01"),
    second=person("P02") | st.just([]),
    added=stranger(),
    place=st.sampled_from([0, 0, 2, 8]),
    timezone=st.sampled_from([None, "Asia/Tokyo"]),
    date_order=st.sampled_from([None, "day-first", "month-first"]),
)
def test_an_added_person_changes_nobody_elses_readings(writer, first, second, added, place, **options):
    write, table = WRITERS[writer], first + second
    if (before := others(write(table), options)) is not None:
        assert others(write(table[:place] + added + table[place:]), options) in (before, None)


@st.composite
def activity(draw, name):
    """(id, time, value) rows, in the person's own layout, step and scale."""
    layout, step = draw(st.sampled_from(LAYOUTS[:1] * 8 + LAYOUTS)), draw(st.sampled_from([1, 1, 5, 60]))
    values = draw(st.sampled_from([("0", "9"), ("1.2", "12"), ("12", "30"), ("", "n/a"), ("sedentary", '"')]))
    start = datetime(2024, 1, 2, 10)
    return [(name, written(start + timedelta(minutes=step * n), layout), values[n == 12]) for n in range(14)]


@pytest.mark.parametrize("apart", [True, False])
@settings(max_examples=60)
@given(
    own=activity("P01") | activity("p1"),
    added=st.sampled_from([STRANGER, STRANGER, "P001"]).flatmap(activity) | stranger(),
    column=st.sampled_from(["steps", "METs", "intensity"]),
    first=st.booleans(),
)
def test_an_added_person_changes_nobody_elses_activity(apart, own, added, column, first):
    def read(table):
        names = {"P01", *(name for name, _, _ in table if name != "p1")}
        rates = [(name, f"2024-01-02 10:{minute:02d}", 70) for name in sorted(names) for minute in range(14)]
        if apart:
            files = {"hr.csv": delimited(PLAIN, rates), "a.csv": delimited(["id", "time", column], table)}
        else:
            files = {"hr.csv": delimited([*PLAIN, column], [(n, t, 70, value) for n, t, value in table]), **BESIDE}
        try:
            return states(load_all(files), "P01")
        except InputError:
            return None

    if (before := read(own)) is not None:
        assert read(added + own if first else own + added) in (before, None)


@pytest.mark.parametrize("time", ["time", "date"])
@pytest.mark.parametrize(("column", "minutes", "count"), [("glucose", 15, 96), ("steps", 1440, 3)])
@settings(max_examples=25)
@given(layout=st.sampled_from(LAYOUTS), added=stranger(), first=st.booleans(), separator=st.sampled_from(",;"))
def test_an_added_person_changes_nobody_elses_daily_figures(
    time, column, minutes, count, layout, added, first, separator
):
    def read(table):
        try:
            daily = load_all({"a.csv": delimited(["id", time, column], table, separator), **BESIDE}).readings.daily
        except InputError:
            return None
        own = daily and daily.only(["P02"])
        return [own.day.tolist(), *(each.tolist() for each in own.figures.values())] if own else []

    moments = (datetime(2024, 1, 13) + timedelta(minutes=minutes * step) for step in range(count))
    own = [("P02", written(moment, layout), "100") for moment in moments]
    if (before := read(own)) is not None:
        assert read(added + own if first else own + added) in (before, None)


CELLS = st.sampled_from(["F", "M", "", "1", "01", "2", "patient", "id", "Sex", '"', 'a"', '"a', "a;b;c;d", "a,b"])


@settings(max_examples=400)
@given(
    header=st.sampled_from(["subject,Sex,Note", "Lfd,Sex,Note", "Title\nid,Sex,Note"]),
    own=st.lists(st.tuples(st.sampled_from(["1", "01", "2"]), CELLS, CELLS), min_size=1, max_size=2),
    name=st.sampled_from(["9", "x", "001", "2.02E+09"]),
    cells=st.lists(st.tuples(st.integers(0, 3), CELLS, CELLS), max_size=2),
)
def test_an_added_person_changes_nobody_elses_row(header, own, name, cells):
    def others(table, people):
        try:
            found = read_people(Upload("a.csv", "\n".join([header, *map(",".join, table)]).encode()))
            about = match_people(found, people, id_column(found, people), [column_named(found, "Sex")]).about
        except InputError:
            return None
        return [about.get(person) for person in ("01", "2")]

    joined = list(own)
    for place, *row in cells:
        joined.insert(place, (name, *row))
    if (before := others(own, ("01", "2"))) is not None:
        assert others(joined, ("01", "2", name)) in (before, None)


PATHS = st.lists(st.sampled_from(["ann", "bo", "chest", "north", "P01"]), min_size=1, max_size=3).map("/".join)


@given(own=st.sets(PATHS, min_size=1, max_size=3), added=PATHS, level=st.sampled_from(["folder:2", "file"]))
def test_a_stated_source_of_ids_holds_whatever_folder_is_added(own, added, level):
    def people(paths):
        imported = load_all({f"s/{path}/hr.csv": "time,hr\n2024-01-02 10:00,70" for path in paths}, id_from=level)
        return {file.place: file.person for file in imported.files}

    assert people(own).items() <= people(own | {added}).items()


def test_a_level_of_folders_that_other_paths_decide_is_stored_as_proposed():
    def read(level, *paths):
        imported = load_all({f"s/{path}/hr.csv": "time,hr\n2024-01-02 10:00,70" for path in paths}, id_from=level)
        return imported.readings.ids, "proposed" in imported.reading_choices[-1]

    for level in (None, "folder"):
        assert read(level, "ann/chest", "ann/wrist") == (("chest", "wrist"), True)
        assert read(level, "ann/chest", "ann/wrist", "bo/chest") == (("ann", "bo"), True)
    assert read("folder:2", "ann/chest", "ann/wrist") == (("ann",), False)
    with pytest.raises(InputError, match="fewer than 3 folders"):
        read("folder:3", "ann/chest", "bo")


def test_a_row_with_seconds_does_not_make_the_others_equal_rows_repeats():
    imported = load("id,time,hr\n" + "a,2024-01-31 10:00:00,70\n" * 2 + "b,2024-01-31 10:00:07,80\n" * 2)
    assert [name for name, _, _ in rows(imported)] == ["a", "a", "b"]


def test_one_persons_offset_does_not_keep_the_others_in_utc():
    table = "id,time,hr\na,2024-01-31T10:00:00+00:00,70\nb,2024-01-31T10:00:00+01:00,70"
    assert times(load(table, timezone="Asia/Tokyo")) == ["2024-01-31 19:00:00", "2024-01-31 10:00:00"]


def test_each_cell_has_its_own_unit_of_time():
    cells = ["1706709900", "1706709900000", "45322.586805556", "2024-01-31 14:05"]
    table = "id,time,hr\n" + "".join(f"p{number},{cell},70\n" for number, cell in enumerate(cells))
    assert times(load(table)) == ["2024-01-31 14:05:00"] * 4


def test_a_date_never_overrules_the_stated_order():
    table = "id,time,hr\na,01/02/2024 10:00,70\nb,13/01/2024 10:00,70\n"
    with pytest.raises(InputError, match=r"not month first.*--date-order"):
        load_all({"a.csv": table, **BESIDE}, date_order="month-first")
    imported = load(table + "c,01/14/2024 10:00,70", date_order="month-first")
    assert times(imported) == ["2024-01-02 10:00:00", "2024-01-14 10:00:00"]
    assert "only the other order" in notes(imported)


def test_an_order_proposed_from_the_whole_file_is_shown_and_stored(workspace):
    from core.data.datasets import Datasets

    imported = load("id,time,hr\nann,01/02/2024 10:00,70\nbo,13/01/2024 10:00,70\n")
    choices = imported.store(Datasets(workspace), "study").reading_choices
    assert choices == (
        "Columns: id from 'id', time from 'time', rate from 'hr'.",
        "Dates were read day first, as proposed from the whole file.",
    )


def test_two_stray_quotes_do_not_swallow_the_rows_between_them():
    table = 'id,time,hr,note\nx,2024-01-31 10:00,70,"a\nv,2024-01-31 10:00,80,\nx,2024-01-31 10:01,70,b"\n'
    assert [name for name, _, _ in rows(load(table))] == ["v", "x", "x"]


def test_a_wider_row_of_words_is_not_taken_for_the_header():
    assert rows(load("id,time,hr\nx,hr,time,id\nv,2024-01-31 10:00,80\n")) == [("v", "2024-01-31 10:00:00", 80)]


def test_records_without_an_id_are_not_lost_to_one_that_has_one():
    nameless, named = (data_point(name, "2024-01-31T10:00:00Z", 70) for name in (None, "x"))
    assert load([nameless]).readings.ids == ("P1",)
    with pytest.raises(InputError, match="--person-id"):
        load_all({"P1.json": [nameless, named], **BESIDE})
    assert load([nameless, named], person_id="v").readings.ids == ("v", "x")
    with pytest.raises(InputError, match='--person-column "none"'):
        load("id,time,hr\n,2024-01-31 10:00,70")
    assert load("id,time,hr\n,2024-01-31 10:00,70", person_column=("none",)).readings.ids == ("P1",)


def test_a_stray_quote_before_the_id_gives_nobody_anothers_row():
    table = read_people(Upload("people.csv", b'Diagnosis,Note,Id\nill,"tall,P1\nwell,height 70",P2\n'))
    with pytest.raises(InputError, match="hides the row of 'P1'"):
        match_people(table, ["P1", "P2"], "Id", ["Diagnosis"])


def test_an_added_person_does_not_turn_anothers_values_into_heart_rates():
    own = "".join(f"a,2024-01-31 {minute // 60:02}:{minute % 60:02},{70 * (minute > 520)}\n" for minute in range(700))
    table = f"Id,Timestamp,Value\n{own}"
    assert "a" not in load_all({"site.csv": table, **BESIDE}).readings.ids
    with pytest.raises(InputError, match='--rate-column "Value"'):
        load_all({"site.csv": f"{table}b,2024-01-31 10:00,70\n", **BESIDE})


def test_a_person_whose_first_values_are_odd_is_not_read_only_when_first_in_the_file():
    own = "".join(f"a,2024-01-31 {minute // 60:02}:{minute % 60:02},{70 * (minute > 30)}\n" for minute in range(200))
    with pytest.raises(InputError, match='--rate-column "Value"'):
        load_all({"site.csv": f"Id,Timestamp,Value\n{own}", **BESIDE})
