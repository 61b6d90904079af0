"""The one facade over the queue, the cache and the workers."""

import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence

from ..data.datasets import Datasets
from ..json_values import Json
from ..workspace import Workspace, erase
from .cache import Cache
from .jobs import Job, Priority, State
from .pool import Pool
from .queue import Queue
from .task import NO_DATASET, Task
from .trial_log import TrialLog

TAB_OWNER = "tab"


class Runs:
    def __init__(self, workspace: Workspace, pool: Pool | None = None) -> None:
        self.workspace = workspace
        self.datasets = Datasets(workspace)
        self.cache = Cache(workspace)
        self.queue = Queue(workspace)
        self.pool = pool

    @property
    def trials(self) -> TrialLog:
        """Opened at each use, so that a damaged log stops only what needs it, and only until it is put right."""
        return TrialLog(self.workspace)

    def want(
        self, owner: str, tasks: Sequence[Task], priority: Priority, *, retry: bool = False, title: str | None = None
    ) -> None:
        """Replace all that `owner` wants by `tasks`, to be run in this order; so requests never pile up.

        Cached tasks are skipped. A failed or cancelled job stays so, unless `retry` is set.
        With a `title`, which must name nobody, the request is listed as running work.
        """
        with self.queue.wanting(owner, priority, retry=retry, title=title) as wanted:
            wanted.extend(self._missing(tasks))
            for dataset in {task.dataset for task in wanted} - {NO_DATASET}:
                self.datasets.get(dataset)  # a tab that still shows erased data must not write its ids back
        if self.pool and wanted:
            self.pool.wake()

    def start(self, task: Task, title: str, priority: Priority) -> None:
        """Start or retry something slow, on purpose. No later request replaces it: only Cancel ends it early."""
        self.want(f"started-{task.key}", [task], priority, retry=True, title=title)

    def jobs(self, tasks: Sequence[Task]) -> list[Job]:
        unfinished = self.queue.jobs(tasks)  # before the cache: a job that ends in between is then still seen
        return [
            Job(State.DONE, 1.0) if self.cache.has(task) else unfinished.get(task.key, Job(State.ABSENT))
            for task in tasks
        ]

    def job(self, task: Task) -> Job:
        return self.jobs([task])[0]

    def finish(self, task: Task, worker: str, result: Json, files: Mapping[str, bytes] | None = None) -> None:
        """Move a worker's draft, and `files`, into the cache, unless the job was cancelled or its data erased."""
        with self.queue.finishing(task, worker) as wanted:
            if wanted:
                self.cache.publish(task, worker, result, files or {})

    def delete_dataset(self, dataset: str) -> None:
        """Erase a dataset with its comparisons, jobs and cached results. Returns only once all is seen to be gone.

        A running worker cannot write any of it back: its folder is gone, and so is the job that it would finish.
        """
        self._erase_runs(dataset)  # first: if this fails, the dataset is still listed, to be deleted again
        self.datasets.remove(dataset)
        erase(self.workspace.folder("datasets") / dataset)  # what an interrupted deletion left
        self._erase_runs(dataset)  # those that began meanwhile

    def _erase_runs(self, dataset: str) -> None:
        self.queue.remove_dataset(dataset)
        self.cache.remove_dataset(dataset)

    def complete(
        self,
        tasks: Sequence[Task],
        *,
        workers: int | None = None,
        progress: Callable[[list[Job]], None] | None = None,
    ) -> list[Job]:
        """For commands: run tasks on workers of their own, and return when each is done or has failed.

        `progress` is given the jobs of the tasks and of all that they need.
        """
        owner = f"command-{uuid.uuid4().hex}"
        everything = list(self._missing(tasks))
        try:
            self.want(owner, tasks, Priority.SOON, retry=True)
            with Pool(self.workspace, slots=workers, owner=owner, most=len(everything)):
                while any(job.active for job in self.jobs(tasks)):
                    if progress:
                        progress(self.jobs(everything))
                    time.sleep(0.2 + len(everything) / 1000)  # looking at many jobs takes time from the workers
            return self.jobs(tasks)
        finally:
            self.queue.drop_owner(owner)

    def _missing(self, tasks: Sequence[Task]) -> Iterator[Task]:
        for task in tasks:
            if not self.cache.has(task):
                yield from self._missing(task.needs)
                yield task
