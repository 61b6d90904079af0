"""Real processes that race. `python -m tests.support.ordeals NAME FOLDER` prints how they ended.

It runs apart from pytest, so that it can fork: each process then starts with everything imported.
"""

import json
import os
import sys
import traceback
from pathlib import Path

from core.errors import PulseveilError
from core.privacy.randomness import SecureRandomness
from core.studies.ask.asking import ask, question_of
from core.studies.ledger.charging import Order
from core.studies.ledger.database import Ledger
from core.studies.release import releasing
from core.workspace import Workspace

from .studies import IDS, chosen, group, new_study, release, timeblind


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
    ledger = Ledger(Workspace.open(folder / "home"), "steward")
    study = new_study(ledger)
    SecureRandomness()
    return ledger, study, chosen(ledger, study, group(days=1).only(IDS[:2]))


def race(folder):
    """Eight releases all pass the early check and draw. Only then may any of them, or four questions, pay."""
    ledger, study, taken = prepared(folder)
    (drawn, tell_drawn), (go, tell_go), pack = os.pipe(), os.pipe(), releasing.pack

    def wait_for_the_others(*arguments):
        os.write(tell_drawn, b".")
        os.read(go, 1)
        return pack(*arguments) if arguments else None

    def question():
        wait_for_the_others()
        ask(ledger, Order(study, taken), question_of("mean-rate", 0.3, study.unit, {}), again=True)

    releasing.pack = wait_for_the_others
    children = [forked(lambda: release(ledger, study, timeblind(0.3), taken)) for _ in range(8)]
    children += [forked(question) for _ in range(4)]
    for _ in children:
        os.read(drawn, 1)
    os.write(tell_go, b"." * len(children))
    return [status(child) for child in children]


def race_one_question(folder):
    ledger, study, taken = prepared(folder)
    query = question_of("mean-rate", 0.3, study.unit, {})
    return [status(child) for child in [forked(lambda: ask(ledger, Order(study, taken), query)) for _ in range(6)]]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](Path(sys.argv[2]))))
