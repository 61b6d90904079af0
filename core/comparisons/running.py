"""Seeing a comparison through: to its end for a command, and on a cluster in the background for the app."""

import atexit
import threading
import uuid
from collections.abc import Callable

from ..runs.jobs import Job, Priority, State
from ..runs.service import Runs
from ..runs.spec import SYNTHESIS
from ..runs.worker import failure_message
from .cluster import run_on_cluster
from .comparison import Comparison


def complete(
    comparison: Comparison,
    runs: Runs,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    tick: Callable[[], None] = lambda: None,
) -> list[Job]:
    """The jobs of `comparison.tasks`, once each is done or has failed. `tick` is called now and then meanwhile."""
    if scheduler is None:
        return runs.complete(comparison.tasks, workers=workers, progress=lambda _: tick())
    owner = f"command-{uuid.uuid4().hex}"
    try:
        runs.want(owner, comparison.syntheses, Priority.STUDY, retry=True)
        run_on_cluster(comparison, runs, scheduler, tick=tick)
        ready = [
            task
            for task in comparison.tasks
            if task.kind != SYNTHESIS and all(runs.cache.has(need) for need in task.needs)
        ]
        attacked = runs.complete(ready, workers=workers, progress=lambda _: tick())
        ended = {task.key: job for task, job in zip(ready, attacked, strict=True) if job.state is State.FAILED}
        return [
            ended.get(task.key, job) for task, job in zip(comparison.tasks, runs.jobs(comparison.tasks), strict=True)
        ]
    finally:
        runs.queue.drop_owner(owner)


class ClusterFeed(threading.Thread):
    """Feeds one comparison to a cluster. The app's own workers take its jobs too, and carry on if the cluster fails."""

    def __init__(self, comparison: Comparison, runs: Runs, scheduler: str) -> None:
        super().__init__(name="pulseveil-cluster", daemon=True)
        self.comparison, self._runs, self._scheduler = comparison, runs, scheduler
        self._stopping = threading.Event()
        self.failure = ""
        self.start()

    def run(self) -> None:
        atexit.register(self.stop)  # so that a restart finds its jobs waiting, not failed
        try:
            run_on_cluster(self.comparison, self._runs, self._scheduler, stop=self._stopping)
        except Exception as error:
            self.failure = failure_message(error)
        finally:
            atexit.unregister(self.stop)

    def stop(self) -> None:
        self._stopping.set()
        self.join(5)
