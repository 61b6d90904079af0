import csv

from core.cli import main
from core.data.selection import DayChoice
from core.runs.service import Runs
from core.studies.catalogue import all_studies, save_draft
from core.studies.ledger.contents import Terms
from core.studies.ledger.history import history_of
from core.studies.study_data import remember_choice, stored_choice, study_dataset
from core.studies.withdrawal.before_budget import stand_in
from core.studies.withdrawal.recipients import withdrawal_rows, withdrawals_csv
from core.studies.withdrawal.returning import find_withdrawn
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.studies import IDS, chosen, group, new_study, release, timeblind


def test_a_withdrawal_from_a_draft_erases_and_binds_the_study_that_follows(ledger):
    datasets = Runs(ledger.workspace).datasets
    dataset = datasets.add(group(), "six")
    draft = save_draft(ledger, "Asked", Terms(), dataset.hash)
    remember_choice(ledger, "Asked", dataset, DayChoice(people=IDS[:3]))
    withdraw(ledger, stand_in(ledger, draft), IDS[0])
    assert main(["study", "withdraw", "Asked", IDS[1]]) == 0
    assert ([each.people for each in datasets.all()], all_studies(ledger)) == ([IDS[2:]], [])
    assert set(find_withdrawn(ledger, group())) == set(IDS[:2])

    study = new_study(ledger, "Asked")
    assert (study.id, list(history_of(ledger, study).withdrawals)) == (1, list(IDS[:2]))
    assert history_of(ledger, study).lost_entries == 0
    assert stored_choice(ledger, "Asked", study_dataset(ledger, study)).people == IDS[2:3]
    assert chosen(ledger, study).people == IDS[2:]


def test_the_recipients_to_tell_stay_on_record_for_every_study_that_the_withdrawal_reached(ledger):
    studies = [new_study(ledger, name, terms=Terms(recipients=f"={name}'s lab")) for name in ("One", "Two")]
    for study in studies:
        release(ledger, study, timeblind())
    withdraw(ledger, studies[0], IDS[0])
    rows = list(csv.DictReader(withdrawals_csv(withdrawal_rows(ledger)).decode().splitlines()))
    assert [(row["Withdrawn"], row["Had been in"], row["Recipients to tell"]) for row in rows] == [
        (IDS[0], "release 1", "'=One's lab"),
        (IDS[0], "release 1", "'=Two's lab"),
    ]
