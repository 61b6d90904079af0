import re
import shutil
from dataclasses import replace
from unittest.mock import patch

import pytest

from core.data.readings import Readings
from core.errors import InputError
from core.evaluation.outcomes import TrialScores
from core.runs.service import Runs
from core.runs.task import Task
from core.studies.chosen_data import frozen_data
from core.studies.ledger.history import history_of
from core.studies.proposal.deciding import decide
from core.studies.proposal.proposing import propose
from core.studies.release import releasing
from core.studies.study_data import study_dataset, use_dataset
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.studies import IDS, approved, chosen, group, new_study, release, renamed, spent, timeblind

ANNA, OTHERS = IDS[0], IDS[1:]


def test_a_withdrawal_erases_readings_and_runs_amends_the_proposal_and_keeps_its_approval(ledger):
    study, runs = new_study(ledger, needs_approval=True), Runs(ledger.workspace)
    runs.datasets.add(group(), f"{ANNA}.csv", notes=[f"Read {ANNA}"], ids_from_file_names=IDS)
    propose(ledger, study, chosen(ledger, study), timeblind())
    before = decide(ledger, study, board="The board", reference="7")
    runs.trials.record(Task("synthesis", {"n": 1}, group().content_hash))
    assert runs.cache.usage()[0] > 20

    receipt = withdraw(ledger, study, ANNA)

    (stored,) = runs.datasets.all()
    assert stored.readings().content_hash == group().only(OTHERS).content_hash
    assert runs.cache.usage() == (0, 0)
    files = [path for path in ledger.workspace.root.rglob("*") if path.is_file()]
    assert [path.name for path in files if ANNA.encode() in path.read_bytes()] == ["ledger.sqlite"]
    assert before.digests[ANNA].encode() not in ledger.path.read_bytes()

    after = history_of(ledger, study).proposal()
    assert (after.hash, after.approval, tuple(after.days), receipt.amended) == (
        before.hash,
        before.approval,
        OTHERS,
        (1,),
    )
    taken = frozen_data(ledger, study, after)
    assert (taken.facts.withdrawn, taken.facts.included, taken.facts.earlier_trials) == (1, 5, 1)
    assert release(ledger, study, timeblind(), taken, ids_confirmed=True).proposal == 1
    assert tuple(spent(ledger, study)) == OTHERS


@pytest.mark.parametrize("files", [group(), group().only(OTHERS), renamed(group(), ["alias", *OTHERS])])
def test_later_files_are_released_without_the_person_whether_they_hold_them_or_not(ledger, files):
    study, runs = new_study(ledger, needs_approval=True), Runs(ledger.workspace)
    approved(ledger, study, timeblind())
    withdraw(ledger, study, ANNA)
    assert release(ledger, study, timeblind(), chosen(ledger, study, files)).people == OTHERS
    assert [dataset.people for dataset in runs.datasets.all()] == [OTHERS]


def test_charges_stay_and_the_releases_and_recipients_are_listed(ledger):
    study = new_study(ledger)
    release(ledger, study, timeblind(0.25), recipients="The first lab")
    release(ledger, study, timeblind(0.25), chosen(ledger, study, people=OTHERS), recipients="The second lab")
    receipt = withdraw(ledger, study, ANNA)
    assert [(each.number, each.recipients) for each in receipt.included_in] == [(1, "The first lab")]
    assert "went to The first lab" in " ".join(receipt.sentences())
    assert spent(ledger, study)[ANNA] == 0.25
    with pytest.raises(InputError, match=r"Everyone.*withdrawn"):
        chosen(ledger, study, people=(ANNA,))


def test_copies_are_found_by_their_readings_and_a_namesake_is_left_alone(ledger):
    study, datasets = new_study(ledger), Runs(ledger.workspace).datasets
    week = group(days=3)
    first, second, third = (week.where(week.day == week.day.min() + number) for number in range(3))
    release(ledger, study, timeblind(), chosen(ledger, study, first))
    datasets.add(Readings.concat([first, second]).only(IDS[:2]), "overlaps the study's")
    datasets.add(renamed(second, "abcdef"), "under other ids")
    datasets.add(Readings.concat([second, third]).only([ANNA]), "overlaps only that one")
    namesake = datasets.add(group(seed=2), "other people")

    receipt = withdraw(ledger, study, ANNA)
    assert {dataset.people for dataset in datasets.all()} == {OTHERS, IDS[1:2], tuple("bcdef"), IDS}
    assert (receipt.aliases, list(history_of(ledger, study).withdrawals)) == (("a",), [ANNA])
    assert [dataset.hash for dataset in receipt.namesakes] == [namesake.hash]
    assert "Left alone" in " ".join(receipt.sentences())

    assert not withdraw(ledger, study, ANNA, also=[namesake]).namesakes
    assert datasets.find(namesake.hash) is None


def test_another_study_of_the_same_data_has_its_proposal_amended_too(ledger):
    study, other = new_study(ledger), new_study(ledger, "other", needs_approval=True)
    approved(ledger, other, timeblind())
    release(ledger, study, timeblind())
    withdraw(ledger, study, ANNA)
    taken = frozen_data(ledger, other, history_of(ledger, other).proposal())
    assert release(ledger, other, timeblind(), taken).people == OTHERS


def test_a_mistyped_id_changes_nothing(ledger):
    study = new_study(ledger)
    release(ledger, study, timeblind())
    with pytest.raises(InputError, match="nobody with the id 'anna'"):
        withdraw(ledger, study, "anna")
    assert not history_of(ledger, study).withdrawals
    assert "never met that id" in " ".join(withdraw(ledger, study, "anna", new_id=True).sentences())


def test_someone_who_withdraws_before_any_data_is_loaded_stays_out(ledger):
    study = new_study(ledger)
    withdraw(ledger, study, ANNA)
    assert release(ledger, study, timeblind()).people == OTHERS


def test_a_withdrawal_during_a_draw_stops_that_release(ledger, monkeypatch):
    study, pack = new_study(ledger), releasing.pack
    monkeypatch.setattr(releasing, "pack", lambda *parts: withdraw(ledger, study, ANNA) and pack(*parts))
    with pytest.raises(InputError, match="withdrew just now"):
        release(ledger, study, timeblind())
    assert spent(ledger, study) == {}


def test_no_stored_mean_can_be_subtracted_to_give_the_person_back(ledger):
    study = new_study(ledger)
    before = approved(ledger, study, timeblind(0.5))
    release(ledger, study, timeblind(0.5))
    withdraw(ledger, study, ANNA)
    history = history_of(ledger, study)
    kept = [*history.proposal().evidence.trials, *history.release().evidence.trials, history.release().scores]
    assert all(replace(each, met=None) == TrialScores() for each in kept)
    assert {(each.raw, each.synthetic) for each in history.proposal().evidence.analyses} == {(None, None)}
    assert repr(before.evidence.trials[0].raw_minutes).encode() not in ledger.path.read_bytes()
    assert (history.proposal().amendments, history.proposal().included) == ((), 6)  # it had gone out with them in it
    assert history.proposal().verdicts == before.verdicts


def test_a_few_shared_hours_erase_nobody_else(ledger):
    study, readings = new_study(ledger), group(days=1)
    anna, hour = readings.only([ANNA]), readings.unix_minute // 60 % 24
    borrowed = renamed(anna.where((anna.unix_minute // 60 % 24 >= 10) & (anna.unix_minute // 60 % 24 < 17)), IDS[1:2])
    swapped = Readings.concat([readings.where((readings.person != 1) | (hour < 10) | (hour >= 17)), borrowed])
    swapped = Readings.concat([swapped, group().where(group().day > group().day.min())])
    release(ledger, study, timeblind(0.5), chosen(ledger, study, swapped), ids_confirmed=True)
    receipt = withdraw(ledger, study, ANNA)
    assert (receipt.aliases, receipt.suspects) == ((), (IDS[1],))
    assert [dataset.people for dataset in Runs(ledger.workspace).datasets.all()] == [OTHERS]
    assert release(ledger, study, timeblind(0.5), chosen(ledger, study, swapped), ids_confirmed=True).people == OTHERS


def test_an_alias_that_was_charged_withdraws_too(ledger):
    study, week = new_study(ledger, epsilon=2), group(days=3)
    approved(ledger, study, timeblind(0.5))
    release(ledger, study, timeblind(), chosen(ledger, study, renamed(group(), ["P1", *OTHERS])))
    receipt = withdraw(ledger, study, ANNA)
    assert (receipt.aliases, len(receipt.included_in)) == (("P1",), 1)
    unseen = week.where(week.day == week.day.max())
    assert chosen(ledger, study, renamed(unseen, ["P1", *OTHERS])).people == OTHERS
    with pytest.raises(InputError, match="ZQ-Anna matches zq-anna"):
        release(ledger, study, timeblind(), chosen(ledger, study, renamed(unseen, ["ZQ-Anna", *OTHERS])))


def test_data_that_was_only_tried_against_a_study_is_not_erased_by_id(ledger):
    study = new_study(ledger)
    release(ledger, study, timeblind())
    for _ in range(2):  # before the withdrawal, and after it
        chosen(ledger, study, group(seed=2))
        Runs(ledger.workspace).datasets.add(group(seed=2), "another study's")
        assert [each.hash for each in withdraw(ledger, study, ANNA).namesakes] == [group(seed=2).content_hash]


def test_one_copied_day_never_withdraws_someone_with_days_of_their_own(ledger):
    study, week, bert = new_study(ledger, epsilon=3), group(days=3), IDS[1]
    day = week.where(week.day == week.day.min())
    copied = Readings.concat([day.only([ANNA, *IDS[2:]]), renamed(day.only([ANNA]), [bert])])
    release(ledger, study, timeblind(), chosen(ledger, study, week))
    with patch("core.studies.ledger.rules.check_ids"):  # a stored ledger may hold such a release
        release(ledger, study, timeblind(), chosen(ledger, study, copied))
    receipt = withdraw(ledger, study, ANNA)
    assert (receipt.aliases, receipt.suspects) == ((), (bert,))
    assert release(ledger, study, timeblind(), chosen(ledger, study, copied), ids_confirmed=True).people == IDS[2:]
    assert list(history_of(ledger, study).withdrawals) == [ANNA]


def test_a_withdrawal_holds_in_other_studies_of_the_same_data_and_not_for_a_namesake(ledger):
    first, second, unrelated = (new_study(ledger, name) for name in ("first", "second", "unrelated"))
    release(ledger, first, timeblind(), recipients="The first lab")
    release(ledger, unrelated, timeblind(), chosen(ledger, unrelated, group(seed=2)))
    use_dataset(ledger, second, chosen(ledger, second).dataset)
    said = " ".join(withdraw(ledger, second, ANNA).sentences())
    assert re.search(r"'first'[^.]*The first lab", said)
    assert "in no release" not in said
    assert history_of(ledger, first).withdrawals[ANNA].erased
    assert not history_of(ledger, unrelated).withdrawals
    assert chosen(ledger, first).people == OTHERS
    assert [study_dataset(ledger, each).people for each in (first, second, unrelated)] == [OTHERS, OTHERS, IDS]


@pytest.mark.parametrize("stuck", ["cache", "datasets"])
def test_a_failed_erasure_is_reported_stays_pending_and_is_finished_by_trying_again(ledger, monkeypatch, stuck):
    study, other = new_study(ledger), new_study(ledger, "other")
    for each in (study, other):
        release(ledger, each, timeblind())
    folder, delete = ledger.workspace.folder(stuck) / group().content_hash, shutil.rmtree
    folder.mkdir(exist_ok=True)

    def refuse(path, **options):
        if path == folder:
            raise PermissionError(13, "Permission denied")
        delete(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", refuse)
        with pytest.raises(InputError, match=r"has withdrawn .* not finished.*Permission denied"):
            withdraw(ledger, study, ANNA)
    assert [history_of(ledger, each).withdrawals[ANNA].erased for each in (study, other)] == [False, False]
    withdraw(ledger, study, ANNA)
    assert [history_of(ledger, each).withdrawals[ANNA].erased for each in (study, other)] == [True, True]
    assert not folder.exists()


def test_an_erasure_is_not_finished_while_a_dataset_cannot_be_searched(ledger):
    study, runs = new_study(ledger), Runs(ledger.workspace)
    release(ledger, study, timeblind())
    copy = runs.datasets.add(group().only(IDS[:2]), "a copy")
    (copy.folder / "dataset.json").write_text("{")
    with pytest.raises(InputError, match=r"not finished.*dataset\.json"):
        withdraw(ledger, study, ANNA)
    runs.delete_dataset(copy.hash)
    withdraw(ledger, study, ANNA)
    assert history_of(ledger, study).withdrawals[ANNA].erased
