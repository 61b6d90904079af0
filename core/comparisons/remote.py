"""One run on a cluster's worker. Parquet and JSON come in and go out, and the raw data stays in memory."""

import json
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, cast

import pyarrow as pa
from threadpoolctl import threadpool_limits

from ..data.storage import read_parquet
from ..errors import SynthesisError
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


def _run(parquet: bytes, order: dict[str, Any], folder: Path) -> dict[str, Any]:
    # The key covers the generator's version, so a worker with other code cannot put its result in the cache.
    if order["version"] != VERSION or (spec := RunSpec.from_json(order["spec"])).task.key != order["key"]:
        raise SynthesisError(
            f"A worker of the cluster has another Pulseveil ({VERSION}) than this machine ({order['version']}). "
            "Install the same on both."
        )
    readings = spec.selection.take(read_parquet(cast(Path, pa.BufferReader(parquet))))
    context = Context(workspace=Workspace(folder), folder=folder, report=lambda _: None, watched=lambda: False)
    spec.setting.generator.warm_up()
    # One thread, as in a local worker: more would sum in another order, and change a seeded result.
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    with threadpool_limits(1):
        return run_on(readings, spec, context)
