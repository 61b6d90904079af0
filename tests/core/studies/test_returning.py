from core.data.datasets import Datasets
from core.studies.chosen_data import LoadedData
from core.studies.withdrawal.returning import Returned, find_withdrawn, store_without_withdrawn
from core.studies.withdrawal.withdrawing import withdraw
from tests.support.studies import IDS, chosen, group, new_study, release, renamed, timeblind


def test_loading_someone_who_withdrew_is_noticed_and_the_others_can_be_stored(ledger):
    study = new_study(ledger)
    assert find_withdrawn(ledger, group()) == {}
    release(ledger, study, timeblind())
    withdraw(ledger, study, IDS[0])
    assert find_withdrawn(ledger, group(seed=2)) == {IDS[0]: Returned(study.id, "trial", IDS[0], False)}

    again = renamed(group(), "abcdef")
    found = find_withdrawn(ledger, again)
    assert found == {"a": Returned(study.id, "trial", IDS[0], True)}
    stored = store_without_withdrawn(ledger, LoadedData(readings=again, name="again"), found)
    assert stored.people == tuple("bcdef")
    assert Datasets(ledger.workspace).find(again.content_hash) is None
    assert chosen(ledger, study, stored.readings()).facts.withdrawn == 1
