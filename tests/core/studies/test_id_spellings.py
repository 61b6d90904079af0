"""Version 0.1.0 stored one person as `101.0`, as `101`, or as both. The fixture is a workspace that it wrote."""

import hashlib
import json
import re
import shutil
from unittest.mock import patch

import pytest

from core.cli import main
from core.data.datasets import Datasets
from core.data.readings import Readings
from core.errors import BudgetError, InputError
from core.studies.ask.asking import ask, is_about, question_of
from core.studies.catalogue import all_drafts, find_study
from core.studies.chosen_data import frozen_data
from core.studies.ledger.charging import Order
from core.studies.ledger.database import Ledger
from core.studies.ledger.history import history_of
from core.studies.proposal.deciding import decide
from core.studies.proposal.proposing import renew
from core.studies.report import dossier_of, report_pdf
from core.studies.study_data import study_dataset
from core.studies.withdrawal.withdrawing import withdraw
from core.workspace import Workspace
from tests.support.studies import chosen, evidence_of, group, new_study, patients, release, renamed, spent, timeblind
from ui.shell.navigation import ROOT

RELEASED = ROOT / "tests" / "fixtures" / "released-0.1.0"
WHOLE, DECIMAL = ([f"{number}{ending}" for number in range(101, 107)] for ending in ("", ".0"))


@pytest.fixture
def old(home):
    shutil.unpack_archive(RELEASED / "workspace.zip", home)
    ledger = Ledger(Workspace.open())
    return ledger, find_study(ledger, "whole")


def renewed(ledger, study):
    with patch("core.studies.proposal.proposing.gather_evidence", return_value=evidence_of(patients())):
        assert renew(ledger, study).setting.generator == "patients"
    return decide(ledger, study, board="B", reference="8")


def as_worded_today(shown):
    return re.sub(r'"(in \d+ of 20 trials)"', r'"it held \1, and needs 18"', shown.read_text())


def only_known_keys(now, then):
    if isinstance(then, dict):
        return {key: only_known_keys(now[key], value) for key, value in then.items()}
    return [only_known_keys(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


def test_the_released_workspace_holds_all_that_it_did(old, capsys, tmp_path):
    ledger, study = old
    shown = as_worded_today(RELEASED / "study-show.json")
    then = json.loads(shown.replace("up to 58%", "up to 59%").replace("up to 57%", "up to 58%"))  # bounds round up
    assert main(["study", "show", "whole", "--json"]) == 0
    assert only_known_keys(json.loads(capsys.readouterr().out), then) == then
    assert main(["study", "fetch", "whole", "--out", str(tmp_path / "out")]) == 0
    digest = hashlib.sha256((tmp_path / "out" / "synthetic.csv").read_bytes()).hexdigest()
    assert digest == "1d80937d08f492332edf513e2af0f49556071c1297cc3077d36c462be219ac3d"
    history = history_of(ledger, study)
    assert history.answers[0].published == json.loads((RELEASED / "answer.json").read_bytes())
    assert study_dataset(ledger, study).people == tuple(f"{number}.0" for number in range(101, 112))


def test_its_proposal_for_cohort_is_renewed_and_goes_out_once_without_the_person_who_withdrew(old, tmp_path):
    renewed(*old)
    command = ["release", str(RELEASED / "simulated.csv.gz"), "--generator=patients", "--epsilon=1.25", "--study=whole"]
    assert [main([*command, "--out", str(tmp_path / out)]) for out in "ab"] == [0, 3]
    assert spent(*old) == {f"{number}.0": 2.75 for number in range(101, 112)} | {"112.0": 1.5}
    assert list(history_of(*old).withdrawals) == ["112.0"]


def test_its_proposal_goes_out_from_the_stored_data_too_after_a_withdrawal_under_the_new_spelling(old):
    ledger, study = old
    outcome = withdraw(ledger, study, "101")
    assert (len(outcome.rewritten), outcome.amended, len(outcome.included_in), outcome.aliases) == (1, (2,), 2, ())
    proposal = renewed(ledger, study)
    made = release(ledger, study, proposal.setting.today(), frozen_data(ledger, study, proposal))
    assert made.people == tuple(f"{number}.0" for number in range(102, 112))


def test_the_second_released_workspace_holds_all_that_it_did(home, capsys, tmp_path):
    released = RELEASED.with_name("released-87ce000")
    shutil.unpack_archive(released / "workspace.zip", home)
    then = json.loads(as_worded_today(released / "study-show.json"))
    assert main(["study", "show", "arms", "--json"]) == 0
    now = json.loads(capsys.readouterr().out)
    for proposal in then["proposals"]:
        proposal["outdated"] = True
    assert only_known_keys(now, then) == then
    assert main(["study", "fetch", "arms", "--out", str(tmp_path / "out")]) == 0
    digest = hashlib.sha256((tmp_path / "out" / "synthetic.csv").read_bytes()).hexdigest()
    assert digest == "247da3ad8aad0ab0a9a7a6357847008c3fe9ca38d4068cedd9afa41da5a9667e"
    ledger = Ledger(Workspace.open())
    history = history_of(ledger, find_study(ledger, "arms"))
    assert history.answers[0].published == json.loads((released / "answer.json").read_bytes())
    assert all(report_pdf(history, dossier_of(history, **which)) for which in ({"proposal": 1}, {"release": 1}))
    assert all_drafts(ledger)[0].terms.plan().epsilon == 3
    assert not renewed(ledger, history.study).setting.outdated


@pytest.mark.parametrize(("first", "later"), [(DECIMAL, WHOLE), (WHOLE, DECIMAL)])
def test_spending_adds_up_and_a_withdrawal_binds_under_either_spelling(ledger, first, later):
    study = new_study(ledger)
    release(ledger, study, timeblind(0.5), chosen(ledger, study, renamed(group(), first)))
    withdraw(ledger, study, later[0])
    taken = chosen(ledger, study, renamed(group(seed=2), later))  # other readings, so only the id can tell
    assert (taken.people, taken.id_warnings.matches) == (tuple(later[1:]), {})
    with pytest.raises(BudgetError):
        release(ledger, study, timeblind(0.75), taken)
    release(ledger, study, timeblind(0.5), taken)
    assert spent(ledger, study) == {first[0]: 0.5} | dict.fromkeys(first[1:], 1)


def test_a_ledger_that_charged_both_spellings_has_one_person(ledger):
    study = new_study(ledger, epsilon=2)
    for people in (DECIMAL[:1], DECIMAL[1:2]):
        made = release(ledger, study, timeblind(), chosen(ledger, study, renamed(group(), DECIMAL), people=people))
    with ledger.writing() as db:
        db.execute("INSERT INTO charged VALUES (?, '101')", (made.id,))
    assert spent(ledger, study) == {"101.0": 2, "102.0": 1}
    assert len(withdraw(ledger, study, "101").included_in) == 2


def test_a_dataset_with_both_spellings_is_not_released_and_a_withdrawal_erases_both(ledger):
    study = new_study(ledger)
    both = Readings.concat([renamed(group(), WHOLE), renamed(group(seed=2), DECIMAL).only(DECIMAL[:1])])
    with pytest.raises(InputError, match=r"two ids: 101 and 101\.0"):
        chosen(ledger, study, both)
    datasets = Datasets(ledger.workspace)
    withdraw(ledger, study, "101", also=[datasets.add(both, "both")])
    assert [each.people for each in datasets.all()] == [tuple(WHOLE[1:])]


def test_an_answer_stays_free_under_the_other_spelling(ledger):
    study = new_study(ledger)
    question = question_of("mean-rate", 1, study.unit, {})
    taken = [chosen(ledger, study, renamed(group(), ids), people=tuple(ids[:3])) for ids in (DECIMAL, WHOLE)]
    with pytest.MonkeyPatch.context() as patching:  # hashed as 0.1.0 did
        for name in ("_key", "_digest"):
            patching.setattr(f"core.studies.ask.asking.{name}.__defaults__", (str,))
        first, _ = ask(ledger, Order(study, taken[0]), question)
    assert ask(ledger, Order(study, taken[1]), question) == (first, False)
    assert is_about(first, taken[1].digests)
