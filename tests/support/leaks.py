"""Made-up data that passes for real, and a search for it in what a browser was sent."""

import numpy as np
import pyarrow as pa
from google.protobuf.message import Message
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from core.data.curves import Curve, day_curves
from core.data.readings import Readings
from core.data.simulator import FIRST_DAY, simulate
from core.evaluation.metrics import block_means, correlation

# Letters and digits only, so that no escaping for Markdown, JSON or a URL can disguise them.
IDS = tuple(f"Zq704{number}x" for number in range(7))
FILE_NAME = "WardNorth"
# Each person holds a rate of their own for two hours a day, which survives any smoothing and any mean over days.
# Text is searched for four decimals, since a chart's coordinates have three and can be any of those by chance.
PLATEAUS = 91.37574 + np.arange(len(IDS))
_AS_GOOD_AS_RAW, _HALF_HOURS = 0.97, 20
_ARROW = b"\xff\xff\xff\xff"


def telltale_readings():
    """Three days of each person. The last one's days are all too short, so that notes name them."""
    base = simulate(people=len(IDS), days=3, seed=5, per_minute=True)
    person, minute = base.person.astype(int), base.unix_minute % 1440
    rate = np.where((minute - 720 - 60 * person) // 120 == 0, PLATEAUS[person], base.rate)
    kept = (person < len(IDS) - 1) | ((minute > 1000) & (base.day <= FIRST_DAY + 1))
    return Readings.of(IDS, person[kept], base.second[kept], rate[kept])


def add_telltale_dataset(datasets):
    notes = [f"Read {FILE_NAME}.csv.", f"Dropped 2 readings of {IDS[0]}."]
    return datasets.add(telltale_readings(), f"{FILE_NAME}.csv", notes=notes, ids_from_file_names=IDS[:2])


class LeakFinder:
    def __init__(self):
        days = day_curves(telltale_readings()).values()
        self._shapes = [block_means(curve) for own in days for curve in own.values()]

    def find(self, frames, texts):
        """Which of "id", "file name", "raw rate" and "raw shape" are in these websocket frames and other texts."""
        everything = b"".join([*frames, *(text.encode() for text in texts)])
        tables = [table for frame in frames for table in _tables(ForwardMsg.FromString(frame))]
        numbers = [column.to_numpy(float) for table in tables for _, column in table.select_dtypes("number").items()]
        found = {
            "id": any(name.encode() in everything for name in IDS),
            "file name": FILE_NAME.encode() in everything,
            "raw rate": any(f"{rate:.4f}".encode() in everything for rate in PLATEAUS)
            or any((np.abs(column[:, None] - PLATEAUS) < 1e-4).sum(axis=0).max() > 1 for column in numbers),
            "raw shape": any(self._follows_a_raw_day(curve) for table in tables for curve in _curves(table)),
        }
        return {kind for kind, leaked in found.items() if leaked}

    def _follows_a_raw_day(self, curve):
        """Finds a curve that was rounded, or hardly changed by a generator."""
        shape = block_means(curve)
        return any(
            np.count_nonzero(~np.isnan(shape + raw)) >= _HALF_HOURS and (correlation(shape, raw) or 0) > _AS_GOOD_AS_RAW
            for raw in self._shapes
        )


def _tables(message):
    """Every Arrow table, whatever kind of element holds it."""
    for _, value in message.ListFields():
        items = [value] if isinstance(value, Message | bytes | str | int | float) else value
        for item in items:
            if isinstance(item, Message):
                yield from _tables(item)
            elif isinstance(item, bytes) and item.startswith(_ARROW):
                yield pa.ipc.open_stream(item).read_pandas()


def _curves(table):
    if "hour" in table:
        table = table.assign(minute=(60 * table.pop("hour")).round())
    if "minute" not in table:
        return
    series = list(table.select_dtypes(exclude="number"))
    for _, rows in table.groupby(series, observed=True) if series else [(None, table)]:
        for name in rows.select_dtypes("number").columns.drop("minute"):
            worn = rows[rows[name].notna() & rows["minute"].between(0, 1439)]
            yield Curve(worn["minute"].to_numpy(int), worn[name].to_numpy(float))
