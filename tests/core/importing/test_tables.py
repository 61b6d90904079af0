# ruff: noqa: E501
import io
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.data.readings import Readings
from core.data.storage import write_csv
from core.errors import InputError
from core.importing.importer import AmbiguityError, NoReadingsError, ReadOptions, Upload, read_files
from core.importing.parsing.cells import clean_id
from tests.support.exports import load, notes, parquet, rows, times, workbook

PLAIN = "id,time,hr\n007,2024-01-31 14:05:00,70.5\nZoë,2024-01-31 14:05:09,81\n"
EXPECTED = [("007", "2024-01-31 14:05:00", 70.5), ("Zoë", "2024-01-31 14:05:09", 81)]
SAVED_AGAIN = {
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons and decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": PLAIN.replace("70.5", '"70,5"'),
    "Windows-1252": PLAIN.encode("cp1252"),
    "UTF-16": PLAIN.encode("utf-16"),
    "accents as macOS stores them": PLAIN.replace("ë", "e\u0308"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "title rows": "sep=,\nHeart rate, by time of day: study 4\nExported,2024-02-01 10:00\n\n" + PLAIN,
    "blank rows": PLAIN.replace("\n", "\n\n , ,\n"),
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "case and spaces": PLAIN.replace("id,time,hr", "Participant ID,TIME,Heart Rate (bpm)").replace(",", " , "),
    "quotes after spaces": "\n".join('"' + line.replace(",", '", "') + '"' for line in PLAIN.splitlines()),
    "units in cells": PLAIN.replace("81", "81 bpm"),
    "a note over two lines": PLAIN.replace("hr", "hr,note").replace("70.5", '70.5,"a\nb"'),
    "a stray quote": PLAIN.replace("hr", "hr,note").replace("70.5", '70.5,"slept'),
    "German names": PLAIN.replace("id,time,hr", "Proband,Zeit,Puls"),
    "row numbers": "id,subject,time,pulse\n1,007,2024-01-31 14:05:00,70.5\n2,Zoë,2024-01-31 14:05:09,81\n",
    "date and time apart": "id,Date,Time,hr\n007,31/01/2024,2:05 PM,70.5\nZoë,31/01/2024,2:05:09 PM,81\n",
    "serial date and fraction": "id,Date,Time,hr\n007,45322,0.586805556,70.5\nZoë,45322,0.586909722,81\n",
    "many measurements": (
        "id,time,type,value\n007,2024-01-31 14:05,heart_rate,70.5\n007,2024-01-31 14:05,steps,90\n"
        "Zoë,2024-01-31 14:05:09,HeartRate,81\n"
    ),
    "local time beside UTC": (
        "id,time_utc,time_local,hr\n007,2024-01-31 13:05,2024-01-31 14:05,70.5\n"
        "Zoë,2024-01-31 13:05:09,2024-01-31 14:05:09,81\n"
    ),
    "a zone for each row": "id,timestamp,timezone,hr\n007,1706706300,Europe/Berlin,70.5\nZoë,1706727909,-05:00,81\n",
}


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_table_saved_again_gives_the_same_readings(way):
    assert rows(load(SAVED_AGAIN[way])) == EXPECTED


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_it_does_not_matter_where_the_pieces_are_cut(way, monkeypatch):
    monkeypatch.setattr("core.importing.files.source.CHUNK", 41)
    assert rows(load(SAVED_AGAIN[way])) == EXPECTED


def test_excel_cells_of_every_type():
    together = [
        ["Study"],
        [],
        ["id", "time", "hr"],
        [12, datetime(2024, 1, 31), 70],
        [12, datetime(2024, 1, 31, 1), 71],
        ["007", datetime(2024, 1, 31), 72],
    ]
    assert rows(load(workbook(A=together))) == [("12", "2024-01-31 00:00:00", 70), ("12", "2024-01-31 01:00:00", 71)]
    apart = [["date", "time", "hr"], [date(2024, 1, 31), time(0), 70], [date(2024, 1, 31), time(9, 4, 59, 999_000), 71]]
    assert times(load(workbook(A=apart))) == ["2024-01-31 00:00:00", "2024-01-31 09:05:00"]


def test_dates_that_excel_only_half_converted_are_pointed_out():
    sheet = [["time", "hr"], [datetime(2024, 12, 1, 9), 70], ["13/01/2024 09:00", 71]]
    assert "swaps day and month" in notes(load(workbook(A=sheet)))


def test_a_sheet_for_each_person_or_for_each_day():
    sheet = [["time", "hr"], [datetime(2024, 1, 31, 9), 70]]
    imported = load(workbook(Notes=[["made", "by"], ["a", "b"]], P1=sheet, P2=sheet), "study.xlsx")
    assert imported.readings.ids == ("P1", "P2")
    assert "'Notes' was not read" in notes(imported)
    assert load(workbook(Day1=sheet, Day2=sheet), "P9.xlsx").readings.ids == ("P9",)


@pytest.mark.parametrize(("zone", "clock"), [(None, "13:05"), ("Europe/Berlin", "14:05"), ("UTC", "22:05")])
def test_parquet_times_with_and_without_a_zone(zone, clock):
    moment = pa.array([datetime(2024, 1, 31, 13, 5, tzinfo=ZoneInfo("UTC")), None], pa.timestamp("ns", zone))
    content = parquet({"user_id": [7, 7], "ts": moment, "bpm": pa.array([70.1, 71], pa.float32()), "x": [[1], []]})
    assert rows(load(content, timezone="Asia/Tokyo")) == [("7", f"2024-01-31 {clock}:00", 70.1)]


ids = st.one_of(
    st.sampled_from(["007", "=1+1", "'=x", "'quoted", "-5", "a,b", 'a"b', "1.0", "NA"]), st.text(max_size=6)
)


@given(st.lists(st.tuples(ids.map(clean_id).filter(bool), st.integers(0, 40_000_000), st.floats(20, 250)), min_size=1))
def test_our_own_csv_reads_back_exactly(table):
    names, minutes, rates = zip(*table, *table, strict=True)  # every row twice: equal rows are separate readings
    readings = Readings.from_columns(names, [minute * 60 for minute in minutes], rates)
    file = io.StringIO()
    write_csv(readings, file)
    assert load(file.getvalue()).readings.content_hash == readings.content_hash


def test_every_dropped_row_is_counted_under_its_reason():
    at = "2024-01-31 14:05:09"
    cells = [f"a,{at},{rate}" for rate in (20, 250, 250, "", "NaN", 0, "inf", 19.9, 250.1, -3, "70,5")]
    imported = load("\n".join(["id,time,hr", *cells, "a,2024-01-31,70", "a,2024-02-30 10:00,70", f",{at},70"]))
    assert imported.readings.rate.tolist() == [20, 250]
    counts = ["Dropped 12 of 14", "3 with no value", "1 with an infinite", "3 with an implausible", "1 that repeat"]
    counts += ["1 with a date but no time", "1 with no usable time", "1 with no person", "1 with more cells"]
    assert [count for count in counts if count not in notes(imported)] == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\ufeff \n", "is empty"),
        ("Id,Unix_Min\n1,24345394\n", "heart-rate column is missing"),
        ("Id,Rate\n1,70\n", "time column is missing"),
        ("Id,Rate,Unix_Min\n1,NaN,24345394\n", "no value.*NaN"),
        ("Id,Rate,Unix_Min\n1,inf,24345394\n", "infinite"),
        ("Id,Rate,Unix_Min\n1,70,inf\n", "no usable time"),
        ("date,hr\n2024-01-31,70\n", "dates with no time of day"),
        ("time,hr\n14:05:00,70\n", "times of day with no date"),
        ("time,hr\n0,70\n5,71\n10,72\n", "no usable time"),
        ("time,hr\n24-01-31 14:05,70\n", "no usable time.*24-01-31"),
        ("time,hr\n1.7067E+12,70\n", "rounded the times"),
        ("id,time,hr\n2.02E+09,2024-01-31 14:05,70\n", "rounded the ids"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as xlsx"),
    ],
)
def test_bad_input_names_its_cause(content, cause):
    with pytest.raises(InputError, match=f"P1.csv: .*{cause}") as raised:
        load(content)
    assert not isinstance(raised.value, NoReadingsError)


def test_a_header_alone_can_be_told_from_other_errors():
    with pytest.raises(NoReadingsError):
        load("Id,Rate,Unix_Min\n")


@pytest.mark.parametrize(
    ("content", "flag", "answer", "expected"),
    [
        ("time,hr\n01/02/2024 10:00,70", "--date-order", "day-first", ("P1", "2024-02-01 10:00:00", 70)),
        ("Id,Time,Value\n1,01/02/24 10:00,70", "--date-order", "month-first", ("1", "2024-01-02 10:00:00", 70)),
        ("time,hr\n13/01/2024 1:00,70\n01/14/2024 1:00,9", "--date-order", "day-first", ("P1", "2024-01-13 01:00:00", 70)),
        ("time,hr_chest,hr_wrist\n2024-01-31 10:00,70,80", "--rate-column", "hr_wrist", ("P1", "2024-01-31 10:00:00", 80)),
        ("time,x\n2024-01-31 10:00,70", "--rate-column", "x", ("P1", "2024-01-31 10:00:00", 70)),
        ("time,ts,hr\n2024-01-31 10:00,2024-01-31 11:00,70", "--time-column", "ts", ("P1", "2024-01-31 11:00:00", 70)),
        ("user,patient,time,hr\na,b,2024-01-31 10:00,70", "--person-column", "patient", ("b", "2024-01-31 10:00:00", 70)),
        ("k,time,hr\nS1,2024-01-31 10:00,70\nS2,2024-01-31 10:00,7", "--person-column", "k", ("S1", "2024-01-31 10:00:00", 70)),
        ("k,time,hr\nS1,2024-01-31 10:00,70\nS2,2024-01-31 10:00,7", "--person-column", "none", ("P1", "2024-01-31 10:00:00", 70)),
    ],
)  # fmt: skip
def test_an_ambiguous_file_is_a_question_that_its_flag_settles(content, flag, answer, expected):
    with pytest.raises(AmbiguityError, match=f'P1.csv: .*{flag} "{answer}"') as raised:
        load(content)
    question = raised.value.ambiguity
    assert question.preview[0] == tuple(content.split("\n")[0].split(","))
    options = ReadOptions().answered(question.option, answer)
    assert rows(read_files([Upload("P1.csv", content.encode())], options)) == [expected]


def test_one_late_date_settles_the_order_for_the_whole_file(monkeypatch):
    monkeypatch.setattr("core.importing.files.source.CHUNK", 500)
    imported = load("time,hr\n" + "01/02/2024 10:00,70\n" * 700 + "13/02/2024 10:00,70\n")
    assert times(imported)[0] == "2024-02-01 10:00:00"
    assert "dates day first" in notes(imported)


def test_a_table_with_no_header():
    assert rows(load("2024-01-31 10:00:00,70\n")) == [("P1", "2024-01-31 10:00:00", 70)]


@pytest.mark.parametrize("other", ["5.0", "4.1", "test", "4.0.0"])
def test_an_id_saved_as_a_decimal_reads_the_same_in_any_company(other):
    for header, at in (("id,time,hr", "2024-01-31 10:00"), ("Id,Unix_Min,Rate", "28445165")):
        imported = load(f"{header}\n4.0,{at},70\n4,{at},71\n{other},{at},72")
        assert [name for name, _, rate in rows(imported) if rate < 72] == ["4", "4"]
        assert len(imported.readings.ids) == 2


def test_long_ids_in_a_column_of_floats():
    table = {"id": [12345678901.0, 1e10, None], "time": ["2024-01-31 10:00"] * 3, "hr": [70] * 3}
    assert load(parquet(table)).readings.ids == ("10000000000", "12345678901")
    with pytest.raises(InputError, match="rounded the ids"):
        load(parquet(table | {"id": [12345678901234567890.0, 1, 2]}))


def test_a_mistyped_option_is_not_ignored():
    with pytest.raises(InputError, match="column 'plus'"):
        load(PLAIN, rate_column=("plus",))
    with pytest.raises(InputError, match="not a time zone"):
        load(PLAIN, timezone="Europe/Atlantis")
