"""Unfinished jobs, in SQLite, so that they outlive a page and the app.

A job is there while some owner (a browser tab, a study, a command) wants it. A finished job leaves the queue,
and the cache then answers for it.
"""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from sqlite3 import Connection

from ..errors import InputError
from ..workspace import Database, Workspace
from .jobs import OWN_LANE, Job, Priority, State, Work
from .queue_schema import MIGRATIONS
from .task import Task

_REMEDY = "Stop Pulseveil, delete the file and start again. Only unfinished runs are lost, and can be started anew."
_ACTIVE = "state IN ('queued', 'running')"
_RESET = "state = 'queued', progress = 0, message = '', worker = ''"
_MINE = "worker = ? AND state = 'running'"
_NEXT = f"""
    SELECT key, kind, payload, dataset, priority FROM wants JOIN jobs USING (key)
    WHERE state = 'queued' AND priority IN (SELECT value FROM json_each(:allowed))
      AND (:owner IS NULL OR owner = :owner)
      AND NOT EXISTS (SELECT 1 FROM needs JOIN jobs ON jobs.key = need WHERE needs.key = wants.key AND {_ACTIVE})
    ORDER BY priority, wants.rowid LIMIT 1
"""
_RUNNING = """
    SELECT min(priority) FROM jobs JOIN wants USING (key) WHERE state = 'running' AND worker GLOB ? GROUP BY worker
"""
_OTHER_SEEDS = """
    SELECT other.key, other.payload FROM jobs own, jobs other JOIN wants ON wants.key = other.key
    WHERE own.key = :key AND own.worker = :worker AND own.state = 'running'
      AND other.state = 'queued' AND priority = :priority AND other.kind = own.kind AND other.dataset = own.dataset
      AND (:owner IS NULL OR owner = :owner)
      AND json_remove(other.payload, '$.seed') = json_remove(own.payload, '$.seed')
    GROUP BY other.key ORDER BY min(wants.rowid) LIMIT :most
"""
_WORK = f"""
    SELECT CASE WHEN max(state = 'running') THEN 'running' WHEN max(state = 'queued') THEN 'queued' ELSE 'failed' END,
        1 - total(iif({_ACTIVE}, 1 - progress, 0)) / size, max(message), owner, title, max(dataset)
    FROM work JOIN wants USING (owner) JOIN jobs USING (key) WHERE state != 'cancelled'
    GROUP BY owner ORDER BY work.rowid
"""


class Queue:
    def __init__(self, workspace: Workspace) -> None:
        self._database = Database(workspace.root / "queue.sqlite", MIGRATIONS, durable=False, what_to_do=_REMEDY)

    @contextmanager
    def wanting(self, owner: str, priority: Priority, *, retry: bool, title: str | None = None) -> Iterator[list[Task]]:
        """Fill the yielded list with all that `owner` now wants. Jobs that nobody wants any more end.

        No job can finish meanwhile, so a look at the cache inside the block cannot be out of date.
        With a `title`, the request is listed by `work`.
        """
        with self._database.writing() as db:
            tasks: list[Task] = []
            yield tasks
            before = {key for (key,) in db.execute("DELETE FROM wants WHERE owner = ? RETURNING key", (owner,))}
            for task in tasks:
                db.execute(
                    "INSERT OR IGNORE INTO jobs (key, kind, payload, dataset) VALUES (?, ?, ?, ?)",
                    (task.key, task.kind, json.dumps(task.payload), task.dataset),
                )
                db.execute("INSERT OR IGNORE INTO wants VALUES (?, ?, ?)", (task.key, owner, priority))
                db.executemany("INSERT OR IGNORE INTO needs VALUES (?, ?)", [(task.key, n.key) for n in task.needs])
                if retry:
                    db.execute(f"UPDATE jobs SET {_RESET} WHERE key = ? AND NOT {_ACTIVE}", (task.key,))
                elif task.key not in before:  # a cancellation binds those who wanted the job then, not newcomers
                    db.execute(f"UPDATE jobs SET {_RESET} WHERE key = ? AND state = 'cancelled'", (task.key,))
            if title:
                db.execute("INSERT OR REPLACE INTO work VALUES (?, ?, ?)", (owner, title, len(tasks)))
            _sweep_up(db)

    def drop_owner(self, owner: str) -> None:
        """End the jobs that only this owner wants, under its name or any of the form OWNER-PURPOSE."""
        with self._database.writing() as db:
            db.execute("DELETE FROM wants WHERE owner = ? OR owner GLOB ?", (owner, f"{owner}-*"))
            _sweep_up(db)

    def work(self) -> list[Work]:
        """The requests that were made with a title, oldest first."""
        with self._database.reading() as db:
            return [Work(State(state), *rest) for state, *rest in db.execute(_WORK)]

    def jobs(self, tasks: Sequence[Task]) -> dict[str, Job]:
        with self._database.reading() as db:
            rows = db.execute(
                "SELECT key, state, progress, message, started, worker FROM jobs "
                "WHERE key IN (SELECT value FROM json_each(?))",
                (json.dumps([task.key for task in tasks]),),
            )
            return {key: Job(State(state), *rest) for key, state, *rest in rows}

    def cancel(self, tasks: Sequence[Task]) -> None:
        with self._database.writing() as db:
            db.executemany(
                f"UPDATE jobs SET state = 'cancelled' WHERE key = ? AND {_ACTIVE}", [(t.key,) for t in tasks]
            )

    def remove_dataset(self, dataset: str) -> None:
        with self._database.writing() as db:
            db.execute("DELETE FROM jobs WHERE dataset = ?", (dataset,))
        with self._database.reading() as db:
            # Payloads hold ids, and so does the log.
            busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if busy:
            raise InputError(
                f"{self._database.path} could not be wiped, and may still hold ids: another program is reading it. "
                "Close that program, and try again."
            )

    def busy_workers(self) -> set[str]:
        with self._database.reading() as db:
            return {worker for (worker,) in db.execute("SELECT worker FROM jobs WHERE state = 'running'")}

    def claim(
        self, worker: str, *, slots: int, owner: str | None = None, guesses: bool = True
    ) -> tuple[Task, Priority] | None:
        """Take the most urgent job. A pool's workers, named POOL-N, share `slots`; NOW and OWN_LANE may exceed them."""
        with self._database.reading() as db:
            if _next(db, worker, slots, owner, guesses) is None:
                return None  # the usual answer, found without taking the write lock
        with self._database.writing() as db:
            if claimed := _next(db, worker, slots, owner, guesses):
                _start(db, worker, [claimed[0].key])
            return claimed

    def claim_other_seeds(
        self, task: Task, worker: str, priority: Priority, together: range, owner: str | None = None
    ) -> list[Task]:
        """Add waiting jobs that differ from the worker's `task` in their seed alone, if that makes a number in
        `together`. They take no further slot."""
        if together.stop <= 2:
            return []
        with self._database.writing() as db:
            asked = {"key": task.key, "worker": worker, "priority": priority, "owner": owner, "most": together.stop - 2}
            others = db.execute(_OTHER_SEEDS, asked).fetchall()
            if 1 + len(others) not in together:
                return []
            _start(db, worker, [key for key, _ in others])
            return [Task(task.kind, json.loads(payload), task.dataset) for _, payload in others]

    def report(self, worker: str, progress: float) -> Priority | None:
        """Record progress. Returns how urgently its work is wanted, or None when the worker should drop it."""
        with self._database.writing() as db:
            db.execute(f"UPDATE jobs SET progress = ? WHERE {_MINE}", (progress, worker))
            row = db.execute(_RUNNING, (worker,)).fetchone()
            return Priority(row[0]) if row else None

    @contextmanager
    def finishing(self, task: Task, worker: str) -> Iterator[bool]:
        """Yields whether the result is still wanted; it cannot be cancelled or erased until the block ends."""
        with self._database.writing() as db:
            yield bool(db.execute(f"DELETE FROM jobs WHERE key = ? AND {_MINE}", (task.key, worker)).rowcount)

    def fail(self, worker: str, message: str) -> None:
        """Fail what this worker is running, if anything."""
        with self._database.writing() as db:
            db.execute(f"UPDATE jobs SET state = 'failed', message = ? WHERE {_MINE}", (message, worker))

    def put_back(self, worker: str) -> None:
        with self._database.writing() as db:
            db.execute(f"UPDATE jobs SET {_RESET} WHERE {_MINE}", (worker,))


def _sweep_up(db: Connection) -> None:
    db.execute("DELETE FROM jobs WHERE key NOT IN (SELECT key FROM wants)")
    db.execute("DELETE FROM work WHERE owner NOT IN (SELECT owner FROM wants)")


def _start(db: Connection, worker: str, keys: Sequence[str]) -> None:
    db.executemany(
        "UPDATE jobs SET state = 'running', worker = ?, started = ? WHERE key = ?",
        [(worker, time.time(), key) for key in keys],
    )


def _next(db: Connection, worker: str, slots: int, owner: str | None, guesses: bool) -> tuple[Task, Priority] | None:
    pool = worker.rpartition("-")[0]
    running = [priority for (priority,) in db.execute(_RUNNING, (f"{pool}-*",))]
    allowed = {Priority.NOW, *OWN_LANE.difference(running)}
    if len(running) < slots:
        allowed |= set(Priority) - {Priority.IDLE} if running or not guesses else set(Priority)
    row = db.execute(_NEXT, {"allowed": json.dumps(list(allowed)), "owner": owner}).fetchone()
    return row and (Task(row["kind"], json.loads(row["payload"]), row["dataset"]), Priority(row["priority"]))
