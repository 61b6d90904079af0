"""Carries jobs from the queue to a Dask client, and their results into the cache."""

import json
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from ..runs.cache import SYNTHETIC_FILE
from ..runs.pool import life_sign
from ..runs.service import Runs
from ..runs.task import Task
from ..version import VERSION

_FETCH_SECONDS = 60
_LOST = "The cluster's workers stopped while running this, perhaps for lack of memory. See their logs, and retry."
NOT_INSTALLED = "Pulseveil is not installed on a worker of the cluster. Install this same version on each, and retry."


def entry_point(name: str) -> Callable[[bytes, str], tuple[str, bytes] | None]:
    """Wrap a function of `remote`, to be sent to a worker.

    Dask sends a nested function's code. It would send a module's function by name, which a worker may not know: this
    package is `pulseveil.core` where it is installed, but `core` in a checkout and in the app.
    """

    def pulseveil_run(parquet: bytes, order: str) -> tuple[str, bytes] | None:
        from importlib import import_module

        for package in ("pulseveil.core", "core"):
            try:
                remote = import_module(f"{package}.comparisons.remote")
            except ImportError:
                continue
            reply: tuple[str, bytes] = getattr(remote, name)(parquet, order)
            return reply
        return None

    return pulseveil_run


@dataclass(frozen=True)
class _Sent:
    task: Task
    future: Any
    alive: Any  # a lock, which tells local pools that this job's worker has not died


class Dispatcher:
    """The queue sees each job on the cluster as having a worker of its own."""

    def __init__(self, runs: Runs, client: Any, data: Any, owner: str) -> None:
        self._runs, self._client, self._data, self._owner = runs, client, data, owner
        self._names = (f"{uuid.uuid4().hex[:12]}-{number}" for number in count())
        self._sent: dict[str, _Sent] = {}

    def fill(self, slots: int) -> None:
        while len(self._sent) < slots:
            worker = next(self._names)
            alive = life_sign(self._runs.workspace, worker)
            alive.acquire()
            if not (claimed := self._runs.queue.claim(worker, slots=1, owner=self._owner)):
                _release(alive)
                return
            task = claimed[0]
            unknown = self._runs.datasets.get(task.dataset).clock_unknown
            order = json.dumps({"version": VERSION, "key": task.key, "spec": task.payload, "clock_unknown": unknown})
            self._sent[worker] = _Sent(
                task, self._client.submit(entry_point("run"), self._data, order, pure=False), alive
            )

    def collect(self) -> None:
        """Dask itself runs a job again whose worker died, and gives up on one that kills several."""
        for worker, sent in list(self._sent.items()):
            if sent.future.status == "error":
                self._runs.queue.fail(worker, _LOST)
            elif sent.future.status == "finished":
                self._store(worker, sent)
            elif sent.future.status != "cancelled":
                continue
            self._forget(worker)

    def drop_unwanted(self) -> None:
        for worker in list(self._sent):
            if self._runs.queue.report(worker, 0.0) is None:
                self._forget(worker)

    def put_back(self) -> None:
        for worker in list(self._sent):
            self._forget(worker)

    def _store(self, worker: str, sent: _Sent) -> None:
        try:
            answer = sent.future.result(timeout=_FETCH_SECONDS)
        except Exception:  # its worker died before the result was fetched: the job goes back into the queue
            return
        report: dict[str, Any] = json.loads(answer[0]) if answer else {"failure": NOT_INSTALLED}
        if "failure" in report:
            self._runs.queue.fail(worker, report["failure"])
            return
        try:
            self._runs.finish(sent.task, worker, report["result"], {SYNTHETIC_FILE: answer[1]})
        finally:
            self._runs.cache.remove_draft(sent.task, worker)

    def _forget(self, worker: str) -> None:
        sent = self._sent.pop(worker)
        self._runs.queue.put_back(worker)  # if it is neither done nor failed
        sent.future.release()
        _release(sent.alive)


def _release(lock: Any) -> None:
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)
