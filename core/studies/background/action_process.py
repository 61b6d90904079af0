"""The process of one errand. Its request is one line of JSON on standard input."""

import _thread
import json
import os
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...data.datasets import Datasets
from ...errors import InputError
from ...generators.setting import Setting
from ...runs.jobs import State
from ...runs.service import Runs
from ...runs.worker import failure_message
from ...workspace import Workspace
from ..ask.asking import Inquiry, ask, compare_errors
from ..ask.questions import Question
from ..catalogue import find_study
from ..chosen_data import Intake, Source, request_of, take_in, take_in_frozen
from ..ledger.database import Ledger
from ..ledger.history import history_of
from ..ledger.records import Study
from ..proposal.evidence import Progress, add_missing_evidence
from ..proposal.proposing import propose
from ..release.releasing import Order, release
from ..study_data import study_dataset
from ..withdrawal.withdrawing import withdraw
from .actions import Errand, Errands

REPORT_SECONDS = 0.3
GRACE_SECONDS = 5

Details = Mapping[str, Any]


def _intake(ledger: Ledger, study: Study, details: Details) -> Intake:
    if "proposal" in details:
        return take_in_frozen(ledger, study, history_of(ledger, study).proposal(details["proposal"]))
    dataset = study_dataset(ledger, study)
    if not dataset or dataset.hash != details["dataset"]:
        raise InputError("The study's data has changed since this page was drawn, so nothing was done. Check it again.")
    return take_in(ledger, study, Source.of(dataset), request_of(details, tuple(details["people"])))


def _propose(ledger: Ledger, study: Study, details: Details, progress: Progress) -> Details:
    intake = _intake(ledger, study, details)
    proposal = propose(ledger, study, intake, Setting.from_json(details["setting"]), progress=progress)
    return {"proposal": proposal.number, "notes": [*intake.notes, *filter(None, [intake.doubts.match_warning])]}


def _release(ledger: Ledger, study: Study, details: Details, progress: Progress) -> Details:
    proposal = history_of(ledger, study).proposal(details["proposal"])
    order = Order(
        study=study,
        intake=_intake(ledger, study, details),
        setting=Setting.from_json(proposal.setting),
        recipients=proposal.terms.recipients,
        **{name: details[name] for name in ("proposal", "not_for", "ids_confirmed", "charges_seen")},
    )
    return {"release": release(ledger, order, progress=progress).number}


def _compare(ledger: Ledger, study: Study, details: Details, progress: Progress) -> Details:
    question = Question(**details["question"], unit=study.unit)
    return {"comparison": compare_errors(Runs(ledger.workspace), _intake(ledger, study, details), question, progress)}


def _ask(ledger: Ledger, study: Study, details: Details, progress: Progress) -> Details:
    intake, question = _intake(ledger, study, details), Question(**details["question"], unit=study.unit)
    comparison = compare_errors(Runs(ledger.workspace), intake, question, progress)
    confirmed = {name: details[name] for name in ("recipients", "again", "ids_confirmed", "charges_seen")}
    charge, _ = ask(ledger, Inquiry(study=study, intake=intake, question=question, **confirmed))
    return {"answer": charge.number, "comparison": comparison}


def _withdraw(ledger: Ledger, study: Study, details: Details, progress: Progress) -> Details:
    also = [Datasets(ledger.workspace).get(dataset) for dataset in details["also"]]
    outcome = withdraw(ledger, study, details["person"], also=also)
    return {"notes": outcome.sentences(), "rewritten": outcome.rewritten}


def _measure(ledger: Ledger, study: Study, details: Details, progress: Progress) -> Details:
    history = history_of(ledger, study)
    add_missing_evidence(ledger, history, history.release(details["release"]), progress)
    return {}


_WORK = {
    "propose": _propose,
    "release": _release,
    "compare": _compare,
    "ask": _ask,
    "withdraw": _withdraw,
    "measure": _measure,
}


def _follow_parent() -> None:
    while os.read(sys.stdin.fileno(), 4096):
        pass
    _thread.interrupt_main()
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def main(root: str) -> None:
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_follow_parent, daemon=True).start()
    ledger, kind = Ledger(Workspace.open(Path(root)), request["user"]), request["kind"]
    study = find_study(ledger, request["study"])
    errands, due = Errands(ledger.workspace, study.id), 0.0

    def progress(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            if errands.stop_sign.exists() and kind != "release":
                raise KeyboardInterrupt
            errands.record(Errand(kind, progress=min(max(share, 0.0), 1.0)))
            due = time.monotonic() + REPORT_SECONDS

    try:
        errands.record(Errand(kind, State.DONE, 1.0, result=_WORK[kind](ledger, study, request["details"], progress)))
    except KeyboardInterrupt:
        if errands.stop_sign.exists():  # otherwise the app is ending, and the errand will show as interrupted
            errands.record(Errand(kind, State.CANCELLED))
    except Exception as error:
        errands.record(Errand(kind, State.FAILED, message=failure_message(error)))


if __name__ == "__main__":
    main(sys.argv[1])
