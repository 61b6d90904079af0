"""Made-up files, each with a trait of real exports that is easy to get wrong."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from core.data.clock import day_text
from core.errors import InputError
from core.importing.importer import AmbiguityError, ReadOptions, read_files
from tests.support.exports import DEVICES, load, load_all, notes, rows, times, workbook, zipped

CASES = Path(__file__).parents[2] / "fixtures" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_bytes())


def case(name):
    return (CASES / name).read_bytes()


@pytest.mark.parametrize("name", EXPECTED)
def test_a_case_gives_its_values(name):
    expected = EXPECTED[name]
    flags = dict(pairwise(expected["flags"]))
    options = ReadOptions(
        timezone=flags.get("--timezone"), rate_column=tuple(filter(None, [flags.get("--rate-column")]))
    )
    imported = read_files([CASES / name], options)
    readings = imported.readings
    for share in ("active", "at_rest"):
        if f"{share}_share" in expected:
            assert getattr(imported.activity, share) == pytest.approx(expected[f"{share}_share"], abs=6e-4)
    assert (len(readings.ids), len(readings)) == (expected["people"], expected["readings"])
    assert readings.rate.mean() == pytest.approx(expected["mean_bpm"], abs=6e-4)
    assert [day_text(readings.day.min()), day_text(readings.day.max())] == [expected["first_day"], expected["last_day"]]


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("garmin_connect_day.json", "2024-03-18 09:00:00"),
        ("health_connect.zip", "2024-03-18 09:00:00"),
        ("polar_247ohr.json", "2024-03-18 09:00:00"),
        ("google_fit_points.json", "2024-03-18 18:00:00"),
    ],
)
def test_a_files_own_offset_goes_before_the_stated_zone(name, first):
    assert times(load(case(name), name, timezone="Asia/Tokyo"))[0] == first


def test_apples_other_season_is_corrected_or_pointed_out():
    export = case("apple_winter_in_summer_export.xml")
    assert times(load(export, timezone="Europe/Berlin"))[0] == "2024-01-15 23:05:00"
    assert any("hour off" in note and "--timezone" in note for note in load(export).notes)
    assert "Asia/Tokyo never has" in notes(load(export, timezone="Asia/Tokyo"))


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("polar_247ohr.json", ["247ohr_2024_03-1f2e-aa.json", "247ohr_2024_04-9c8d-bb.json"]),
        (
            "google_fit_points.json",
            ["raw_com.google.heart_rate.bpm_a.json", "derived_com.google.heart_rate.bpm_b.json"],
        ),
    ],
)
def test_the_files_of_one_export_are_one_person(name, files):
    content = dict.fromkeys(files, case(name))
    assert load(zipped(content), "ann.zip").readings.ids == ("ann",)
    assert len(load_all(content).readings.ids) == 1


def test_columns_that_may_be_people_are_a_question():
    table = "time,ann,bo\n2024-01-31 10:00,70,\n2024-01-31 10:01,71,80\n"
    for unsure in (table, table.replace("ann", "P01")):
        with pytest.raises(AmbiguityError, match='--rate-column "each"'):
            load(unsure)
    read = rows(load(table, rate_column=("each",)))
    assert [(name, rate) for name, _, rate in read] == [("ann", 70), ("ann", 71), ("bo", 80)]


def test_a_bare_date_is_midnight_only_among_the_persons_own_times():
    table = "id,time,hr\na,2024-01-30 23:59,70\na,2024-01-31,71\na,2024-02-05,72\nb,2024-01-31,73\n"
    assert rows(load(table)) == [("a", "2024-01-30 23:59:00", 70), ("a", "2024-01-31 00:00:00", 71)]


BOOK = workbook(A=[["time", "hr"], ["2024-01-31 10:00", 70]])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.fit", bytes(12) + DEVICES["fit"][12:]),
        ("a.fit", DEVICES["fit"][:9]),
        ("a.fit", DEVICES["fit"][:16]),
        ("a.xlsx", BOOK[:900]),
        ("a.xlsx", bytes(40) + BOOK[40:]),
        ("a.xlsx", "not a workbook"),
        ("a.xlsx", BOOK.replace(b"xl/workbook.xml", b"xl/workb00k.xml")),
        ("a.db", b"SQLite format 3\0" + bytes(200)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_among_good_ones_is_called_damaged(name, content):
    imported = load(zipped({name: content, "P1.csv": DEVICES["zepp"]}), "study.zip")
    assert [("damaged" in note, name in note) for note in imported.notes if note.startswith("Not read")] == [
        (True, True)
    ]


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        ("id,time,hr\n" + "x" * 9_000_000 + "\n", "line is longer than 4 MB"),
        ("x" * 9_000_000, "line is longer than 4 MB"),
        ("[" * 5000, "nested over 100 deep"),
        ('{"a":' * 200 + "1" + "}" * 200, "nested over 100 deep"),
        ("<a>" * 5000, "nested over 100 deep"),
        ("<HealthData>" + "<a>" * 5000, "nested over 100 deep"),
    ],
    ids=range(6),
)
def test_a_limit_that_was_passed_is_named(content, limit):
    with pytest.raises(InputError, match=limit):
        load(content)
