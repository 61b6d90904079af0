import calendar
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.datasets import Datasets
from core.importing.parsing.cells import texts
from core.importing.parsing.time_text import parse_times
from tests.support.exports import load, notes, times

LAYOUTS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y/%m/%dT%H:%M:%S.%f",
    "%-m/%-d/%Y %-I:%M:%S %p",
    "%m/%d/%y %H:%M:%S",
    "%d.%m.%Y, %H.%M.%S",
    "%d-%b-%y %I:%M:%S%p",
    "%a, %B %-d, %Y at %-I:%M:%S\u202f%p",
    "%Y%m%dT%H%M%S",
]
moments = st.datetimes(datetime(1970, 1, 1), datetime(2068, 12, 31))


@given(st.lists(st.tuples(moments, st.sampled_from(LAYOUTS)), min_size=1))
def test_the_fast_parser_agrees_with_the_calendar(cases):
    cells = texts(["padding", *(moment.strftime(layout) for moment, layout in cases)])[1:]
    assert parse_times(cells).second.tolist() == [calendar.timegm(moment.timetuple()) for moment, _ in cases]


@pytest.mark.parametrize(
    "cell",
    [
        "2023-02-29 10:00",
        "2024-13-01 10:00",
        "2024-01-31 25:00",
        "2024-01-31 10:60",
        "2024-01-31 13:00 AM",
        "05:09.0",
        "",
    ],
)
def test_a_time_that_does_not_exist_is_not_rolled_over(cell):
    assert parse_times(texts([cell, "2024-02-29 10:00"])).usable.tolist() == [False, True]


@pytest.mark.parametrize(
    "cell",
    [
        "45322.586910",
        "1706709909",
        "1706709909.8",
        "1706709909123",
        "1706709909123456",
        '"1,706,709,909"',
        "20240131140509",
    ],
)
def test_times_as_numbers(cell):
    assert times(load(f"time,hr\n{cell},70\n")) == ["2024-01-31 14:05:09"]


def test_epochs_are_utc_and_unix_min_is_the_wall_clock():
    assert times(load("time,hr\n1706709900,70\n", timezone="europe/berlin")) == ["2024-01-31 15:05:00"]
    assert times(load("Unix_Min,Rate\n28445165,70\n", timezone="Europe/Berlin")) == ["2024-01-31 14:05:00"]


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe"])
@pytest.mark.parametrize("offsets", [False, True])
def test_a_year_with_both_changes_of_the_clocks_loses_no_reading(zone, offsets):
    instants = [datetime(2024, 1, 1, 0, 0, 7, tzinfo=UTC) + timedelta(minutes=30 * step) for step in range(17_568)]
    local = [instant.astimezone(ZoneInfo(zone)) for instant in instants]
    table = "time,hr\n" + "".join(f"{moment.isoformat()},60\n" for moment in (local if offsets else instants))
    imported = load(table, timezone="Asia/Tokyo" if offsets else zone)
    assert imported.readings.second.tolist() == sorted(calendar.timegm(moment.timetuple()) for moment in local)
    assert "Nothing was dropped" in notes(imported)


def test_londons_winter_offset_is_an_offset():
    table = "time,hr\n2024-03-31T00:30:00+00:00,60\n2024-03-31T02:30:00+01:00,60\n"
    assert times(load(table, timezone="Asia/Tokyo")) == ["2024-03-31 00:30:00", "2024-03-31 02:30:00"]


def test_a_dataset_knows_whether_anybodys_clock_is_unknown(workspace):
    datasets, table = Datasets(workspace), "id,time,hr\na,2024-01-31 10:00,70\n"
    assert not load(table).store(datasets, "local").clock_unknown
    table += "b,1706709900,70\n"
    unknown = load(table).store(datasets, "epoch")
    assert unknown.clock_unknown
    path = unknown.folder / "dataset.json"  # as earlier versions wrote it
    path.write_text(path.read_text().replace("clock_unknown", "unused"))
    assert datasets.get(unknown.hash).clock_unknown
    stated = load(table, timezone="UTC").store(datasets, "stated")
    assert (stated.hash, stated.clock_unknown) == (unknown.hash, False)
