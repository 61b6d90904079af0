"""The process of one action. Its request is one line of JSON on standard input."""

import _thread
import json
import os
import sys
import threading
import time
from pathlib import Path

from ...data.datasets import Datasets
from ...errors import InputError
from ...runs.jobs import State
from ...runs.worker import failure_message
from ...system import parent_pipe
from ...workspace import Workspace
from ..ask.asking import ask, proposed_question
from ..catalogue import find_study
from ..chosen_data import ChosenData, LoadedData, choose_data, frozen_data
from ..ledger.charging import Order
from ..ledger.database import Ledger, parsed
from ..ledger.history import history_of
from ..ledger.records import Study
from ..proposal.evidence import Progress, add_missing_evidence
from ..proposal.proposing import planned_setting, propose, renew
from ..release.releasing import release
from ..study_data import study_dataset
from ..withdrawal.withdrawing import withdraw
from .actions import Action, Actions, Details

REPORT_SECONDS = 0.3
GRACE_SECONDS = 5


def _data(ledger: Ledger, study: Study, details: Details, progress: Progress) -> ChosenData:
    if details.proposal:
        return frozen_data(ledger, study, history_of(ledger, study).proposal(details.proposal), progress)
    dataset = study_dataset(ledger, study)
    if not dataset or dataset.hash != details.dataset:
        raise InputError("The study's data has changed since this page was drawn, so nothing was done. Check it again.")
    return choose_data(ledger, study, LoadedData.of(dataset), details.request, progress)


def perform(kind: str, ledger: Ledger, study: Study, details: Details, progress: Progress) -> list[str]:
    """Returns notes for the steward."""
    history = history_of(ledger, study)
    if kind == "withdraw":
        also = [Datasets(ledger.workspace).get(dataset) for dataset in details.also]
        return withdraw(ledger, study, details.person, also=also).sentences()
    if kind == "renew":
        renew(ledger, study, details.proposal, progress)
        return []
    if kind == "measure":
        add_missing_evidence(ledger, history, history.release(details.release), progress)
        return []
    data = _data(ledger, study, details, lambda _: progress(0))  # so that it can be cancelled
    proposal = history.proposal(details.proposal) if details.proposal else None
    recipients = proposal.terms.recipients if proposal else details.recipients
    confirmed = details.charges_seen is not None
    order = Order(study, data, recipients, confirmed, details.charges_seen)
    if kind == "propose":
        setting = details.setting.today() if details.setting else planned_setting(study)
        propose(ledger, study, data, setting, held_to_limit=True, progress=progress)
    elif kind == "answer" and proposal:
        ask(ledger, order, proposed_question(proposal), again=details.again, proposal=proposal.number)
    elif kind == "release" and proposal:
        setting = proposal.setting.today()
        release(ledger, order, setting, not_for=details.not_for, proposal=proposal.number, progress=progress)
    elif asked := details.tally or (details.setting and details.setting.today()):
        ask(ledger, order, asked, again=details.again, held_to_limit=True)
    return []


def _follow_parent(pipe: int) -> None:
    while os.read(pipe, 4096):
        pass
    _thread.interrupt_main()
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def main(root: str) -> None:
    request = json.loads(sys.stdin.readline())
    threading.Thread(target=_follow_parent, args=(parent_pipe(),), daemon=True).start()
    ledger, kind = Ledger(Workspace.open(Path(root)), request["user"]), request["kind"]
    study = find_study(ledger, request["study"])
    actions, due = Actions(ledger.workspace, study.id), 0.0

    def progress(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            if actions.stop_sign.exists() and kind != "release":
                raise KeyboardInterrupt
            actions.record(Action(kind, progress=min(max(share, 0.0), 1.0)))
            due = time.monotonic() + REPORT_SECONDS

    try:
        notes = perform(kind, ledger, study, parsed(Details, request["details"]), progress)
        actions.record(Action(kind, State.DONE, 1.0, notes=notes))
    except KeyboardInterrupt:
        if actions.stop_sign.exists():  # otherwise the app is ending, and the action will show as interrupted
            actions.record(Action(kind, State.CANCELLED))
    except Exception as error:
        actions.record(Action(kind, State.FAILED, message=failure_message(error)))


if __name__ == "__main__":
    main(sys.argv[1])
