import gzip
import json

import pytest

from core.data.datasets import Datasets
from core.errors import InputError
from tests.support import exports as made
from tests.support.exports import DEVICES, FIT_NOON, apple, apple_record, as_bytes, load, load_all, notes, rows, times

EXPECTED = [("2024-01-31 12:00:00", 70), ("2024-01-31 12:00:05", 72)]
IN_UTC = {"fitbit export", "fitbit takeout", "fit", "tcx", "gpx", "oura", "oura api", "empatica"}


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda content: made.zipped({"inner.bin": content})])
def test_a_format_is_recognised_by_its_content(device, pack):
    assert [row[1:] for row in rows(load(pack(as_bytes(DEVICES[device])), "P1.dat"))] == EXPECTED


@pytest.mark.parametrize("device", sorted(set(DEVICES) - {"fit"}))
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_text_formats_survive_windows(device, encoding):
    text = as_bytes(DEVICES[device]).decode("utf-8-sig").replace("\r\n", "\n").replace("\n", "\r\n")
    assert [row[1:] for row in rows(load(text.encode(encoding)))] == EXPECTED


@pytest.mark.parametrize("device", ["fitabase", "samsung", "polar flow", "oura", "withings", "empatica"])
def test_tables_survive_a_title_and_capitals(device):
    assert [row[1:] for row in rows(load("Study 4\n\n" + DEVICES[device].upper()))] == EXPECTED


@pytest.mark.parametrize("device", DEVICES)
def test_a_time_zone_moves_utc_and_nothing_else(device):
    imported = load(DEVICES[device], timezone="Asia/Kolkata")
    assert times(imported)[0] == ("2024-01-31 17:30:00" if device in IN_UTC else "2024-01-31 12:00:00")
    assert ("put on the clock of Asia/Kolkata" in notes(imported)) == (device in IN_UTC)
    assert ("Times are in UTC" in notes(load(DEVICES[device]))) == (device in IN_UTC)


def test_no_name_or_coordinate_reaches_the_workspace(workspace):
    imported = load_all({f"P{number}.dat": content for number, content in enumerate(DEVICES.values())})
    dataset = Datasets(workspace).add(imported.readings, "Study", notes=imported.notes)
    stored = b"".join(path.read_bytes() for path in dataset.folder.iterdir())
    assert b"Jo " not in stored
    assert b"51.123" not in stored
    assert len(imported.readings) == 2 * len(DEVICES)


def test_fitabase_midnight_and_noon_and_its_american_dates():
    imported = load("Id,Time,Value\n7,4/1/2016 12:00:05 AM,60\n7,4/1/2016 12:00:05 PM,70\n7,4/1/2016 1:00:00 PM,80\n")
    assert times(imported) == ["2016-04-01 00:00:05", "2016-04-01 12:00:05", "2016-04-01 13:00:00"]


def test_fitabase_means_count_only_where_there_are_no_seconds():
    imported = load_all(
        {
            "101_heartrate_seconds_20160401.csv": "Time,Value\n4/1/2016 8:00:05 AM,60\n4/1/2016 8:00:15 AM,64\n",
            "101_heartrate_1min_20160401.csv": "Time,Value\n4/1/2016 8:00:00 AM,62\n4/1/2016 8:20:00 AM,70\n",
            "101_heartrate_15min_20160401.csv": "Time,Value\n4/1/2016 8:15:00 AM,71\n4/1/2016 8:30:00 AM,75\n",
            "102_heartrate_1min_20160401.csv": "Time,Value\n4/1/2016 8:00:00 AM,90\n",
        }
    )
    assert [(name, rate) for name, _, rate in rows(imported)] == [*(("101", r) for r in (60, 64, 70, 75)), ("102", 90)]
    assert "2 that average minutes" in notes(imported)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("resting_heart_rate-2024-01-31.json", [{"dateTime": "01/31/24 00:00:00", "value": {"value": 61.5}}]),
        ("daily_resting_heart_rate.csv", "timestamp,beats per minute\n2024-01-31T00:00:00Z,61\n"),
        ("calories-2024-01-31.json", [{"dateTime": "01/31/24 08:00:00", "value": "88"}]),
        ("Minute SpO2 - 2024-01-31.csv", "timestamp,value\n2024-01-31T03:00:00Z,96\n"),
        ("minuteSleep_merged.csv", "Id,date,value,logId\n1,4/12/2016 2:47:30 AM,3,113\n"),
        ("raw_spo2_auto_spo2.csv", "start,duration,value\n2024-01-31T12:00:00+02:00,[60],[97]\n"),
        ("TEMP.csv", "1706702400.000000\n4.000000\n33.1\n33.2\n"),
        ("Activities.csv", "Date,Avg HR,Max HR\n2024-01-31 12:00:00,140,170\n"),
        ("route.gpx", "<gpx><trkpt><time>2024-01-31T12:00:00Z</time></trkpt></gpx>"),
        ("photo.jpg", b"\xff\xd8\xff\xe0" + bytes(range(256))),
    ],
)
def test_an_exports_other_files_are_skipped_by_name(name, content):
    imported = load_all({name: content, "P1.csv": DEVICES["oura"]})
    assert len(imported.readings) == 2
    assert any(note.startswith("Skipped") and name in note for note in imported.notes)


def test_a_fitbit_response_that_spans_midnight():
    dataset = [{"time": "23:59:00", "value": 60}, {"time": "00:00:00", "value": 61}]
    days = [{"dateTime": "2024-01-31"}, {"dateTime": "2024-02-01"}]
    response = {"activities-heart": days, "activities-heart-intraday": {"dataset": dataset}}
    assert times(load(response)) == ["2024-01-31 23:59:00", "2024-02-01 00:00:00"]


def test_apple_exports_that_no_xml_parser_accepts():
    export = apple(
        apple_record("2024-01-31 12:00:00 +0000", 70).replace("Jo Watch", "Jo\x0b's > Watch"),
        '<WorkoutStatistics type="HKQuantityTypeIdentifierHeartRate" startDate="a" startDate="b" average="99"/>',
        f"<!-- {apple_record('2024-01-31 12:00:01 +0000', 99)} -->",
        apple_record("2024-01-31 12:00:05 +0000", 72).replace('"', "'").replace(" startDate", "\n\tstartDate"),
        prolog="<!DOCTYPE HealthData [\n<!-- <Record> -->\n<!ATTLIST Record type CDATA\n<!ELEMENT Me EMPTY>>\n]>\n",
    )
    archive = {"apple_health_export/导出.xml": export, "__MACOSX/apple_health_export/._导出.xml": b"\0\5\x16"}
    imported = load(made.zipped(archive), "P1.zip", timezone="Asia/Tokyo")
    assert rows(imported) == [("P1", *reading) for reading in EXPECTED]
    assert "Nothing was dropped" in notes(imported)


@pytest.mark.parametrize("chunk", [37, 150, 1000])
def test_apple_records_and_comments_across_the_edges_of_pieces(monkeypatch, chunk):
    monkeypatch.setattr("core.importing.files.source.CHUNK", chunk)
    records = [apple_record(f"2024-01-31 12:00:{second:02d} +0100", 70) for second in range(60)]
    export = apple(*(f"<!--{record}-->" if second % 3 == 0 else record for second, record in enumerate(records)))
    imported = load(export)
    assert (imported.readings.second % 60).tolist() == [second for second in range(60) if second % 3]
    assert "Nothing was dropped" in notes(imported)
    assert "cut short" not in notes(imported)


def test_files_that_are_cut_short_say_so():
    cut = load(DEVICES["apple"][:-30])
    assert len(cut.readings) == 1
    assert "cut short" in notes(cut)
    assert "1 in damaged records" in notes(cut)
    assert "cut short" in notes(load(DEVICES["fit"][:-5]))
    with pytest.raises(InputError, match="cut short at line 6"):
        load(made.TCX[: made.TCX.index("12:00:02")])


def test_fit_compressed_timestamps_and_the_wearers_offset():
    content = made.fit(
        made.fit_record(FIT_NOON, 70),
        *(made.fit_message(made.RECORD, {3: ("B", 71)}, compressed_time=FIT_NOON + step) for step in (20, 40)),
        made.fit_message(made.ACTIVITY, {253: ("I", FIT_NOON + 50), 5: ("I", FIT_NOON + 50 - 5 * 3600)}),
    )
    assert times(load(content, timezone="Asia/Tokyo")) == [f"2024-01-31 07:00:{s:02d}" for s in (0, 20, 40)]


def test_fit_timestamp_16_rolls_over():
    steps = (60, 40_000, 80_000)
    samples = (made.fit_message(made.MONITORING, {26: ("H", (FIT_NOON + s) % 65_536), 27: ("B", 60)}) for s in steps)
    imported = load(made.fit(made.fit_message(made.MONITORING, {253: ("I", FIT_NOON)}), *samples))
    assert (imported.readings.second - 1_706_702_400).tolist() == list(steps)


def test_fit_with_device_time_or_a_wrong_checksum_is_refused():
    with pytest.raises(InputError, match=r"no usable time.*no calendar date"):
        load(made.fit(made.fit_record(17_217_864, 150)))
    with pytest.raises(InputError, match="damaged"):
        load(DEVICES["fit"][:-3] + b"\x99" + DEVICES["fit"][-2:])


def test_fhir_ndjson_names_its_people_and_counts_the_rest(monkeypatch):
    monkeypatch.setattr("core.importing.parsing.json_documents.CHUNK", 50)
    resources = [
        made.observation("2024-01-31T12:00:00Z", 70, subject="Patient/007/_history/2"),
        made.observation("2024-01-31T12:00:00Z", 80, subject="urn:uuid:ab-12"),
        made.observation("2024-01-31T12:00:00Z", 36, code="8310-5"),
        made.observation("2024-01-31", 60),
    ]
    imported = load("\n".join(map(json.dumps, resources)))
    assert imported.readings.ids == ("007", "ab-12")
    assert "1 of other measurements; 1 with a date but no time of day" in notes(imported)
    assert imported.ids_from_file_names == ()
