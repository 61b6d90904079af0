"""Daily tables and glucose."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.clock import day_text
from core.data.days import summarise_days
from core.data.selection import DayChoice, select
from core.errors import InputError
from core.importing.importer import AmbiguityError, ReadOptions, add_people, read_files
from core.questions.columns import Column
from core.signals.overview import daily_overview
from core.signals.summarising import summarise
from tests.support.exports import load, load_all, notes
from tests.support.real_data import REAL_DATA, needs_real_data


def cells(imported):
    days = imported.readings.daily
    return {
        (days.ids[person], day_text(day), name): pytest.approx(column[row])
        for name, column in days.figures.items()
        for row, (person, day) in enumerate(zip(days.person, days.day, strict=True))
        if not np.isnan(column[row])
    }


def values(imported):
    return [value for _, value in sorted(cells(imported).items())]


def glucose(header, step, readings, person="a"):
    moments = (divmod(step * number, 60) for number in range(len(readings)))
    rows = (f"{person},2024-03-01 {h:02}:{m:02}:00,{each}" for (h, m), each in zip(moments, readings, strict=True))
    return "\n".join([f"id,time,{header}", *rows])


@needs_real_data
@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        (
            ["fitabase/dailyActivity_merged.csv", "fitabase/sleepDay_merged.csv"],
            {},
            {"steps": (33, 7921.9), "sleep_minutes": (24, 377.4)},
        ),
        (
            ["lifesnaps/daily.csv.gz"],
            {},
            {"steps": (71, 8624.5), "sleep_minutes": (69, 369.0), "device_resting_rate": (71, 66.2)},
        ),
        (
            ["nhanes/days.csv.gz"],
            {"daily": ("mvpa=mvpaMinutes:0:600",), "wear_column": ("wearTime",)},
            {"mvpa": (2548, 14.4)},
        ),
        (
            ["cgmacros/glucose.csv.gz"],
            {},
            {"mean_glucose": (45, 140.9), "time_in_range": (45, 85.6), "glucose_cv": (45, 18.7)},
        ),
    ],
)
def test_real_studies_give_their_published_figures(files, options, expected):
    daily = read_files([REAL_DATA / name for name in files], ReadOptions(**options)).readings.daily
    found = {each.measure.name: (each.people, round(each.mean, 1)) for each in daily_overview(daily, 600)}
    assert {name: found[name] for name in expected} == expected


def test_only_chosen_columns_are_kept_and_zero_is_a_value_only_in_your_own():
    table = "id,date,steps,mood,secret\na,2024-03-01,0,0,7\na,2024-03-03,900,,7\na,2024-03-04,,11,7"
    imported = load(table, daily=("mood=mood:0:10",))
    assert cells(imported) == {("a", "2024-03-01", "mood"): 0, ("a", "2024-03-03", "steps"): 900}
    assert "secret" not in notes(imported)
    assert list(load(table, daily=("mood=mood:0:10", "steps=none")).readings.daily.figures) == ["mood"]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        pytest.param(
            'Activities\nDate,Calories Burned,Steps,Distance\n"2024-03-01","2,500","7,500","5.2"\n'
            '"2024-03-02","2,100","812","1"',
            {("2024-03-01", "steps"): 7500, ("2024-03-02", "steps"): 812},
            id="Fitbit's activities",
        ),
        pytest.param(
            "Sleep\nStart Time,End Time,Minutes Asleep,Minutes Awake\n"
            '"2024-03-01 11:10PM","2024-03-02 6:40AM","412","38"\n'
            '"2024-03-02 3:00PM","2024-03-02 3:40PM","35","5"',
            {("2024-03-02", "sleep_minutes"): 447},
            id="Fitbit's night and nap",
        ),
        pytest.param(
            "date,Total Sleep Duration,Bedtime Start,Average Resting Heart Rate,Average HRV,Steps\n"
            "2024-03-02,27000,2024-03-01T23:03:01.000+02:00,52.5,61,7719",
            {
                ("2024-03-02", name): value
                for name, value in (("sleep_minutes", 450), ("device_resting_rate", 52.5), ("hrv", 61), ("steps", 7719))
            },
            id="Oura",
        ),
        pytest.param(
            "Cycle start time,Cycle end time,Resting heart rate (bpm),Day Strain,Max HR (bpm),Asleep duration (min)\n"
            "2024-03-03 00:40:00,,55,9.1,150,400\n2024-03-01 23:10:00,2024-03-03 00:40:00,57,12,160,",
            {
                ("2024-03-03", "device_resting_rate"): 55,
                ("2024-03-03", "sleep_minutes"): 400,
                ("2024-03-02", "device_resting_rate"): 57,
            },
            id="Whoop",
        ),
    ],
)
def test_the_makers_daily_exports(table, expected):
    assert cells(load(table)) == {("P1", *key): value for key, value in expected.items()}


def test_a_mark_that_could_group_thousands_is_settled_by_the_range_or_asked():
    assert values(load("id;date;rmssd\na;2024-03-01;89,603\na;2024-03-02;94.303")) == [89.603, 94.303]
    table = "id;date;steps\na;2024-03-01;7.500\na;2024-03-02;812"
    with pytest.raises(AmbiguityError, match="decimal-mark"):
        load(table)
    assert values(load(table, decimal_mark="comma")) == [7500, 812]


def test_a_table_as_a_spreadsheet_saves_it():
    table = 'ID,SLEEPDAY,TOTALMINUTESASLEEP,Worn\na,2024-03-01,400,"1,098"\na,2024-03-02,380,599\nTotal,3,780,1697'
    daily = load(table, wear_column=("Worn",)).readings.daily
    assert (daily.ids, DayChoice().rows_of(daily)["sleep_minutes"].tolist()) == (("a",), [400])


def test_repeats_count_once_and_a_contradicted_day_not_at_all():
    first = "id,date,steps\n01,2024-03-01,100\n01,2024-03-01,100\n01,2024-03-02,200"
    imported = load_all({"a.csv": first, "b.csv": "id,date,steps\n1,2024-03-02,250\n1,2024-03-03,300"})
    assert (imported.readings.ids, values(imported)) == (("01",), [100, 300])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "'mvpa'.*--daily"),
        ({"daily": ("mvpa=mvpa",)}, "widest range"),
        ({"daily": ("minutes=mvpa:0:9",)}, "is taken"),
        ({"daily": ("mvpa=mvpa:0:9", "steps=Stepz")}, "has a column 'Stepz'"),
        ({"daily": ("mvpa=mvpa:0:9",), "wear_column": ("Wear",)}, "has a column 'Wear'"),
        ({"daily": ("mvpa=mvpa:50:90",)}, "outside 50 to 90"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        load("id,day,mvpa\na,1,5\na,2,6", **options)


@pytest.mark.parametrize(("column", "ids"), [("Name", ("ann", "bo")), ("Kürzel", ("A01", "A02"))])
def test_a_table_whose_ids_have_an_odd_name_is_not_taken_for_one_person(column, ids):
    table = f"{column},date,steps\n{ids[0]},2024-03-01,100\n{ids[1]},2024-04-01,200"
    with pytest.raises(AmbiguityError, match=f'--person-column "{column}"'):
        load(table)
    assert load(table, person_column=(column,)).readings.ids == ids


def test_each_signal_has_its_own_valid_days_and_study_days_join_the_calendar():
    rates = "id,time,hr\n" + "\n".join(
        f"a,2024-03-0{day} 10:0{minute}:00,{60 * day}" for day in (1, 2) for minute in range(1 + day)
    )
    daily = "id,day,steps,worn\na,1,100,3\na,2,200,2\nb,1,300,9"
    readings = load_all({"hr.csv": rates, "days.csv": daily}, wear_column=("worn",)).readings
    chosen = select(summarise_days(readings), DayChoice(min_minutes=3), all_days=True, daily=readings.daily)
    days = summarise(chosen.take(readings), ["mean_rate", "steps"])
    assert list(map(day_text, days.day)) == ["2024-03-01", "2024-03-02", "2000-01-01"]
    assert np.array_equal(
        [days["mean_rate"], days["steps"]], [[np.nan, 120, np.nan], [100, np.nan, 300]], equal_nan=True
    )
    assert chosen.count_days(readings.daily) == 3


def test_facts_that_repeat_serve_as_the_table_of_people():
    imported = load("id,date,steps,Sex,Town\na,2024-03-01,1,F,x\na,2024-03-02,2,,x\nb,2024-03-01,3,M,y", facts=("sex",))
    assert add_people(imported, None, [Column.parse("sex=F,M")], None).readings.about == {
        "a": {"Sex": "F"},
        "b": {"Sex": "M"},
    }


def test_glucose_in_either_unit_and_at_any_pace():
    mean, inside = (48 * 180 + 24 * 90 + 24 * 400) / 96, 75
    for header, readings in (("glucose_mg_dl", (180, 180, 90, "High")), ("Glucose", (10.0, 10.0, 5.0, "High"))):
        assert values(load(glucose(header, 15, readings * 24)))[1:] == [mean, inside]
    assert len(load(glucose("glucose", 5, [100] * 202)).readings.daily) == 1
    with pytest.raises(InputError, match="70%"):
        load(glucose("glucose", 5, [100] * 201))


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["b", "A", ""]),
            st.sampled_from(["2024-03-01", "2024-03-01 10:00", "2024-03-01 10:01", "13/03/2024", "3", "", "x"]),
            st.sampled_from(["0", "7.500", '"7,500"', "12", "", "-4", "1e9"]),
        ),
        max_size=6,
    )
)
def test_an_added_person_leaves_everyone_elses_days_as_they_were_or_stops_the_import(added):
    own = "a,2024-03-01,8000\na,2024-03-02,9000.5"
    rates = "id,time,hr\nz,2024-03-01 10:00,70"
    table = "\n".join(["id,date,steps", *map(",".join, added), own])
    try:
        imported = load_all({"hr.csv": rates, "daily.csv": table})
    except InputError:
        return
    assert [value for (person, *_), value in cells(imported).items() if person == "a"] == [8000, 9000.5]


@pytest.mark.parametrize("day", ["date", "timestamp"])
@pytest.mark.parametrize("rate", ["hr", "other"])
def test_a_person_who_fills_the_first_rows_does_not_decide_whether_rows_are_days(day, rate):
    header, own = f"id,{day},{rate},steps", ["a,2024-03-01,70,8000", "a,2024-03-02,71,9000"]
    added = [f"b,2024-03-01 {minute // 60:02}:{minute % 60:02}:00,80,10" for minute in range(600)]
    alone, stated = "\n".join([header, *own]), {}
    if day == "timestamp":
        with pytest.raises(AmbiguityError, match="holds the day"):
            load(alone)
        stated = {"time_column": (day,)}
    assert values(load(alone, **stated)) == [8000, 9000]
    with pytest.raises(InputError, match="--daily none"):
        load("\n".join([header, *added, *own]), **stated)


def test_rows_that_could_be_days_or_readings_are_not_left_for_one_more_person_to_decide():
    with pytest.raises(InputError, match="days or readings"):
        load("id,date,hr,steps\na,2024-03-01 09:00,70,8000\nb,2024-03-01 09:00,70,7000")


def days_of_a(table, **options):
    """Beside a file that always loads, so that a table which is skipped does not stop the import."""
    imported = load_all({"hr.csv": "id,time,hr\nz,2024-03-01 10:00,70", "study.csv": table}, **options)
    found = cells(imported) if imported.readings.daily else {}
    return {key: value for key, value in found.items() if key[0] == "a"}


@pytest.mark.parametrize("time", ["time", "date"])
@pytest.mark.parametrize("first", ["b,,100", "b,2024-03-01,100", "b,2024-03-01 00:00:00,100", "b,day off,pulse", "b,,"])
def test_a_person_who_fills_the_first_rows_does_not_decide_whether_glucose_is_read(time, first):
    header, *own = glucose("glucose", 15, [100] * 96).replace("time", time).split("\n")
    alone = days_of_a("\n".join([header, *own]))
    assert len(alone) == 3
    assert days_of_a("\n".join([header, *[first] * 600, *own])) == alone


def test_times_that_begin_after_everyones_first_rows_need_their_column_stated():
    header, *own = glucose("glucose", 15, [100] * 96).split("\n")
    table = "\n".join([header, *["a,,"] * 600, *own])
    with pytest.raises(AmbiguityError, match='--time-column "time"'):
        days_of_a(table)
    assert len(days_of_a(table, time_column=("time",))) == 3


@pytest.mark.parametrize(("column", "daily"), [("steps", ()), ("mvpa", ("mvpa=mvpa:0:600",))])
@pytest.mark.parametrize("added", ["b,1,,day off,pulse felt high", "b,1,,,", "b,1,,a;b;c;d;e;f,"])
def test_a_persons_rows_do_not_displace_the_header_of_a_daily_table(column, daily, added):
    header, own = ["Study,wave two", f"id,day,{column},plans,remarks"], ["a,1,80,none,none", "a,2,90,none,none"]
    assert list(days_of_a("\n".join([*header, *[added] * 600, *own]), daily=daily).values()) == [80, 90]


def test_a_person_with_days_does_not_turn_anothers_readings_into_a_daily_table():
    table = "id,day,recorded,hr,steps\na,Monday,2024-03-01 10:00,70,5\na,Monday,2024-03-01 10:01,71,0"
    assert len(load(table).readings) == 2
    with pytest.raises(InputError, match="--daily none"):
        load(f"{table}\nb,1,,60,8000")


@pytest.mark.parametrize("added", ["0", "z"])
def test_an_added_person_does_not_change_how_anothers_id_is_spelt(added):
    steps, sleep = "id,day,steps\n01,1,900", f"id,day,sleep_minutes\n{added},1,400\n1,1,400"
    assert "01" in load_all({"steps.csv": steps, "sleep.csv": sleep}).readings.ids


def test_glucose_of_several_people_is_not_taken_for_one_persons():
    ann, bo = (glucose("glucose", 15, [value] * 96, name).split("\n")[1:] for name, value in (("ann", 90), ("bo", 150)))
    table = "\n".join(["Name,time,glucose", *ann, *bo])
    with pytest.raises(AmbiguityError, match='--person-column "Name"'):
        load(table)
    assert load(table, person_column=("Name",)).readings.ids == ("ann", "bo")


def test_the_record_type_of_a_libre_export_is_not_asked_about_as_an_id():
    rows = [f"Libre,2024-03-01 {n // 4:02}:{n % 4 * 15:02},0,100," for n in range(96)] + [
        "Libre,2024-03-01 09:07,1,,99"
    ]
    header = "Device,Device Timestamp,Record Type,Historic Glucose mg/dL,Scan Glucose mg/dL"
    assert values(load("\n".join([header, *rows]))) == [0, 100, 100]


@pytest.mark.parametrize("date", ["2024-03-01", "2024-03-01 00:00:00"])
def test_one_glucose_value_a_day_is_offered_as_a_measure_of_your_own(date):
    with pytest.raises(InputError, match=r"'glucose'.*--daily"):
        load(f"id,date,glucose\na,{date},95")


@pytest.mark.parametrize(
    ("header", "cell", "options"),
    [("time,timezone", "Z,Asia/Tokyo", {}), ("time_utc,note", ",", {"timezone": "Asia/Tokyo"})],
)
def test_glucose_days_are_cut_at_the_wearers_midnight(header, cell, options):
    moments = (np.datetime64("2024-02-29T15:00:00") + np.timedelta64(15 * step, "m") for step in range(96))
    table = "\n".join([f"id,{header},glucose", *(f"a,{moment}{cell},100" for moment in moments)])
    assert cells(load(table, **options))["a", "2024-03-01", "mean_glucose"] == 100


def test_a_negative_code_is_no_glucose_reading():
    imported = load(glucose("glucose", 15, [100] * 94 + ["−99", "-99"]))
    assert values(imported) == [0, 100, 100]
