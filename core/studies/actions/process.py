"""The process of one action. Its request is one line of JSON on standard input."""

import _thread
import json
import os
import sys
import threading
import time
from pathlib import Path

from ...runs.jobs import State
from ...runs.worker import failure_message
from ...system import parent_pipe
from ...workspace import Workspace
from ..catalogue import find_study
from ..ledger.database import Ledger, parsed
from .kinds import Action
from .running import ActionRunner, Status

REPORT_SECONDS = 0.3
GRACE_SECONDS = 5


def _follow_parent(pipe: int) -> None:
    while os.read(pipe, 4096):
        pass
    _thread.interrupt_main()
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def main(root: str) -> None:
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_follow_parent, args=(parent_pipe(),), daemon=True).start()
    ledger = Ledger(Workspace.open(Path(root)), request["user"])
    action: Action = parsed(Action, request["action"])  # type: ignore[arg-type]
    kind = action.kind
    study = find_study(ledger, request["study"])
    runner, due = ActionRunner(ledger.workspace, study.id), 0.0

    def progress(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            if runner.stop_sign.exists() and kind != "release":
                raise KeyboardInterrupt
            runner.record(Status(kind, progress=min(max(share, 0.0), 1.0)))
            due = time.monotonic() + REPORT_SECONDS

    try:
        notes = action.run(ledger, study, progress)
        runner.record(Status(kind, State.DONE, 1.0, notes=notes))
    except KeyboardInterrupt:
        if runner.stop_sign.exists():  # otherwise the app is ending, and the action will show as interrupted
            runner.record(Status(kind, State.CANCELLED))
    except Exception as error:
        runner.record(Status(kind, State.FAILED, message=failure_message(error)))


if __name__ == "__main__":
    main(sys.argv[1])
