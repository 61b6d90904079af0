import pytest

from core.errors import InputError
from core.evaluation import criteria as rules
from core.evaluation.criteria import Criteria
from core.evaluation.outcomes import TrialScores
from core.privacy.units import Unit

TRIALS = [
    TrialScores(tu=0.7 if number == 0 else 0.8, worst_tu=0.5 if number in (1, 2) else 0.6) for number in range(10)
]
CRITERIA = Criteria(min_tu=0.8, min_worst_tu=0.6, max_attack=0.3, max_epsilon=1)


def tried(attack, epsilon=1):
    return rules.Tested(Unit.MINUTE, epsilon, TRIALS, attack)


def test_a_criterion_takes_nine_trials_in_ten():
    assert [each.met for each in CRITERIA.judge(tried(0.241))] == [True, False, True, True]
    assert [each.met for each in CRITERIA.judge(tried(None, 2))] == [True, False, None, False]


def test_trials_meet_all_criteria_together_and_an_untested_one_counts_as_missed():
    assert [CRITERIA.trials_meeting_all(tried(attack)) for attack in (0.25, 0.31, None)] == [7, 0, 0]


def test_new_people_are_one_group():
    criteria = Criteria(min_tu=0.5, min_worst_tu=0.7, max_routine_similarity=0.2, max_attack=0.6)
    assert criteria.for_unit(Unit.PERSON) == Criteria(min_tu=0.7, max_attack=0.6)


@pytest.mark.parametrize(
    "bad", [{"min_tu": 80}, {"max_attack": 40}, {"max_epsilon": float("nan")}, {"within_minutes": -1}]
)
def test_impossible_criteria_are_refused(bad):
    with pytest.raises(InputError):
        Criteria(**bad)
