from core.questions.options import options
from core.questions.request import Request
from tests.support.populations import ARMS

LIMIT = 3


def test_the_least_epsilon_answers_all_that_the_limit_does_at_less_risk():
    asked = Request(keep="resting_rate", groups=ARMS, count=2000)
    least, most = options(asked, LIMIT)[:2]
    assert least.epsilon < most.epsilon == LIMIT
    assert least.learnt(asked) == most.learnt(asked) == "Every answer"
    assert not least.above_limit


def test_too_few_people_are_offered_what_they_can_support_within_the_limit():
    asked = Request(keep="resting_rate,minutes", groups=ARMS, count=45)
    *_, most, narrower = options(asked, LIMIT)
    assert most.learnt(asked) != "Every answer"
    assert narrower.epsilon <= LIMIT
    assert not narrower.request.grouping.columns
    assert {each["answered"] for each in narrower.checks} == {True}


def test_without_a_declared_size_nothing_is_promised():
    asked = Request(keep="resting_rate")
    assert [(each.epsilon, each.learnt(asked)) for each in options(asked, LIMIT)] == [(LIMIT, "Trials will tell")]
    assert options(asked, 0) == []
