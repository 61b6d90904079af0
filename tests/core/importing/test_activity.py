import io
from datetime import datetime, timedelta

import pytest

import core
from core.data.days import summarise_days
from core.data.selection import DayChoice, select
from core.data.simulator import simulate
from core.data.storage import write_csv
from core.errors import InputError
from core.importing.importer import read_files
from core.signals.registry import MEASURES
from core.signals.summarising import summarise
from tests.support.exports import apple, apple_record, load, load_all, notes, states, workbook, zipped
from tests.support.real_data import COHORT, needs_real_data

MINUTES = [datetime(2024, 1, 2, 10) + timedelta(minutes=step) for step in range(15)]
STEPS = [0] * 12 + [30, 0, 0]
EXPECTED = "ssssssssss__Ass"
FITABASE = "%m/%d/%Y %I:%M:%S %p"


def table(header, values, *, prefix="", layout="%Y-%m-%d %H:%M"):
    rows = zip(MINUTES, values, strict=False)
    return header + "".join(f"\n{prefix}{minute:{layout}},{value}" for minute, value in rows) + "\n"


def scaled(still, moving):
    return [moving if count else still for count in STEPS]


RATES = table("id,time,hr", [70] * 15, prefix="007,")


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("Steps", STEPS),
        ("step_count", STEPS),
        ("METs", scaled(15, 16)),
        ("MET", scaled(1.5, 1.6)),
        ("METs", scaled(1, 11)),
        ("Intensity", scaled(0, 1)),
        ("intensity", scaled("Sedentary", "Lightly active")),
    ],
)
def test_activity_in_the_same_table_or_in_its_own(column, values):
    same = load(table(f"id,time,hr,{column}", [f"70,{value}" for value in values], prefix="007,"))
    apart = load_all({"hr.csv": RATES, "other.csv": table(f"id,time,{column}", values, prefix="7,")})
    assert states(same) == states(apart) == EXPECTED
    assert same.readings.content_hash == apart.readings.content_hash


def test_left_out_or_absent_it_changes_no_hash():
    with_steps, blank = (table("id,time,hr,steps", [f"70,{n}"] * 15, prefix="007,") for n in (0, ""))
    plain = load(RATES).readings.content_hash
    assert load(with_steps, activity=False).readings.content_hash == load(blank).readings.content_hash == plain
    assert load(with_steps).readings.content_hash != plain


def test_a_gap_is_not_rest_and_steps_go_before_mets():
    gap = table("id,time,steps", [0, 0, 0, "", *[0] * 11], prefix="007,")
    assert states(load_all({"hr.csv": RATES, "a.csv": gap})) == "sss?ssssssssss_"
    mets = table("id,time,METs", [40] * 15, prefix="007,")
    assert states(load_all({"hr.csv": RATES, "a.csv": gap, "b.csv": mets})) == "sssAssssssssss_"


def test_each_person_has_their_own_scale_of_mets():
    tenfold, true = (
        table("", [f"70,{n}" for n in scaled(*s)], prefix=p) for p, s in (("a,", (12, 30)), ("b,", (1.2, 12)))
    )
    imported = load("id,time,hr,METs" + tenfold + true)
    assert states(imported, "a") == states(imported, "b") == EXPECTED


def test_a_row_stands_for_the_persons_step_but_totals_give_no_minutes():
    def every(minutes):
        rows = (f"007,{MINUTES[0] + timedelta(minutes=minutes * step)},{step % 2}" for step in range(4))
        return load_all({"hr.csv": RATES, "a.csv": "\n".join(["id,time,steps", *rows])})

    assert states(every(5)) == "sssssAAAAAsssss"
    assert every(60).readings.activity is None


def test_active_is_read_back_from_our_own_files_alone(tmp_path):
    made, file = simulate(people=2, days=1, seed=1, per_minute=True, activity=True), io.StringIO()
    write_csv(made, file)
    assert load(file.getvalue()).readings.content_hash == made.content_hash
    assert load(table("id,time,hr,Active", ["70,1"] * 15, prefix="007,")).readings.activity is None
    (tmp_path / "a.csv").write_text(file.getvalue())
    assert core.read(tmp_path / "a.csv")["Active"].sum() == states(load(file.getvalue())).count("A")


def test_fitabases_minute_files_merged_and_by_person():
    merged = {
        "heartrate_seconds_merged.csv": table("Id,Time,Value", [70] * 15, prefix="15,", layout=FITABASE),
        "minuteStepsNarrow_merged.csv": table("Id,ActivityMinute,Steps", STEPS, prefix="15,", layout=FITABASE),
        "minuteMETsNarrow_merged.csv": table("Id,ActivityMinute,METs", [10] * 15, prefix="15,", layout=FITABASE),
        "hourlySteps_merged.csv": table("Id,ActivityHour,StepTotal", [900], prefix="15,", layout=FITABASE),
    }
    assert states(load_all(merged)) == EXPECTED
    files = {
        f"HeartRate/{n}_heartrate_seconds_20240102_20240103.csv": table("Time,Value", [70] * 15, layout=FITABASE)
        for n in ("K01", "K02")
    }
    files["Steps/K02_minuteStepsNarrow_20240102_20240103.csv"] = table("ActivityMinute,Steps", STEPS, layout=FITABASE)
    imported = load(zipped(files), "study.zip")
    assert (states(imported, "K01"), states(imported, "K02")) == ("?" * 15, EXPECTED)
    assert imported.activity.without == ("K01",)


def fitbit(values):
    return [{"dateTime": f"{minute:%m/%d/%y %H:%M:%S}", "value": n} for minute, n in zip(MINUTES, values, strict=True)]


def test_fitbits_steps_follow_their_folders_heart_rates_through_a_zone_and_a_correction():
    files = {f"s/{name}/Fitbit/heart_rate-2024-01-02.json": fitbit([{"bpm": 70}] * 15) for name in ("ann", "bo")}
    files["s/bo/Fitbit/steps-2024-01-02.json"] = fitbit(list(map(str, STEPS)))
    imported = load_all(files, timezone="Asia/Tokyo", file_people=(("s/bo/Fitbit/heart_rate-2024-01-02.json", "P2"),))
    assert (states(imported, "ann"), states(imported, "P2")) == ("?" * 15, EXPECTED)


def test_steps_alone_are_no_readings():
    with pytest.raises(InputError, match="heart_rate files"):
        load(fitbit(STEPS), "steps-2024-01-02.json")


def test_apples_watch_is_still_where_it_is_worn_and_counts_no_steps():
    def stamp(minute, day=2):
        return f"2024-01-0{day} 10:{minute:02d}:30 +0100"

    steps = apple_record(stamp(19), 40, "StepCount").replace(" value", f' endDate="{stamp(21)}" value')
    rates = [apple_record(stamp(minute), 70) for minute in (0, 5, 10, 15, 20, 25, 50)]
    imported = load(apple(*rates, steps, apple_record(stamp(0, day=3), 70)), "export.xml", timezone="Europe/Berlin")
    assert states(imported) == "ss__Ass?"
    assert "Nothing was dropped" in notes(imported)


def test_a_workbooks_sheet_of_steps_belongs_to_its_one_person():
    rates, steps = ([[str(minute), n] for minute, n in zip(MINUTES, ns, strict=True)] for ns in ([70] * 15, STEPS))
    imported = load(workbook(Pulse=[["time", "hr"], *rates], Steps=[["time", "steps"], *steps]), "P01.xlsx")
    assert states(imported, "P01") == EXPECTED


def test_a_fault_in_a_table_of_activity_stops_the_import_and_names_the_way_out():
    files = {"hr.csv": RATES, "a.csv": table("id,time,steps", STEPS, prefix="2.02E+09,")}
    with pytest.raises(InputError, match=r"^a\.csv: .*--no-activity"):
        load_all(files)
    assert len(load_all(files, activity=False).readings) == 15


@needs_real_data
def test_the_cohorts_tachycardia_at_rest():
    imported = read_files([COHORT, COHORT.with_name("activity.csv.gz")])
    valid = select(summarise_days(imported.readings), DayChoice(), all_days=True).take(imported.readings)
    days = summarise(valid)
    assert imported.activity.people == {"METs": 34, "intensity": 11}
    assert MEASURES["rest_minutes"].of(days).mean() == pytest.approx(5.03, abs=0.005)
