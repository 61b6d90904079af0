"""Starts worker processes, replaces those that end, and fails the jobs of those that died."""

import os
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from ..errors import InputError
from ..system import nvidia_cards, own_process_group
from ..workspace import Workspace
from .cache import Cache
from .jobs import OWN_LANE
from .queue import Queue

WORKERS_VARIABLE = "PULSEVEIL_WORKERS"
DEFAULT_MOST_SLOTS = 8  # each warm worker holds a few hundred megabytes
SPARE_WORKERS = len(OWN_LANE) + 2  # beyond the slots, started when needed; two are always left for Priority.NOW
MOST_FAILED_STARTS = 5
DIED = "The background worker stopped unexpectedly, perhaps for lack of memory. Close other programs and retry."
CANNOT_START = "Background workers cannot start. The terminal that runs Pulseveil shows why; reinstalling may help."


def default_slots() -> int:
    """How many background jobs run at once."""
    if given := os.environ.get(WORKERS_VARIABLE):
        if not (given.isdecimal() and int(given) >= 1):
            raise InputError(f"{WORKERS_VARIABLE} cannot be '{given}'. Set it to a whole number from 1, or unset it.")
        return int(given)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, DEFAULT_MOST_SLOTS)


def life_sign(workspace: Workspace, worker: str) -> FileLock:
    """A lock that a worker holds all its life. The system frees it however the worker ends."""
    return FileLock(workspace.folder("workers") / f"{worker}.lock", thread_local=False)


def child_command(module: str) -> tuple[list[str], dict[str, str]]:
    """The command and environment that run a module of ours in a process of its own, on one thread.

    One thread a process keeps seeded results the same however many run side by side.
    """
    paths = [str(Path(__file__).resolve().parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return [sys.executable, "-P", "-m", module], {**os.environ, **threads, "PYTHONPATH": os.pathsep.join(paths)}


class Pool:
    """The app's pool serves everyone and keeps one worker warm and free. A command's serves its `owner` alone."""

    def __init__(
        self, workspace: Workspace, *, slots: int | None = None, owner: str | None = None, most: int | None = None
    ) -> None:
        self._workspace, self._owner = workspace, owner
        self._slots = slots or default_slots()
        self._most = self._slots + SPARE_WORKERS if most is None else min(most, self._slots)
        self._queue, self._cache = Queue(workspace), Cache(workspace)
        self._name, self._numbers = uuid.uuid4().hex[:12], count()
        self._workers: dict[str, subprocess.Popen[bytes]] = {}
        self._failed_starts = 0
        self._gpus = _gpus()
        self._closing = threading.Event()
        self._tend()
        self._supervisor = threading.Thread(target=self._supervise, name="pulseveil-pool", daemon=True)
        self._supervisor.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wake(self) -> None:
        """Tell idle workers to look at the queue now."""
        for process in list(self._workers.values()):
            with suppress(OSError, ValueError):  # it has just ended
                if process.stdin:
                    process.stdin.write(b".")

    def close(self) -> None:
        """End the workers. They put their unfinished jobs back first."""
        self._closing.set()
        self._supervisor.join()
        for process in self._workers.values():
            if process.stdin:
                process.stdin.close()
        for process in self._workers.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            process.wait()
        self._fail_orphaned_jobs()

    def _supervise(self) -> None:
        while not self._closing.wait(0.3):
            try:
                self._tend()
            except Exception as error:  # a full disk, say: without a supervisor every job would hang for ever
                print(f"Pulseveil cannot tend its workers ({type(error).__name__}); trying again.", file=sys.stderr)
                time.sleep(3)

    def _tend(self) -> None:
        for name, process in list(self._workers.items()):
            if process.poll() is not None:
                self._failed_starts = self._failed_starts + 1 if process.returncode == 1 else 0
                del self._workers[name]
                if process.stdin:
                    process.stdin.close()
        self._fail_orphaned_jobs()
        if self._failed_starts >= MOST_FAILED_STARTS:
            self._failed_starts = 0
            while self._queue.claim(f"{self._name}-none", slots=self._slots, owner=self._owner):
                self._queue.fail(f"{self._name}-none", CANNOT_START)
        busy = len(self._queue.busy_workers() & set(self._workers))
        while len(self._workers) < (self._most if self._owner else min(self._most, busy + 1)):
            self._start_worker()

    def _fail_orphaned_jobs(self) -> None:
        """Fail the jobs of dead workers of any pool, including those that a crash of the whole app left behind."""
        known = {path.stem for path in self._workspace.folder("workers").glob("*.lock")} | self._queue.busy_workers()
        for worker in known - {name for name, process in self._workers.items() if process.poll() is None}:
            lock = life_sign(self._workspace, worker)
            with suppress(Timeout, PermissionError):  # Windows: another pool has the lock's file open
                with lock.acquire(blocking=False):
                    self._queue.fail(worker, DIED)
                    self._cache.remove_drafts(worker)
                Path(lock.lock_file).unlink(missing_ok=True)

    def _start_worker(self) -> None:
        number = next(self._numbers)
        name = f"{self._name}-{number}"
        command, environment = child_command("core.runs.worker")
        if self._gpus:
            environment["CUDA_VISIBLE_DEVICES"] = self._gpus[number % len(self._gpus)]
        group, flags = own_process_group()
        # The worker ends when this pipe closes, which happens however the app ends. Its own process group keeps
        # Ctrl-C from reaching it before it has put its job back. Not a session: Linux shares the CPU among
        # sessions whatever their niceness, and background jobs would then not give way to the page.
        self._workers[name] = subprocess.Popen(
            [*command, str(self._workspace.root), name, str(self._slots), self._owner or ""],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            bufsize=0,
            env=environment,
            process_group=group,
            creationflags=flags,
        )


def _gpus() -> list[str]:
    """The GPUs to share out among workers, found without loading torch."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [gpu for gpu in visible.split(",") if gpu]
    return list(nvidia_cards())
