"""A plan, as `plan` and `study request` print it."""

from ..privacy.guarantee import odds_sentence
from ..privacy.units import Unit
from ..questions.offers import offers
from ..questions.planner import Plan
from ..questions.wording import PLAN_ASSUMES, amount, answered_sentence, check_unit, precision, question_label
from .output import note, print_table


def plan_json(plan: Plan) -> dict[str, object]:
    note(PLAN_ASSUMES)
    found = [{"kind": each.kind, "text": each.text, "epsilon": each.plan.epsilon} for each in offers(plan)]
    return {"epsilon": plan.epsilon, "questions": plan.checks, "offers": found, "notes": _sentences(plan)}


def print_plan(plan: Plan) -> None:
    note(PLAN_ASSUMES)
    if plan.checks:
        rows = (
            [question_label(each), each["needed"] and amount(each["needed"], check_unit(each)), precision(each)]
            for each in plan.checks
        )
        print_table(["Question", "Matters", "In 4 trials of 5"], rows)
        print()
    print(*_sentences(plan), *(f"- {each.text}" for each in offers(plan)), sep="\n")


def _sentences(plan: Plan) -> list[str]:
    said = [answered_sentence(plan.checks) if plan.checks else "No number of people is declared, so the limit is used."]
    if plan.is_worth_trying:
        return [*said, f"No ε up to the limit of {plan.limit:g} can be promised to serve, but trials at it may."]
    if not plan.epsilon:
        return [*said, f"No ε up to the limit of {max(plan.limit, 0):g} can serve this request."]
    return [*said, f"That is at ε = {plan.epsilon:g} for one whole person. {odds_sentence(plan.epsilon, Unit.PERSON)}"]
