"""Slow work that a page starts on a study: one action at a time, in a process of its own, with its state on disk.

Actions are not jobs: a release must never be shared, cached or retried by a queue.
"""

import json
import subprocess
import threading
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from filelock import FileLock, Timeout

from ...runs.jobs import State
from ...runs.pool import child_command
from ...system import patiently
from ...workspace import Workspace, write_json
from .kinds import Action

DIED = "The work stopped unexpectedly. Whatever was charged is in the ledger, with its output; nothing else was."


@dataclass(frozen=True)
class Status:
    kind: str
    state: str = State.RUNNING
    progress: float = 0.0
    message: str = ""  # why it failed
    notes: list[str] = field(default_factory=list)  # for the steward, once it is done

    @property
    def running(self) -> bool:
        return self.state == State.RUNNING


class ActionRunner:
    def __init__(self, workspace: Workspace, study: int) -> None:
        self._workspace, self._study = workspace, study
        self._file = workspace.folder("errands") / f"{study}.json"
        self.stop_sign: Path = self._file.with_suffix(".stop")

    def start(self, action: Action, study: str, user: str) -> bool:
        """False, and nothing happens, if an action is running already."""
        lock = self._lock()
        try:
            lock.acquire(timeout=0.3)  # `current` holds it for a moment
        except Timeout:
            return False
        try:
            self.stop_sign.unlink(missing_ok=True)
            self.record(Status(action.kind))
            command, environment = child_command("core.studies.actions.process")
            process = subprocess.Popen(
                [*command, str(self._workspace.root)], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment
            )
        except BaseException:
            lock.release()
            raise
        request = json.dumps({"action": asdict(action), "study": study, "user": user})
        threading.Thread(target=_see_through, args=(process, request, lock), daemon=True).start()
        return True

    def current(self) -> Status | None:
        """The running action or, until it is dismissed, the last one."""
        lock = self._lock()
        try:
            with lock.acquire(blocking=False):
                status = self._read()
        except Timeout:
            status = self._read()
            return status and Status(status.kind, progress=status.progress)  # running, until its process is gone
        return replace(status, state=State.FAILED, message=DIED) if status and status.running else status

    def stop(self) -> None:
        self.stop_sign.touch()

    def dismiss(self) -> None:
        if (status := self.current()) and not status.running:
            patiently(lambda: self._file.unlink(missing_ok=True))

    def record(self, status: Status) -> None:
        write_json(self._file, asdict(status))

    def _read(self) -> Status | None:
        try:
            return Status(**json.loads(patiently(self._file.read_bytes)))
        except (FileNotFoundError, ValueError, TypeError):  # a mere status line, which the next action replaces
            return None

    def _lock(self) -> FileLock:
        return FileLock(self._file.with_suffix(".lock"), thread_local=False)


def _see_through(process: "subprocess.Popen[bytes]", request: str, lock: FileLock) -> None:
    """Send the request and wait. The process stops when its pipe closes, so it never outlives the app."""
    try:
        with process:
            assert process.stdin
            process.stdin.write(f"{request}\n".encode())
            process.stdin.flush()
            process.wait()
    except BrokenPipeError:
        pass  # it died at once, which `current` reports
    finally:
        lock.release()
