"""A worker process: takes jobs from the queue until the process that started it ends."""

import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..errors import PulseveilError
from ..generators.device import NotTogetherError, holds_gpu_memory
from ..generators.registry import GENERATORS
from ..system import parent_pipe
from ..workspace import Workspace
from .jobs import Priority
from .pool import life_sign
from .service import Runs
from .spec import SYNTHESIS
from .task import Context, Task

WARM_UP_VARIABLE = "PULSEVEIL_WARM_UP"
REPORT_SECONDS = 0.25
IDLE_SECONDS = 0.5
# Loading torch slows a job that arrives meanwhile, and the first visitor's is due just after the start.
QUIET_SECONDS, FIRST_QUIET_SECONDS = 2, 8
PAINT_SECONDS = 1.5  # guesses at the next request wait this long, so that the browser draws the result first
GPU_IDLE_SECONDS = 60  # then a worker that has used a card ends, to free its memory; the pool starts another
TRIM_SECONDS = 10  # trimming looks at the whole cache, which takes longer than a quick job
CANCEL_GRACE_SECONDS = 2.0
BACKGROUND_NICENESS, WARM_UP_NICENESS = 10, 5


class _DroppedError(BaseException):
    """Unwinds a job that is no longer wanted. Not an Exception, so that no library swallows it."""


class _RunningJob(threading.Thread):
    """The work runs beside the main thread, which reports on it and can give up on it."""

    takes_other_seeds = True  # until this worker's GPU has failed at that

    def __init__(self, runs: Runs, worker: str, owner: str | None, task: Task, priority: Priority) -> None:
        super().__init__(daemon=True)
        self.runs, self.worker, self.owner, self.task = runs, worker, owner, task
        self.priority: Priority | None = priority  # None once the job is no longer wanted
        self.progress = 0.0

    def run(self) -> None:
        if self.priority is not Priority.NOW:
            _give_way(BACKGROUND_NICENESS)
        tasks = [self.task]
        try:
            work = [(self.task.payload, self._context(self.task))]
            kind = import_module(f".kinds.{self.task.kind}", __package__)
            tasks += self._other_seeds(kind)
            work += [(task.payload, self._context(task)) for task in tasks[1:]]
            results = kind.run_together(work) if len(work) > 1 else [kind.run(*work[0])]
            for task, result in zip(tasks, results, strict=True):
                self.runs.finish(task, self.worker, result)
        except _DroppedError:
            pass
        except NotTogetherError:
            _RunningJob.takes_other_seeds = False
            self.runs.queue.put_back(self.worker)
        except Exception as error:
            self.runs.queue.fail(self.worker, failure_message(error))
        finally:
            for task in tasks:
                self.runs.cache.remove_draft(task, self.worker)

    def _other_seeds(self, kind: ModuleType) -> list[Task]:
        priority = self.priority
        if self.task.kind != SYNTHESIS or priority is None or self._watched() or not self.takes_other_seeds:
            return []
        together = kind.numbers_together(self.task.payload)
        return self.runs.queue.claim_other_seeds(self.task, self.worker, priority, together, self.owner)

    def _context(self, task: Task) -> Context:
        folder = self.runs.cache.draft(task, self.worker)
        # Before any data is read, and never again: erasing the dataset then takes away the only place to write.
        folder.mkdir(parents=True, exist_ok=True)
        return Context(workspace=self.runs.workspace, folder=folder, report=self._report, watched=self._watched)

    def _report(self, share: float) -> None:
        if self.priority is None:
            raise _DroppedError
        self.progress = min(max(share, 0.0), 1.0)

    def _watched(self) -> bool:
        return self.priority in (Priority.NOW, Priority.SLOW_RUN)


def failure_message(error: Exception) -> str:
    """What the steward is told. Another library's message may quote readings, so it is never shown or logged."""
    if isinstance(error, PulseveilError):
        return error.message
    if isinstance(error, MemoryError):
        return "The run needs more memory than this machine has. Choose fewer people or days."
    if isinstance(error, OSError) and error.strerror:
        return f"The run could not use the workspace: {error.strerror}. Free some disk space and retry."
    print(*traceback.format_tb(error.__traceback__), type(error).__name__, sep="", file=sys.stderr)
    return f"The run failed unexpectedly ({type(error).__name__}). Retry, or choose another setting."


def _see_through(job: _RunningJob) -> None:
    job.start()
    job.join(REPORT_SECONDS)
    while job.is_alive():
        job.priority = job.runs.queue.report(job.worker, job.progress)
        job.join(CANCEL_GRACE_SECONDS if job.priority is None else REPORT_SECONDS)
        if job.priority is None and job.is_alive():
            os._exit(0)  # it is deep in code that never reports; the pool starts a new worker


def _follow_parent(pipe: int, runs: Runs, worker: str, woken: threading.Event, claiming: threading.Lock) -> None:
    while os.read(pipe, 4096):
        woken.set()
    try:
        claiming.acquire(timeout=5)
        runs.queue.put_back(worker)
    finally:
        os._exit(0)


def _give_way(niceness: int) -> None:
    """Lower this thread's priority. Elsewhere than on Linux that would lower the whole worker's, for good."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(niceness)


def _warm_up() -> None:
    _give_way(WARM_UP_NICENESS)
    sys.setswitchinterval(0.0005)  # numpy gives up the interpreter often, and would wait 5 ms to get it back
    for generator in GENERATORS.values():
        if not generator.reference:
            generator.warm_up()


def main(root: str, worker: str, slots: str, owner: str) -> None:
    runs = Runs(Workspace.open(Path(root)))
    woken, claiming = threading.Event(), threading.Lock()
    threading.Thread(target=_follow_parent, args=(parent_pipe(), runs, worker, woken, claiming), daemon=True).start()
    # The app's workers load torch as soon as they have had a quiet moment, so that no job waits for it.
    cold = not owner and os.environ.get(WARM_UP_VARIABLE) != "0"
    if cold:
        import_module("pandas")  # Arrow would load it in the first job, while a visitor waits
    warm_up_due, trim_due = time.monotonic() + FIRST_QUIET_SECONDS, 0.0
    last_job = last_shown = time.monotonic()
    with life_sign(runs.workspace, worker):
        while True:
            woken.clear()
            painted = time.monotonic() - last_shown > PAINT_SECONDS
            with claiming:
                claimed = runs.queue.claim(worker, slots=int(slots), owner=owner or None, guesses=painted)
            if claimed:
                _see_through(_RunningJob(runs, worker, owner or None, *claimed))
                last_job = time.monotonic()
                last_shown = last_job if claimed[1] is Priority.NOW else last_shown
                warm_up_due = last_job + QUIET_SECONDS
                if time.monotonic() >= trim_due:
                    runs.cache.trim()
                    trim_due = time.monotonic() + TRIM_SECONDS
            elif time.monotonic() - last_job > GPU_IDLE_SECONDS and holds_gpu_memory():
                return
            elif not woken.wait(IDLE_SECONDS) and cold and time.monotonic() >= warm_up_due:
                cold = False
                threading.Thread(target=_warm_up, daemon=True).start()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except PulseveilError as error:
        sys.exit(f"pulseveil: {error}")
