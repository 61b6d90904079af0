from core.evaluation.request import StudyRequest
from core.studies.request.offers import lower_risk
from core.studies.request.planning import plan_release


def test_each_way_to_lower_the_risk_answers_what_remains_at_a_smaller_epsilon():
    plan = plan_release(StudyRequest(keep="minutes,resting_rate", groups='["Sex=F,M", "A1c=cut:5.7,6.5"]'), 45)
    found = lower_risk(plan)
    assert {each.kind for each in found} == {"fewer", "coarser", "people"}
    for each in found:
        assert each.plan.epsilon < plan.epsilon
        assert all(check["answered"] for check in each.plan.checks)
