from dataclasses import replace

import numpy as np
import pytest

from core.errors import InputError
from core.evaluation.request import StudyRequest
from core.privacy.randomness import SeededRandomness
from core.privacy.units import Unit
from core.questions.estimates import Estimate, answer
from core.questions.groups import Groups
from core.questions.moments import Respondents
from core.studies.catalogue import all_drafts, all_studies, create_study, save_draft
from core.studies.ledger.contents import Terms
from core.studies.request.offers import offers
from core.studies.request.planning import plan_release, with_request

BY_SEX = StudyRequest(keep="mean_rate,resting_rate", groups="Sex=F,M", within={"resting_rate": 5})


def test_a_question_is_answered_only_if_its_worst_category_is():
    def mean(group, within):
        return Estimate("resting_rate", "mean", group, 60, 60 - within, 60 + within)

    found = [mean("all", 2), mean("Sex=F", 4), mean("Sex=M", 6), mean("Sex=other", 25)]
    checks = BY_SEX.check(BY_SEX.questions, found)
    assert [(each["within"], each["answered"]) for each in checks] == [(None, False)] * 2 + [(2, True), (6, False)]
    for other in (None, replace(BY_SEX, threshold=110).questions):
        assert not any(each["answered"] for each in BY_SEX.check(other, found))


@pytest.mark.parametrize(
    ("people", "asked"),
    [(60, BY_SEX), (600, BY_SEX), (300, StudyRequest(keep=BY_SEX.keep, pairs="mean_rate:resting_rate"))],
)
def test_the_planned_epsilon_answers_usual_adults_nine_times_in_ten_and_a_third_of_it_does_not(people, asked):
    questions, epsilon, chance = asked.questions, plan_release(asked, people).epsilon, np.random.default_rng(0)
    cells = np.arange(people) % 2 * bool(asked.groups)

    def share_answered(epsilon):
        answered = []
        for seed in range(100):
            values = {each.name: chance.normal(*each.usual, people) for each in questions.measures}
            found = answer(questions, Respondents(values, cells), epsilon, SeededRandomness(seed))
            answered.append(all(each["answered"] for each in asked.check(questions, found)))
        return np.mean(answered)

    assert share_answered(epsilon) >= 0.9 > share_answered(epsilon / 3)


def test_where_nothing_can_serve_each_offer_would():
    two = replace(BY_SEX, groups=Groups.of(["Sex=F,M", "Age=cut:40,60"]).text)
    plan = plan_release(two, 60, most_epsilon=5)
    assert (plan.setting, plan.suggested_budget) == (None, None)
    found = offers(plan)
    assert {each.kind for each in found} == {"fewer", "coarser", "people", "no_file"}
    assert all(check["answered"] for each in found[:-1] for check in each.plan.checks)
    assert "epsilon" in [each.kind for each in offers(plan_release(BY_SEX, 60, most_epsilon=0.5))]
    assert offers(plan_release(BY_SEX, 600)) == []


def test_a_request_waits_for_its_budget_and_sets_the_criteria(ledger):
    save_draft(ledger, "Sleep", with_request(Terms(), StudyRequest(keep="minutes")))
    draft = save_draft(ledger, "sleep", with_request(Terms(recipients="A lab"), BY_SEX))
    assert (all_drafts(ledger), all_studies(ledger)) == ([draft], [])
    with pytest.raises(InputError, match="unit person"):
        create_study(ledger, "Sleep", unit=Unit.MINUTE, epsilon=1)
    study = create_study(ledger, "Sleep", unit=Unit.PERSON, epsilon=plan_release(BY_SEX, 60).suggested_budget)
    assert (study.terms.request, study.terms.criteria.min_answered, all_drafts(ledger)) == (BY_SEX, 1, [])
    assert float(study.budget.epsilon) == 2 * plan_release(BY_SEX, 60).epsilon
