"""Slow work that a page starts on a study: one errand at a time, in a process of its own, with its state on disk.

Errands are not jobs: a release must never be shared, cached or retried by a queue.
"""

import json
import subprocess
import threading
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ...runs.jobs import State
from ...runs.pool import child_command
from ...workspace import Workspace, write_json

DIED = "The work stopped unexpectedly. Whatever was charged is in the ledger, with its output; nothing else was."


@dataclass(frozen=True)
class Errand:
    kind: str
    state: str = State.RUNNING
    progress: float = 0.0
    message: str = ""  # why it failed
    result: Mapping[str, Any] = field(default_factory=dict)

    @property
    def running(self) -> bool:
        return self.state == State.RUNNING


class Errands:
    def __init__(self, workspace: Workspace, study: int) -> None:
        self._workspace, self._study = workspace, study
        self._file = workspace.folder("errands") / f"{study}.json"
        self.stop_sign: Path = self._file.with_suffix(".stop")

    def start(self, kind: str, study: str, user: str, **details: Any) -> bool:
        """False, and nothing happens, if an errand is running already."""
        lock = self._lock()
        try:
            lock.acquire(timeout=0.3)  # `current` holds it for a moment
        except Timeout:
            return False
        try:
            self.stop_sign.unlink(missing_ok=True)
            self.record(Errand(kind))
            command, environment = child_command("core.studies.background.action_process")
            process = subprocess.Popen(
                [*command, str(self._workspace.root)], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment
            )
        except BaseException:
            lock.release()
            raise
        request = json.dumps({"kind": kind, "study": study, "user": user, "details": details})
        threading.Thread(target=_see_through, args=(process, request, lock), daemon=True).start()
        return True

    def current(self) -> Errand | None:
        """The running errand or, until it is dismissed, the last one."""
        lock = self._lock()
        try:
            with lock.acquire(blocking=False):
                errand = self._read()
        except Timeout:
            errand = self._read()
            return errand and Errand(errand.kind, progress=errand.progress)  # running, until its process is gone
        return replace(errand, state=State.FAILED, message=DIED) if errand and errand.running else errand

    def stop(self) -> None:
        self.stop_sign.touch()

    def dismiss(self) -> None:
        if (errand := self.current()) and not errand.running:
            self._file.unlink(missing_ok=True)

    def record(self, errand: Errand) -> None:
        write_json(self._file, asdict(errand))

    def _read(self) -> Errand | None:
        try:
            return Errand(**json.loads(self._file.read_bytes()))
        except (
            FileNotFoundError,
            ValueError,
            TypeError,
        ):  # it holds only a status line, which the next errand replaces
            return None

    def _lock(self) -> FileLock:
        return FileLock(self._file.with_suffix(".lock"), thread_local=False)


def _see_through(process: "subprocess.Popen[bytes]", request: str, lock: FileLock) -> None:
    """Keeps the pipe open, since the process ends when it closes; that happens however the app ends."""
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
