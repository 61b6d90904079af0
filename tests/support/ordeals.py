"""Real processes that race and are killed. `python -m tests.support.ordeals NAME FOLDER` prints what they left.

It runs apart from pytest, so that it can fork: each process then starts with everything imported.
"""

import json
import os
import shutil
import signal
import sys
import traceback
from pathlib import Path

from core.errors import PulseveilError
from core.privacy.randomness import SecureRandomness
from core.studies.ask.asking import Inquiry, ask
from core.studies.ask.questions import MEAN_RATE, Question
from core.studies.ledger import charging
from core.studies.ledger.database import Ledger
from core.studies.release import fetching, releasing
from core.studies.withdrawal import withdrawing
from core.workspace import Workspace

from .studies import IDS, group, intake, new_study, release, timeblind


def forked(work):
    if child := os.fork():
        return child
    try:
        work()
    except PulseveilError as error:
        os._exit(error.exit_status)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def status(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def prepared(folder):
    ledger = Ledger(Workspace.open(folder / "start"), "steward")
    study = new_study(ledger)
    SecureRandomness()
    return ledger, study, intake(ledger, study, group(days=1).only(IDS[:2]))


def race(folder):
    """Eight releases all pass the early check and draw. Only then may any of them, or four questions, pay."""
    ledger, study, taken = prepared(folder)
    (drawn, tell_drawn), (go, tell_go), pack = os.pipe(), os.pipe(), releasing.pack

    def wait_for_the_others(*arguments):
        os.write(tell_drawn, b".")
        os.read(go, 1)
        return pack(*arguments) if arguments else None

    def question(threshold):
        wait_for_the_others()
        asked = Question(name="tachycardia-minutes", epsilon=0.3, unit=study.unit, threshold=threshold)
        ask(ledger, Inquiry(study=study, intake=taken, question=asked))

    releasing.pack = wait_for_the_others
    children = [forked(lambda: release(ledger, study, timeblind(0.3), taken)) for _ in range(8)]
    children += [forked(lambda threshold=threshold: question(threshold)) for threshold in range(100, 104)]
    for _ in children:
        os.read(drawn, 1)
    os.write(tell_go, b"." * len(children))
    return [status(child) for child in children]


def race_one_question(folder):
    ledger, study, taken = prepared(folder)
    inquiry = Inquiry(study=study, intake=taken, question=Question(name=MEAN_RATE, epsilon=0.3, unit=study.unit))
    return [status(child) for child in [forked(lambda: ask(ledger, inquiry)) for _ in range(6)]]


def killed_at_every_line(folder, modules, work):
    """Runs `work` on a copy of the workspace again and again, with SIGKILL each time it first reaches another line."""
    watched = {module.__file__ for module in modules}
    for step in range(1, 1000):
        place = folder / str(step)
        shutil.copytree(folder / "start", place / "home")

        def run(step=step, place=place):
            seen = set()

            def trace(frame, event, _):
                if frame.f_code.co_filename not in watched:
                    return None
                if event == "line":
                    seen.add((frame.f_code.co_filename, frame.f_lineno))
                if len(seen) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
                return trace

            ledger = Ledger(Workspace.open(place / "home"), "steward")
            sys.settrace(trace)
            work(ledger, place)

        if (ended := status(forked(run))) != -signal.SIGKILL:
            return {"steps": step, "status": ended}
    raise AssertionError("it never ran to its end")


def kill_release(folder):
    _, study, taken = prepared(folder)

    def work(ledger, place):
        fetching.fetch_to_folder(ledger, release(ledger, study, timeblind(), taken), place / "out")

    return killed_at_every_line(folder, [releasing, charging, fetching], work)


def kill_withdrawal(folder):
    from core.data import datasets

    ledger, study, taken = prepared(folder)
    release(ledger, study, timeblind(), taken)
    return killed_at_every_line(
        folder, [withdrawing, datasets], lambda ledger, _: withdrawing.withdraw(ledger, study, IDS[0])
    )


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](Path(sys.argv[2]))))
