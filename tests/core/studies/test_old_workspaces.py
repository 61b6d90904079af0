"""Every workspace that a released version wrote must still open, whole. tests/fixtures/make_workspace.py makes them."""

import hashlib
import shutil

import pytest

from core.data.selection import DayChoice
from core.errors import BudgetError
from core.runs.service import Runs
from core.studies.ask.asking import is_about
from core.studies.catalogue import all_studies
from core.studies.chosen_data import LoadedData, choose_data
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from core.studies.release.fetching import fetch_to_folder
from core.studies.report import dossier_of, report_pdf
from core.studies.summary import study_json
from core.studies.withdrawal.withdrawing import withdraw
from core.version import VERSION
from core.workspace import Workspace
from tests.support.studies import IDS, patients, release, renamed, timeblind
from ui.shell.navigation import ROOT

FIXTURES = sorted((ROOT / "tests" / "fixtures").glob("workspace-*.zip"))


def test_this_version_has_a_fixture():
    assert f"workspace-{VERSION}.zip" in [path.name for path in FIXTURES]


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_an_old_workspace_opens_whole(fixture, home, tmp_path):
    shutil.unpack_archive(fixture, home)
    ledger, runs = Ledger(Workspace.open()), Runs(Workspace.open())
    (dataset,), (study, other) = runs.datasets.all(), all_studies(ledger)
    assert (dataset.people, dataset.readings().content_hash) == (IDS[1:], dataset.hash)

    history = history_of(ledger, study)
    shown = study_json(history)
    assert [(each["spent"], each["withdrawn"]) for each in shown["people"]] == [(0, True), *[(0.8, False)] * 5]
    assert shown["people"][1]["other_studies"] == {"person": {"epsilon": 0.5, "delta": 0}}
    assert (shown["proposals"][0]["approval"]["reference"], shown["proposals"][0]["released_as"]) == ("EB-7", 1)
    fetch_to_folder(ledger, history.release(), tmp_path / "out")
    table = (tmp_path / "out" / "synthetic.csv").read_bytes()
    assert hashlib.sha256(table).hexdigest() == shown["releases"][0]["sha256"]
    for which in ({"proposal": 1}, {"release": 1}):
        assert report_pdf(history, dossier_of(history, **which)).startswith(b"%PDF")

    # The stored hashes still mean what they meant, and the budget still binds.
    taken = choose_data(ledger, study, LoadedData.of(dataset), DayChoice(study_day=1))
    assert taken.digests == history.proposal().digests
    assert taken.facts.earlier_trials >= 20
    assert is_about(history.answers[0], taken.digests)
    with pytest.raises(BudgetError):
        release(ledger, study, timeblind(0.7), taken)
    copy = LoadedData(readings=renamed(dataset.readings(), "abcde"), name="copy")
    assert choose_data(ledger, other, copy, DayChoice()).id_warnings.matches["a"] == [IDS[1]]

    assert (
        release(ledger, other, patients(), choose_data(ledger, other, LoadedData.of(dataset), DayChoice())).number == 2
    )
    assert len(withdraw(ledger, other, IDS[1]).rewritten) == 2
