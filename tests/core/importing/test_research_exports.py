"""The variations that research platforms' exports have, around the samples in `fixtures/cases`."""

import json
import struct
from datetime import datetime, timedelta

import numpy as np
import pytest

from core.errors import InputError
from core.importing.importer import AmbiguityError
from core.signals.registry import MEASURES
from core.signals.summarising import summarise
from tests.support.exports import (
    FIT_NOON,
    fit,
    fit_message,
    fit_record,
    load,
    load_all,
    notes,
    rows,
    states,
    times,
    zipped,
)


def minute(step):
    return datetime(2024, 5, 14, 8) + timedelta(minutes=step)


def table(header, row, steps=range(30)):
    return "\n".join([header, *(row.format(n=step + 1, t=minute(step), rate=60 + step % 7) for step in steps)])


RATES = table("time,hr", "{t},{rate}")
WALKS = (12, 13, 27)
WALKED = "ssssssssss__AAssssssssss___Ass"


@pytest.mark.parametrize("stated", [(), ("value",)])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("P1_steps.csv", table("time,value", "{t},90")),
        ("P1_calories.csv", table("Id,Time,Value", "P1,{t},90")),
        ("steps/P1.csv", table("time,value", "{t},90")),
        ("P1_steps.csv", table("2024-05-14 07:59:00,90", "{t},90")),
        ("P1_x.csv", table('"","time","cadence"', "{n},{t},0", range(300))),
        ("P1_RHR.csv", table("time,value", "{t},90")),
        ("resting_heart_rate/P1.csv", table("time,value", "{t},90")),
        ("P1_x.csv", table("time,value", "{t},90", range(0, 5000, 1440))),
        ("P1_x.csv", table("time,type,value", "{t},RestingHeartRate,90")),
        ("Manifest.csv", "ExportStartDate,GarminHeartRate\n2024-05-14T00:00:00Z,90"),
    ],
    ids=range(10),
)
def test_nothing_else_becomes_heart_rate(name, content, stated):
    imported = load(zipped({"P1.csv": RATES.replace("hr", "value"), name: content}), "s.zip", rate_column=stated)
    assert rows(imported) == rows(load(RATES))


def test_rs_row_numbers_need_no_cell_in_the_header():
    assert rows(load(table("time\thr", "{n}\t{t}\t{rate}"))) == rows(load(RATES))


def two_people(column, first, second, *, later):
    own = table(f"{column},time,hr", first + ",{t},70")
    return own + table("", second + ",{t},80", range(later, later + 30))


@pytest.mark.parametrize("column", ["username", "eid", "SEQN", "MRN"])
def test_well_known_ids_need_no_question(column):
    assert load(two_people(column, "71", "72", later=0)).readings.ids == ("71", "72")


@pytest.mark.parametrize("later", [0, 5000])
@pytest.mark.parametrize("content", [("record", "1", "2"), ("bird", "wren", "jay"), ("lfd", "17", "23")])
def test_a_column_that_could_be_ids_is_a_question(content, later):
    with pytest.raises(AmbiguityError, match=f'--person-column "{content[0]}"'):
        load(two_people(*content, later=later))
    assert len(load(two_people(*content, later=later), person_column=content[:1]).readings.ids) == 2


def test_rows_that_clash_are_a_question():
    in_turn = table("sensor,time,hr", "left,{t},70\nright,{t},80")
    two_sites = two_people("site,id", "north,1", "south,1", later=0)
    for content, answer in ((in_turn, "none"), (two_sites, "id"), (RATES + table("", "{t},90"), "none")):
        with pytest.raises(AmbiguityError, match=r"same times.*--person-column"):
            load(content)
        assert len(load(content, person_column=(answer,)).readings) == 60
    assert len(load(table("time,hr,speed", "{t},70,{rate}\n{t},71,2")).readings) == 60  # the seconds were lost


@pytest.mark.parametrize(
    "names",
    [
        ("S14 (2024-05-14)60sec.csv", "S14 (2024-05-21)10secDataTable.csv"),
        ("S14_wear1.csv", "S14_wear2_60secDataTable.csv"),
        ("S14/Takeout/Fitbit/Atrial Fibrillation ECG/afib.csv", "S14/Takeout/Fitbit/Sleep/a.csv"),
    ],
)
def test_one_persons_files_stay_one_person(names):
    assert load_all(dict.fromkeys(names, RATES)).readings.ids == ("S14",)


def labfront(names, row, steps=range(30)):
    top = "Header Length,5\nPowered by Labfront\nDocumentation,none\n"
    top += "projectId,projectTitle,participantId,participantInsignia,firstSampleUnixTimestampInMs"
    return table(f"{top}\np,Study,21eb,A7,1715646600000\n\n{names}", row, steps)


def test_labfronts_steps_belong_to_the_participant_above_them():
    rates = labfront("isoDate,beatsPerMinute", "{t},70")
    imported = load_all({"a.csv": rates, "b.csv": labfront("isoDate,steps,totalSteps", "{t},40,900", WALKS)})
    assert states(imported, "A7") == WALKED


def lines(kind, steps, value):
    points = ({"ParticipantID": "9f", "ParticipantIdentifier": "P1", "Type": kind, "Value": value} for _ in steps)
    spans = ({"StartDate": str(minute(step)), "Date": str(minute(step + 1))} for step in steps)
    return "\n".join(json.dumps(point | span) for point, span in zip(points, spans, strict=True))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("P1_steps.csv", table("time,steps", "{t},40", WALKS)),
        ("P1_steps.csv", table("time,value", "{t},40", WALKS)),
        ("P1-st.csv", table("time,steps", "{t},40", WALKS) + table("", "{t},0", (0, 1, 5, 9, 14, 20))),
        ("P1-st.csv", f"start,end,steps\n{minute(12)},{minute(14)},90\n{minute(27)},{minute(27.5)},20"),
        ("HealthKitV2Samples_Steps.json", lines("StepCount", WALKS, "40")),
        ("P1_steps.json", [{"time": str(minute(step)), "steps": 40} for step in WALKS]),
    ],
    ids=range(6),
)
def test_a_worn_minute_that_sparse_steps_leave_out_is_still(name, content):
    imported = load_all({"HealthKitV2Samples_HeartRate.json": lines("HeartRate", range(30), "70"), name: content})
    assert states(imported, "P1") == WALKED


def test_a_listed_minute_without_a_count_is_not_still():
    steps = table("time,steps", "{t},40", WALKS) + table("", "{t},n/a", [29])
    assert states(load_all({"P1.csv": RATES, "P1_steps.csv": steps})) == WALKED[:-1] + "?"


def test_hourly_records_and_a_list_that_breaks_off_show_no_rest():
    hourly = f"start,end,steps\n{minute(-60)},{minute(0)},90\n{minute(0)},{minute(60)},0"
    assert load_all({"P1.csv": RATES, "P1_steps.csv": hourly}).readings.activity is None
    imported = load_all(
        {"P1.csv": RATES, "P1_steps.csv": table("time,steps", "{t},9", [0]) + table("", "{t},0", range(1, 14))}
    )
    assert states(imported).endswith("___" + "?" * 16)
    days = summarise(imported.readings)
    assert np.isnan([MEASURES[name].of(days) for name in ("rest_minutes", "active_minutes")]).all()
    assert "mostly unknown for P1" in notes(imported)


def test_garmins_dailies_sent_twice_and_the_samples_of_an_activity():
    day = {"UserId": "a", "StartTimeInSeconds": 1715662800, "StartTimeOffsetInSeconds": -18000}
    pushes = [day | {"TimeOffsetHeartRateSamples": samples} for samples in ({}, {"15": 70}, {"15": 70, "30": 71})]
    samples = [{"startTimeInSeconds": 1715662845, "heartRate": 72}]
    details = {
        "activityDetails": [{"userId": "a", "summary": {"startTimeOffsetInSeconds": -18000}, "samples": samples}]
    }
    imported = load_all({"a.json": pushes, "b.json": details})
    assert rows(imported) == [("a", f"2024-05-14 00:00:{15 * n}", 69 + n) for n in (1, 2, 3)]


@pytest.mark.parametrize(
    "changed",
    [
        {"startTimeInSeconds": 1715662800_000},
        {"startTimeOffsetInSeconds": -18000_000},
        {"timeOffsetHeartRateSamples": {"15000": 70, "3600000": 71}},
    ],
)
def test_garmins_dailies_in_milliseconds_are_refused(changed):
    day = {"startTimeInSeconds": 1715662800, "startTimeOffsetInSeconds": 0, "timeOffsetHeartRateSamples": {"15": 70}}
    with pytest.raises(InputError, match="milliseconds"):
        load(day | changed, "a.json")


def test_a_straps_beats_count_from_a_tick_that_is_no_round_number():
    first = 5_003_000
    anchor = fit_message(132, {253: ("I", FIT_NOON), 9: ("I", first), 6: ("B", 60)})
    bits = sum((first + 3072 * (place + 1)) % 4096 << 12 * place for place in range(8))
    beats = struct.pack("<BBBHB6B", 0x40, 0, 0, 132, 2, 6, 8, 2, 10, 12, 13) + bytes([0, *range(61, 69)])
    imported = load(fit(fit_record(FIT_NOON, 255)) + fit(anchor, beats + bits.to_bytes(12, "little")), "a.fit")
    assert times(imported) == [f"2024-01-31 12:00:{3 * beat:02d}" for beat in range(9)]
    assert imported.readings.rate.tolist() == list(range(60, 69))


def test_a_release_is_read_only_when_its_table_is_given_by_itself():
    release = {"out/synthetic.csv": "Id,Rate,Unix_Min\nsynthetic-1,70,15778080", "out/guarantee.json": "{}"}
    assert load_all({"P1.csv": RATES, **release}).readings.ids == ("P1",)
    with pytest.raises(InputError, match="synthetic data of a release"):
        load(zipped(release), "release.zip")
    assert load(release["out/synthetic.csv"], "synthetic.csv").readings.ids == ("synthetic-1",)
