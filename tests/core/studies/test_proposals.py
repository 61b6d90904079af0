from dataclasses import replace

import pytest

from core.errors import BudgetError, InputError
from core.evaluation.criteria import Criteria
from core.runs.service import Runs
from core.runs.task import Task
from core.studies.catalogue import edit_study
from core.studies.ledger.charging import Order
from core.studies.ledger.database import as_json
from core.studies.ledger.history import history_of
from core.studies.ledger.records import Ruling
from core.studies.ledger.rules import default_recipients
from core.studies.proposal.deciding import decide
from core.studies.proposal.proposing import propose
from core.studies.release import releasing
from core.studies.summary import standing
from tests.support.studies import IDS, TERMS, approved, chosen, group, new_study, patients, release, spent, timeblind


def test_a_proposal_measures_its_trials_charges_nothing_and_names_nobody_in_its_evidence(ledger):
    study = new_study(ledger, epsilon=100, terms=replace(TERMS, criteria=Criteria(min_worst_tu=0.9)))
    exact = propose(ledger, study, chosen(ledger, study), timeblind(100))
    Runs(ledger.workspace).trials.record(Task("synthesis", {"n": 1}, group().content_hash))
    noisy = propose(ledger, study, chosen(ledger, study), timeblind(0.001), trials=21)
    assert [(each.trials_meeting_all, len(each.evidence.trials)) for each in (exact, noisy)] == [(20, 20), (0, 21)]
    assert [each.facts.earlier_trials for each in (exact, noisy)] == [0, 1]
    assert exact.hash != noisy.hash
    assert exact.evidence.attacks.rounds == 20
    assert "zq-" not in as_json([exact.evidence, exact.facts])
    assert spent(ledger, study) == {}


def test_what_could_never_be_released_is_not_proposed(ledger):
    study = new_study(ledger)
    taken = chosen(ledger, study)
    for setting in (timeblind(2), patients()):
        with pytest.raises(BudgetError):
            propose(ledger, study, taken, setting)
    with pytest.raises(InputError, match="from 20"):
        propose(ledger, study, taken, timeblind(), trials=19)


def test_with_one_day_the_attacks_are_marked_as_not_tested(ledger):
    study = new_study(ledger, terms=replace(TERMS, criteria=Criteria(max_attack=1)))
    proposal = propose(ledger, study, chosen(ledger, study, group(days=1)), timeblind())
    assert "second day" in proposal.evidence.attacks_untested
    assert [each.met for each in proposal.verdicts] == [None]
    assert proposal.trials_meeting_all == 0


def test_exactly_what_was_approved_goes_out_once(ledger):
    study = new_study(ledger, epsilon=9, needs_approval=True)
    propose(ledger, study, chosen(ledger, study), timeblind())
    with pytest.raises(InputError, match="no approved proposal"):
        release(ledger, study, timeblind())
    decide(ledger, study, board="The board", reference="7")
    with pytest.raises(InputError, match="other recipients"):
        release(ledger, edit_study(ledger, study, replace(TERMS, recipients="Someone else")), timeblind())
    study = edit_study(ledger, study, TERMS)

    for setting, taken, order, difference in [
        (timeblind(0.5), None, {}, "epsilon is 0.5, not 1.0"),
        (timeblind(own_rates=True), None, {}, "own_rates is True, not False"),
        (timeblind(), chosen(ledger, study, people=IDS[1:]), {}, "it lacks zq-anna"),
        (timeblind(), chosen(ledger, study, study_day=2), {}, "other days or readings"),
        (timeblind(), chosen(ledger, study, group(seed=2)), {}, "other days or readings"),
        (timeblind(), None, {"recipients": "Someone else"}, "other recipients"),
    ]:
        with pytest.raises(InputError, match=f"proposal 1: .*{difference}"):
            release(ledger, study, setting, taken, **order)
    assert spent(ledger, study) == {}

    made = release(ledger, study, timeblind())
    assert (made.proposal, made.recipients, made.created_by) == (1, TERMS.recipients, "steward")
    with pytest.raises(InputError, match="went out as release 1"):
        release(ledger, study, timeblind())


def test_an_approval_is_checked_and_never_silently_rewritten(ledger):
    study = new_study(ledger)
    with pytest.raises(InputError, match="no proposal yet"):
        decide(ledger, study, board="b", reference="r")
    approved(ledger, study, timeblind())
    for wrong, message in [
        ({"board": " "}, "missing"),
        ({"day": "2999-01-01"}, "future"),
        ({"day": "15.1.2025"}, "not a date"),
        ({"day": "2019-01-15"}, "before proposal 1 was made"),
        ({"number": 2}, "no proposal 2"),
        ({}, "that record stands"),
    ]:
        with pytest.raises(InputError, match=message):
            decide(ledger, study, **{"board": "Another board", "reference": "r"} | wrong)
    approval = history_of(ledger, study).proposal().approval
    assert (approval.board, approval.reference) == ("The ethics board", "EB-7")


def test_a_wrong_approval_is_corrected_with_a_trace(ledger):
    study = new_study(ledger)
    wrong = approved(ledger, study, timeblind()).approval
    proposal = decide(ledger, study, board="The ethics board", reference="EB-8", correct=True)
    assert (proposal.approval.reference, proposal.corrected) == ("EB-8", (wrong,))
    assert "corrected 1 time" in standing(proposal)


def test_a_proposal_that_named_no_recipients_keeps_its_own_terms(ledger):
    study = new_study(ledger, needs_approval=True, terms=replace(TERMS, recipients=""))
    approved(ledger, study, timeblind())
    study = edit_study(ledger, study, TERMS)
    made = release(ledger, study, timeblind(), recipients=default_recipients(history_of(ledger, study)))
    assert (made.proposal, made.recipients) == (1, "")


@pytest.mark.parametrize("needs_approval", [False, True])
def test_a_rejection_covers_the_same_release_under_any_number_until_a_later_approval(ledger, needs_approval):
    study = new_study(ledger, needs_approval=needs_approval)
    approved(ledger, study, timeblind())
    data = chosen(ledger, study)
    propose(ledger, study, data, timeblind())
    decide(ledger, study, Ruling.REJECTED, board="The board", reference="8")
    propose(ledger, study, data, timeblind())
    for number in (None, 1, 2, 3):
        with pytest.raises(InputError, match="rejected proposal 2"):
            releasing.release(ledger, Order(study, data), timeblind(), proposal=number)
    decide(ledger, study, board="The board", reference="9")
    assert release(ledger, study, timeblind()).proposal == 3
