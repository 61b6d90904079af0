"""Damaged files end in readings or in our own error. PULSEVEIL_FUZZ_ROUNDS makes the search longer."""

import copy
import gzip
import os
import random
from datetime import datetime

import numpy as np
import pytest

from core.data.days import summarise_days
from core.errors import InputError
from tests.support import exports as made
from tests.support.exports import DEVICES, as_bytes, load

ROUNDS = int(os.environ.get("PULSEVEIL_FUZZ_ROUNDS", "120"))
TABLE = "Id;Date;Time;Rate\n007;31.01.2024;2:05 PM;70,5\n008;31.01.2024;14:05:09;81\n"
SEEDS = {name: as_bytes(content) for name, content in DEVICES.items()} | {
    "table": TABLE.encode(),
    "paper": b"Id,Rate,Unix_Min\n1,70,24345394\n2,71.5,24345395\n",
    "epochs": b"user,timestamp,tz,type,value\na,1706709909123,+01:00,hr,70\nb,1706709919123,Asia/Tokyo,hr,71\n",
    "gzip": gzip.compress(TABLE.encode(), mtime=0),
    "zip": made.zipped({"a/hr.csv": TABLE, "b.zip": made.zipped({"c.gpx": made.GPX})}),
    "xlsx": made.workbook(A=[["time", "hr"], [datetime(2024, 1, 31, 9), 70]]),
    "parquet": made.parquet({"id": ["a", "b"], "time": [datetime(2024, 1, 31, 9)] * 2, "hr": [70, 71]}),
}
SPLICES = [
    b'"',
    b",",
    b";",
    b"\n",
    b"\0",
    b"-",
    b"e999",
    b"9" * 25,
    b"inf",
    b"NaN",
    b"[",
    b"<",
    b"&",
    b"\xff",
    b"/",
    b" ",
]
ODD_VALUES = [
    None,
    True,
    -1,
    1e308,
    10**30,
    float("nan"),
    "",
    "\ud800",
    "1/2/2024 1:00",
    [],
    [[]],
    {},
    [None],
    {"a": 1},
]


def mutated(content, generator):
    data = bytearray(content)
    for _ in range(generator.randint(1, 3)):
        at, size = generator.randrange(len(data) + 1), generator.randint(0, 12)
        start = generator.randrange(len(content))
        data[at : at + generator.choice([0, 1, 1, size, size, len(data)])] = generator.choice(
            [generator.choice(SPLICES), generator.randbytes(1), b"", content[start : start + size], b"%d" % size]
        )
    return bytes(data)


def reshaped(value, generator):
    if generator.random() < 0.06:
        return copy.deepcopy(generator.choice(ODD_VALUES))
    if isinstance(value, dict):
        return {key: reshaped(item, generator) for key, item in value.items()}
    return [reshaped(item, generator) for item in value] if isinstance(value, list) else value


def loads_or_refuses(content):
    try:
        imported = load(content, timezone="Europe/Berlin")
    except InputError as error:
        str(error).encode()
        return False
    "".join(imported.notes).encode()
    assert np.all((imported.readings.rate >= 20) & (imported.readings.rate <= 250))
    assert {day.id for day in summarise_days(imported.readings)} == set(imported.readings.ids)
    return True


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_bytes(name):
    generator = random.Random(name)
    assert loads_or_refuses(SEEDS[name])
    outcomes = [loads_or_refuses(mutated(SEEDS[name], generator)) for _ in range(ROUNDS)]
    assert not all(outcomes)


@pytest.mark.parametrize("name", [name for name, content in DEVICES.items() if isinstance(content, dict | list)])
def test_json_of_the_wrong_shape(name):
    generator = random.Random(name)
    documents = ([reshaped(DEVICES[name], generator)] for _ in range(ROUNDS))
    assert {loads_or_refuses(as_bytes(document)[1:-1]) for document in documents} == {True, False}
