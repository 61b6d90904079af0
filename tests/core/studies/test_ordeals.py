"""Processes that race for a budget, or stop at any line."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest

from core import workspace
from core.data import datasets
from core.data.datasets import Datasets
from core.studies.catalogue import find_study
from core.studies.ledger import charging, database
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from core.studies.release import fetching, releasing
from core.studies.release.fetching import fetch_to_folder
from core.studies.withdrawal import withdrawing
from core.studies.withdrawal.withdrawing import withdraw
from core.workspace import Workspace
from tests.support.ordeals import prepared
from tests.support.studies import IDS, group, release, spent, timeblind
from ui.shell.navigation import ROOT

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")


def ordeal(name, folder):
    command = [sys.executable, "-m", "tests.support.ordeals", name, str(folder)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def stopped_at_every_line(folder, modules, work):
    """What a kill would leave: a copy of `folder / "live"` in each state that it has at any line of `modules`."""
    watched, live, copies, last = (
        {module.__file__ for module in (*modules, workspace, database)},
        folder / "live",
        [],
        None,
    )

    def trace(frame, event, _):
        nonlocal last
        if frame.f_code.co_filename not in watched:
            return None
        if (state := {path: path.is_file() and path.read_bytes() for path in live.rglob("*")}) != last:
            last = state
            copies.append(shutil.copytree(live, folder / str(len(copies))))
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return [*copies, live]


def opened(home):
    ledger = Ledger(Workspace.open(home))
    return ledger, find_study(ledger, "trial")


def test_processes_racing_for_the_last_of_a_budget_cannot_overdraw_it(tmp_path):
    assert Counter(ordeal("race", tmp_path)) == {0: 3, 3: 9}
    history = history_of(*opened(tmp_path / "home"))
    assert (history.attempts, len(history.charges)) == (8, 3)
    assert {cost.epsilon for cost in history.spent.values()} == {Fraction(9, 10)}


def test_processes_racing_with_one_question_get_one_answer(tmp_path):
    assert ordeal("race_one_question", tmp_path) == [0] * 6
    assert len(history_of(*opened(tmp_path / "home")).charges) == 1


def test_a_kill_at_any_step_leaves_no_file_without_its_charge_and_no_charge_without_its_files(tmp_path):
    (first, study, taken), outcomes = prepared(tmp_path / "live"), set()

    def work():
        fetch_to_folder(first, release(first, study, timeblind(), taken), tmp_path / "live" / "out")

    for place in stopped_at_every_line(tmp_path, [releasing, charging, fetching], work):
        ledger, study = opened(place / "home")
        releases, written = history_of(ledger, study).releases, list(place.glob("out/*"))
        outcomes.add((len(releases), bool(written)))
        if releases:
            assert spent(ledger, study) == dict.fromkeys(IDS[:2], 1)
            fetch_to_folder(ledger, releases[0], place / "again")
            table = (place / "again" / "synthetic.csv").read_bytes()
            assert hashlib.sha256(table).hexdigest() == releases[0].published["sha256"]
            assert all(path.read_bytes() == table for path in place.glob("out/synthetic.csv"))
        else:
            stored = {path.name for path in place.rglob("*") if path.is_file() and "ledger" not in path.name}
            assert stored <= {path.name for path in (tmp_path / "0").rglob("*") if path.is_file()}
            with ledger.reading() as db:
                assert db.execute("SELECT count(*) FROM files").fetchone()[0] == 0
    assert outcomes == {(0, False), (1, False), (1, True)}


def test_a_withdrawal_that_was_killed_at_any_step_loses_nobody_else_and_can_be_finished(tmp_path):
    (first, study, taken), rest = prepared(tmp_path / "live"), group(days=1).only(IDS[1:2]).content_hash
    release(first, study, timeblind(), taken)
    places = stopped_at_every_line(tmp_path, [withdrawing, datasets], lambda: withdraw(first, study, IDS[0]))
    assert len(places) > 10
    for place in places:
        ledger, study = opened(place / "home")
        if not any(each.erased for each in history_of(ledger, study).withdrawals.values()):
            withdraw(ledger, study, IDS[0])
        assert [folder.name for folder in (place / "home" / "datasets").iterdir()] == [rest]
        assert Datasets(ledger.workspace).get(rest).people == IDS[1:2]
