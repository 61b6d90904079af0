"""Small made-up exports, and short ways to read them."""

import io
import json
import struct
import zipfile
from datetime import UTC, datetime

from fitdecode.utils import compute_crc

from core.importing.importer import ReadOptions, Upload, read_files


def load(content, name="P1.csv", **options):
    return load_all({name: content}, **options)


def load_all(files, **options):
    return read_files([Upload(name, as_bytes(content)) for name, content in files.items()], ReadOptions(**options))


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def rows(imported):
    """(id, wall-clock time, rate) for each reading."""
    readings = imported.readings
    return [
        (readings.ids[person], f"{datetime.fromtimestamp(second, UTC):%Y-%m-%d %H:%M:%S}", rate)
        for person, second, rate in zip(readings.person, readings.second.tolist(), readings.rate.tolist(), strict=True)
    ]


def states(imported, person=None):
    """A character a reading: unknown, active, still or at rest."""
    readings = imported.readings if person is None else imported.readings.only([person])
    return "".join("?As_"[state] for state in readings.states)


def times(imported):
    return [time for _, time, _ in rows(imported)]


def notes(imported):
    return "\n".join(imported.notes)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(content), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def parquet(columns):
    import pyarrow as pa
    import pyarrow.parquet as pq

    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer)
    return buffer.getvalue()


def apple_record(time, value, kind="HeartRate"):
    return f'<Record type="HKQuantityTypeIdentifier{kind}" sourceName="Jo Watch" startDate="{time}" value="{value}"/>\n'


def apple(*records, prolog=""):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{prolog}<HealthData locale="en">\n{"".join(records)}</HealthData>'


def observation(time, value, code="8867-4", subject="Patient/p1", **fields):
    return {
        "resourceType": "Observation",
        "code": {"coding": [{"system": "http://loinc.org", "code": code}]},
        "subject": {"reference": subject, "display": "Jo Example"},
        "effectiveDateTime": time,
        "valueQuantity": {"value": value},
        **fields,
    }


FIT_NOON = int(datetime(2024, 1, 31, 12, tzinfo=UTC).timestamp()) - 631_065_600
RECORD, MONITORING, ACTIVITY = 20, 55, 34
_FIT_TYPES = {"B": 0x02, "H": 0x84, "I": 0x86}


def fit_message(kind, fields, *, compressed_time=None):
    """A definition and one message. `fields` maps a field's number to its struct code and value."""
    definition = struct.pack("<BBBHB", 0x40, 0, 0, kind, len(fields))
    definition += b"".join(bytes([n, struct.calcsize(code), _FIT_TYPES[code]]) for n, (code, _) in fields.items())
    header = 0 if compressed_time is None else 0x80 | compressed_time % 32
    return definition + bytes([header]) + b"".join(struct.pack("<" + code, value) for code, value in fields.values())


def fit_record(timestamp, rate):
    return fit_message(RECORD, {253: ("I", timestamp), 3: ("B", rate)})


def fit(*messages):
    body = b"".join(messages)
    content = struct.pack("<BBHI4s", 12, 0x10, 2000, len(body), b".FIT") + body
    return content + struct.pack("<H", compute_crc(content))


TCX = """  \n<?xml version="1.0"?>
<t:TrainingCenterDatabase xmlns:t="urn:tcx"><t:Lap>
<t:AverageHeartRateBpm><t:Value>99</t:Value></t:AverageHeartRateBpm><t:Track>
<t:Trackpoint><t:Time>2024-01-31T12:00:00Z</t:Time><t:HeartRateBpm><t:Value> 70 </t:Value></t:HeartRateBpm>
</t:Trackpoint><t:Trackpoint><t:Time>2024-01-31T12:00:02Z</t:Time></t:Trackpoint>
<t:Trackpoint><t:Time>2024-01-31T12:00:05Z</t:Time><t:HeartRateBpm><t:Value>72</t:Value></t:HeartRateBpm>
</t:Trackpoint></t:Track></t:Lap></t:TrainingCenterDatabase>"""
GPX = """<gpx xmlns="urn:gpx" xmlns:x="urn:x"><metadata><time>2020-01-01T00:00:00Z</time></metadata>
<wpt lat="51.123" lon="0"><time>2024-01-31T12:00:00Z</time><extensions><x:hr>70</x:hr></extensions></wpt>
<trk><trkpt><time>2024-01-31T12:00:01Z</time><extensions><x:E><x:hr>255</x:hr></x:E></extensions></trkpt>
<trkpt><time>2024-01-31T12:00:05.500Z</time><extensions><x:E><x:hr>72</x:hr></x:E></extensions></trkpt></trk></gpx>"""
_SAMSUNG = "com.samsung.health.heart_rate."

# Each holds 70 bpm at 12:00:00 and 72 bpm at 12:00:05 on 2024-01-31, by the wearer's clock or in UTC.
DEVICES = {
    "fitabase": "Time,Value\n1/31/2024 12:00:00 PM,70\n1/31/2024 12:00:05 PM,72\n",
    "fitbit export": [
        {"dateTime": "01/31/24 12:00:00", "value": {"bpm": 70, "confidence": 2}},
        {"dateTime": "01/31/24 12:00:05", "value": {"bpm": 72, "confidence": 0}},
    ],
    "fitbit takeout": "\ufefftimestamp,beats per minute\n2024-01-31T12:00:00Z,70.0\n2024-01-31T12:00:05Z,72.0\n",
    "fitbit api": {
        "activities-heart": [{"dateTime": "2024-01-31", "value": {"restingHeartRate": 55}}],
        "activities-heart-intraday": {
            "dataset": [{"time": "12:00:00", "value": 70}, {"time": "12:00:05", "value": 72}],
            "datasetType": "second",
        },
    },
    "apple": apple(
        apple_record("2024-01-31 12:00:00 -0700", 70),
        apple_record("2024-01-31 12:00:01 -0700", 45, "HeartRateVariabilitySDNN"),
        apple_record("2024-01-31 12:00:02 -0700", 25, "HeartRateRecoveryOneMinute"),
        apple_record("2024-01-31 12:00:03 -0700", 55, "RestingHeartRate"),
        apple_record("2024-01-31 12:00:05 -0700", 72),
    ),
    "fit": fit(fit_record(FIT_NOON, 70), fit_record(FIT_NOON + 1, 255), fit_record(FIT_NOON + 5, 72)),
    "tcx": TCX,
    "gpx": GPX,
    "samsung": (
        f"com.samsung.shealth.tracker.heart_rate,6307003,3\ntag_id,{_SAMSUNG}heart_beat_count,{_SAMSUNG}start_time,"
        f"{_SAMSUNG}create_time,{_SAMSUNG}max,{_SAMSUNG}time_offset,{_SAMSUNG}end_time,{_SAMSUNG}heart_rate\n"
        "21000,1,2024-01-31 03:00:00.000,2024-01-31 09:00:00.000,90,UTC+0900,2024-01-31 03:59:00.000,70.0,\n"
        "21313,1,2024-01-31 15:30:05.000,2024-01-31 19:00:00.000,90,UTC-0330,2024-01-31 16:00:00.000,72.0,\n"
    ),
    "polar logger": (
        "Phone timestamp;HR [bpm]\n2024-01-31T12:00:00.323;70\n2024-01-31T12:00:01.3;0\n2024-01-31T12:00:05.901;72\n"
    ),
    "polar flow": (
        "Name,Sport,Date,Start time,Duration,Average heart rate (bpm)\nJo Example,RUNNING,31-01-2024,11:59:00,00:02:00,"
        "71\nSample rate,Time,HR (bpm),Speed (km/h),\n1,00:00:59,,0.0,\n,00:01:00,70,0.0,\n,00:01:05,72,0.0,\n"
    ),
    "oura": "timestamp,bpm,quality\r\n2024-01-31T12:00:00.000Z,70,good\r\n2024-01-31T12:00:05.000Z,72,bad\r\n",
    "oura api": {
        "data": [
            {"bpm": 70, "source": "awake", "timestamp": "2024-01-31T12:00:00+00:00"},
            {"bpm": 72, "source": "rest", "timestamp": "2024-01-31T12:00:05+00:00"},
        ],
        "next_token": None,
    },
    "withings": (
        'start,duration,value\n2024-01-31T12:00:00+02:00,"[5,60]","[70,72]"\n2024-01-31T12:00:00+02:00,[5],[70]\n'
    ),
    "zepp": "\ufeffdate,time,heartRate\n2024-01-31,12:00:00,70\n2024-01-31,12:00:01,0\n2024-01-31,12:00:05,72\n",
    "empatica": "1706702400.000000\n1.000000\n70.00\n0\n0\n0\n0\n72.00\n",
    "fhir": {
        "resourceType": "Bundle",
        "entry": [
            {"resource": {"resourceType": "Patient", "name": [{"text": "Jo Example"}]}},
            {"resource": observation("2024-01-31T12:00:00+01:00", 70)},
            {"resource": observation("2024-01-31T12:00:01+01:00", 80, code="29463-7")},
            {"resource": observation("2024-01-31T12:00:02+01:00", 90, status="entered-in-error")},
            {"resource": observation("2024-01-31", 60)},
            {"resource": observation(None, 72, effectivePeriod={"start": "2024-01-31T12:00:05+01:00"})},
        ],
    },
    "open mhealth": [
        {"heart_rate": {"value": 70}, "effective_time_frame": {"date_time": "2024-01-31T12:00:00-08:00"}},
        {"step_count": {"value": 80}, "effective_time_frame": {"date_time": "2024-01-31T12:00:00-08:00"}},
        {
            "header": {"schema_id": {"name": "heart-rate"}},
            "body": {
                "heart_rate": {"value": 72},
                "effective_time_frame": {"time_interval": {"start_date_time": "2024-01-31T12:00:05-08:00"}},
            },
        },
    ],
}
