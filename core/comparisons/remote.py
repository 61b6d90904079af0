"""What a cluster's worker does. Parquet and JSON come in and go out, and the raw data stays in memory."""

import json
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

from ..data.batched import Columns
from ..data.person_days import PersonDays
from ..data.readings import Readings
from ..data.storage import read_parquet
from ..errors import SynthesisError
from ..generators.setting import Setting
from ..generators.synthesis import person_days_of
from ..runs.cache import SYNTHETIC_FILE
from ..runs.kinds.synthesis import run_on
from ..runs.spec import RunSpec
from ..runs.task import Context
from ..runs.worker import failure_message
from ..version import VERSION
from ..workspace import Workspace

# A worker may have several threads, but SmartNoise keeps its seeds in globals.
_ONE_AT_A_TIME = threading.Lock()


def run(parquet: bytes, order: str) -> tuple[str, bytes]:
    """Gives {"result": ...} and the synthetic table, or {"failure": ...}.

    It never raises, since Dask would log the arguments, which name people.
    """
    try:
        with _ONE_AT_A_TIME, tempfile.TemporaryDirectory() as name:
            result = _run(parquet, json.loads(order), Path(name))
            return json.dumps({"result": result}), (Path(name) / SYNTHETIC_FILE).read_bytes()
    except Exception as error:
        return json.dumps({"failure": failure_message(error)}), b""


def summarise(parquet: bytes, order: str) -> tuple[str, bytes]:
    """From `packed` readings to what `days_from` reads. Like `run`, it never raises."""
    try:
        asked = json.loads(order)
        if asked["version"] != VERSION:
            raise _other_version(asked["version"])
        columns = _columns(parquet)
        roster = tuple(map(str, range(columns["person"].max(initial=-1) + 1)))
        days = person_days_of(Readings(roster, **columns), Setting.from_json(asked["setting"]))
        return "{}", _parquet({"Person": days.person, "Day": days.day, **days.figures})
    except Exception as error:
        return json.dumps({"failure": failure_message(error)}), b""


def packed(readings: Readings) -> bytes:
    """The readings as Parquet, without ids or facts."""
    activity = {} if readings.activity is None else {"activity": readings.activity}
    return _parquet({"person": readings.person, "second": readings.second, "rate": readings.rate, **activity})


def days_from(parquet: bytes) -> PersonDays:
    """Read a worker's person-days. They have no ids, which the sender adds."""
    columns = _columns(parquet)
    return PersonDays.unnamed(0, columns.pop("Person"), columns.pop("Day"), columns)


def _parquet(columns: Columns) -> bytes:
    """Parquet with little compression: one sender feeds all the workers, so its time matters most."""
    file = pa.BufferOutputStream()
    pq.write_table(pa.table(dict(columns)), file, use_dictionary=False, write_statistics=False, compression="lz4")
    return bytes(file.getvalue())


def _columns(parquet: bytes) -> dict[str, Any]:
    table = pq.ParquetFile(pa.BufferReader(parquet)).read(use_threads=False)
    return {name: table[name].to_numpy() for name in table.column_names}


def _other_version(senders: str) -> SynthesisError:
    return SynthesisError(
        f"A worker of the cluster has another Pulseveil ({VERSION}) than this machine ({senders}). "
        "Install the same on both."
    )


def _run(parquet: bytes, order: dict[str, Any], folder: Path) -> dict[str, Any]:
    # The key covers the generator's version, so a worker with other code cannot put its result in the cache.
    if order["version"] != VERSION or (spec := RunSpec.from_json(order["spec"])).task.key != order["key"]:
        raise _other_version(order["version"])
    readings = spec.selection.take(read_parquet(pa.BufferReader(parquet)))
    spec.setting.check_data(readings, clock_unknown=order["clock_unknown"])
    context = Context(workspace=Workspace(folder), folder=folder, report=lambda _: None, watched=lambda: False)
    spec.setting.generator.warm_up()
    # One thread, as in a local worker: more would sum in another order, and change a seeded result.
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    with threadpool_limits(1):
        return run_on(readings, spec, context)
