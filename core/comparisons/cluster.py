"""Runs a comparison's jobs on Dask distributed. Jobs are claimed from the same queue and end in the same cache."""

import logging
import os
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from ..data.selection import Selection
from ..data.storage import write_parquet
from ..errors import InputError, SynthesisError
from ..runs.jobs import Priority
from ..runs.service import Runs
from ..runs.task import Task
from .comparison import Comparison
from .dispatcher import Dispatcher

SCHEDULER_VARIABLE = "PULSEVEIL_SCHEDULER"
CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 120
_POLL_SECONDS = 0.05
_CHECK_SECONDS = 1.0  # between looks at the cluster's size, and at whether jobs are still wanted


def configured_scheduler() -> str | None:
    """The scheduler's address from the environment. No page can set it, since raw data is sent there."""
    return checked_address(address) if (address := os.environ.get(SCHEDULER_VARIABLE)) else None


def checked_address(address: str) -> str:
    match = re.fullmatch(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})", address)
    if not match or not 0 < int(match[1]) < 2**16:
        raise InputError(f"'{address}' is not a scheduler's address. Write it as tls://HOST:PORT or tcp://HOST:PORT.")
    return address


def run_on_cluster(
    comparison: Comparison,
    runs: Runs,
    address: str,
    *,
    stop: threading.Event | None = None,
    tick: Callable[[], None] | None = None,
) -> None:
    """Returns when each synthesis is done, has failed or was cancelled. The caller wants the jobs, under any owner."""
    tasks = [
        task for task, job in zip(comparison.syntheses, runs.jobs(comparison.syntheses), strict=True) if job.active
    ]
    if not tasks:
        return
    owner = f"{comparison.owner}-cluster"
    with ExitStack() as cleanup:
        runs.want(owner, tasks, Priority.STUDY)
        cleanup.callback(runs.queue.drop_owner, owner)
        client = cleanup.enter_context(connected(address))
        # As a task and not scattered: the scheduler can then replace it if the workers that hold it die.
        data = client.submit(bytes, _parquet(comparison, tasks), pure=False)
        dispatcher = Dispatcher(runs, client, data, owner)
        cleanup.callback(dispatcher.put_back)
        checked, staffed, workers = 0.0, time.monotonic(), 0
        while not (stop and stop.is_set()):
            if time.monotonic() - checked > _CHECK_SECONDS:
                checked = time.monotonic()
                if not any(job.active for job in runs.queue.jobs(tasks).values()):
                    return
                if workers := count_workers(client, address):
                    staffed = checked
                elif checked - staffed > NO_WORKERS_SECONDS:
                    raise SynthesisError(f"The scheduler at {address} has no workers. Start some, and resume.")
                dispatcher.drop_unwanted()
                if tick:
                    tick()
            dispatcher.collect()
            if client.status == "running":
                dispatcher.fill(2 * workers)  # each worker's next job waits beside it
            time.sleep(_POLL_SECONDS)


@contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise InputError("A cluster needs Dask. Install it with: pip install distributed") from None
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})  # the data is meant to be in it
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we report a lost scheduler, with no traceback
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False, direct_to_workers=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(
            f"Cannot reach a scheduler at {address}. Check that it runs, and for tls:// that Dask is given "
            "this machine's certificate."
        ) from error
    try:
        yield client
    finally:
        client.close()  # the cluster then drops the data


def count_workers(client: Any, address: str) -> int:
    try:
        if client.status == "running":
            return len(client.nthreads())
    except (OSError, AttributeError):  # the connection has just broken
        pass
    raise SynthesisError(f"The scheduler at {address} no longer answers. Start it again and resume: runs are kept.")


def _parquet(comparison: Comparison, tasks: list[Task]) -> bytes:
    """Only the person-days that these jobs read."""
    days = {(name, day) for task in tasks for name, day in task.payload["selection"]["person_days"]}
    with tempfile.TemporaryDirectory(dir=comparison.dataset.folder) as folder:
        write_parquet(comparison.dataset.readings(Selection(tuple(sorted(days)))), Path(folder) / "sent.parquet")
        return (Path(folder) / "sent.parquet").read_bytes()
